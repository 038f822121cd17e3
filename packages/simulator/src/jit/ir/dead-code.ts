/** Removes the statements and block parameters on which no effect and no branch depends. */
import { getOrInsert } from "@linx/diagnostics";
import type { Block, Statement } from "./graph.ts";
import { type Value, type Variable, variablesOf } from "./values.ts";

export function eliminateDeadCode<S extends Statement>(
  blocks: readonly Block<S>[],
): void {
  const roots: Value[] = [];
  const needs = new Map<Variable, Value[]>();
  const note = (variable: Variable, ...values: Value[]): void =>
    void getOrInsert(needs, variable, () => []).push(...values);

  for (const { statements, edges } of blocks) {
    for (const { inputs, outputs, isRemovable } of statements) {
      if (isRemovable) for (const output of outputs) note(output, ...inputs);
      else roots.push(...inputs);
    }
    for (const edge of edges) {
      if (edge.condition) roots.push(edge.condition);
      edge.to.parameters.forEach((parameter, at) => {
        note(parameter, edge.arguments[at] as Value);
      });
    }
  }

  const live = new Set<Value>();
  const worklist = variablesOf(roots, live);
  for (const variable of worklist)
    worklist.push(...variablesOf(needs.get(variable) ?? [], live));

  const isLive = (variable?: Variable): boolean =>
    live.has(variable as Variable);
  for (const edge of blocks.flatMap(({ edges }) => edges)) {
    const { parameters } = edge.to;
    edge.arguments = edge.arguments.filter((_, at) => isLive(parameters[at]));
  }
  for (const block of blocks) {
    block.parameters = block.parameters.filter(isLive);
    block.statements = block.statements.filter(
      ({ outputs, isRemovable }) => !isRemovable || outputs.some(isLive),
    );
  }
}
