/** Reads of an argument register that `--call` did not pass, and that the function has not written since. */
import type { Body } from "@linx/blocks";
import { type Effect, ggpr, ggprNames, memoize, sourcesOf } from "@linx/isa";
import { noBlocks, type Observer } from "../../execute/observer.ts";
import type { LoadedBlock, Step } from "../../state/program.ts";
import { factsOf } from "./facts.ts";
import type { Reports } from "./reports.ts";

const isArgument = (register: number): boolean =>
  register >= ggpr.a0 && register <= ggpr.a7;

export class MissingArguments implements Observer {
  focus = noBlocks;

  readonly #passed: number;
  readonly #reports: Reports;
  /** A bit for each GGPR. */
  #missing = 0;
  /** Those that the running instruction writes. */
  #writes = 0;

  constructor(passed: number, reports: Reports) {
    this.#passed = passed;
    this.#reports = reports;
    const registers = [...ggprNames.keys()].filter(isArgument);
    this.#keep(maskOf(registers.slice(passed)));
  }

  ignoresLaunches(block: LoadedBlock): boolean {
    const named = readByHeader(block) | maskOf(block.bindings.outputs);
    return (named & this.#missing) === 0;
  }

  enterBlock(block: LoadedBlock): void {
    this.#read(block.address, readByHeader(block));
  }

  leaveBlock({ bindings }: LoadedBlock): void {
    this.#keep(this.#missing & ~maskOf(bindings.outputs));
  }

  enterStep(address: number, effects: readonly Effect[]): void {
    const { reads, writes } = registersOf(effects);
    this.#read(address, reads);
    this.#writes = writes;
  }

  leaveStep(): void {
    this.#keep(this.#missing & ~this.#writes);
  }

  /** Narrows the focus to the blocks that read or write what is still missing. */
  #keep(missing: number): void {
    if (missing === this.#missing) return;

    const matters = ({ effects }: Step): boolean => {
      const { reads, writes } = registersOf(effects);
      return ((reads | writes) & missing) !== 0;
    };
    this.#missing = missing;
    this.focus = { ...noBlocks, includes: ({ steps }) => steps.some(matters) };
  }

  #read(address: number, registers: number): void {
    const missing = registers & this.#missing;
    if (missing === 0) return;

    this.#reports.once("missing-argument", address, address, () => {
      const names = ggprNames.filter((_, at) => missing & (1 << at));
      const [verb, pronoun] =
        names.length > 1 ? ["were", "them"] : ["was", "it"];
      const passed = this.#passed;
      return {
        message: `${names.join(" and ")} ${verb} not passed, and nothing has written ${pronoun}`,
        marks: [[address, "read here"]],
        notes: [`the call has ${passed} argument${passed === 1 ? "" : "s"}`],
        help: "pass every argument, or write the register before it is read",
      };
    });
  }
}

function maskOf(registers: readonly number[]): number {
  return registers.reduce((mask, register) => mask | (1 << register), 0);
}

function ggprsOf(
  operands: readonly { file: string; index?: number }[],
): number[] {
  return operands.flatMap(({ file, index }) =>
    file === "ggpr" ? (index ?? []) : [],
  );
}

const registersOf = memoize((effects: readonly Effect[]) => {
  const { destinations, makesSystemCall } = factsOf(effects);
  // A variadic function saves all eight in its frame. A store through an argument is no such spill.
  const used = effects.map((effect) =>
    effect.op === "store" &&
    !ggprsOf(sourcesOf([effect.address])).some(isArgument)
      ? effect.address
      : effect,
  );
  return {
    reads: maskOf(ggprsOf(sourcesOf(used))),
    writes: maskOf(makesSystemCall ? [ggpr.a0] : ggprsOf(destinations)),
  };
});

/** A body may ignore an input, and reads an output by reducing onto it. */
const readByHeader = memoize(({ bindings, body }: LoadedBlock): number =>
  maskOf([
    ...bindings.dimensions.map(({ register }) => register),
    ...bindings.inputs.filter((_, at) => !body || readsInput(body, at)),
    ...bindings.outputs.filter((_, at) => body && reducesOnto(body, at)),
  ]),
);

function readsInput({ steps }: Body, index: number): boolean {
  return [...steps.values()].some(({ sources }) =>
    sources.some((source) => source.file === "input" && source.index === index),
  );
}

function reducesOnto({ steps }: Body, index: number): boolean {
  return [...steps.values()]
    .flatMap(({ effects }) => effects)
    .some(
      (effect) =>
        effect.op === "reduce" &&
        effect.to.file === "output" &&
        effect.to.index === index,
    );
}
