/** The verifier of the IR, which tests run after each pass. */
import { type Block, dominates, type Statement } from "./graph.ts";
import { type Value, type Variable, variablesOf } from "./values.ts";

/** Translators call `afterPass`, which does nothing until a test sets it to `verify`. */
export const hooks: { afterPass?: typeof verify } = {};

/** Throws unless each variable has one definition, which dominates its uses, and each edge fits its target. */
export function verify<S extends Statement>(
  pass: string,
  blocks: readonly Block<S>[],
): void {
  const homes = new Map<Variable, Block<S>>();

  for (const block of blocks) {
    const require = (holds: boolean, fault: string): void => {
      if (!holds)
        throw new Error(`after ${pass}, in block ${block.number}: ${fault}`);
    };
    const define = (variable: Variable): void => {
      require(!homes.has(variable), "a variable is defined twice");
      homes.set(variable, block);
    };
    const use = (values: readonly Value[]): void => {
      for (const variable of variablesOf(values)) {
        const home = homes.get(variable);
        const isDefined = home !== undefined && dominates(home, block);
        require(isDefined, "a use is not dominated by its definition");
      }
    };

    block.parameters.forEach(define);
    for (const { inputs, outputs } of block.statements) {
      use(inputs);
      outputs.forEach(define);
    }
    for (const edge of block.edges) {
      const { condition, to } = edge;
      const isLast = edge === block.edges.at(-1);
      require(isLast === !condition, "just the last edge has no condition");
      const fits = edge.arguments.length === to.parameters.length;
      require(fits, "an edge needs an argument for each parameter");
      use(condition ? [condition, ...edge.arguments] : edge.arguments);
    }
  }
}
