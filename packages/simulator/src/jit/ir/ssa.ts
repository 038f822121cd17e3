/**
 * SSA construction, by symbolic execution of the blocks in reverse postorder.
 *
 * A register becomes a parameter of a block only if two edges bring it different values. A loop is
 * first assumed to change nothing, and the graph is built again with a parameter for each register
 * that proves this wrong. So a value that a loop saves and restores stays known inside it.
 */
import type { Block, Statement } from "./graph.ts";
import { type Value, Variable } from "./values.ts";

/** By any numbering. A register that is undefined on one edge into a block is undefined there. */
export type Registers = (Value | undefined)[];

export interface Translator<S extends Statement> {
  /**
   * Appends a block's statements, sets the conditions of its edges, and updates the registers. It
   * may be called again, with the block emptied.
   */
  translate(block: Block<S>, registers: Registers): void;
  /** Whether a register may be read from the start of a block on. By default all may. */
  isLive?(block: Block<S>, register: number): boolean;
  /** Whether a register is known to change in the loop of a header, which spares building it again. */
  changesInLoop?(header: Block<S>, register: number): boolean;
  /** By default a parameter is uniform, with 64 bits. `incoming` is what one edge brings. */
  parameterFor?(
    register: number,
    incoming: Registers,
    block: Block<S>,
  ): Variable;
}

/** What a back edge has shown about a register at the header of its loop. */
type Finding = "changes" | "undefined";

/** The entry must have no edge to it. */
export function buildSsa<S extends Statement>(
  blocks: readonly Block<S>[],
  initial: Registers,
  translator: Translator<S>,
): void {
  const findings = blocks.map((block): (Finding | undefined)[] =>
    block.latches.length > 0
      ? initial.map((_, at) =>
          translator.changesInLoop?.(block, at) ? "changes" : undefined,
        )
      : [],
  );
  const atStart: Registers[] = [];
  const atEnd: Registers[] = [];
  /** For each block, the register of each parameter. */
  const passed: number[][] = [];

  const enter = (block: Block<S>): Registers => {
    const { number, predecessors } = block;
    const incoming = predecessors.map((from) => atEnd[from.number] ?? []);
    const first = incoming[0] ?? initial;
    const registers: number[] = [];
    passed[number] = registers;
    block.parameters = [];
    block.statements = [];

    if (
      incoming.length === 1 &&
      block.latches.length === 0 &&
      !translator.isLive
    )
      return [...first];
    return first.map((value, at) => {
      const finding = findings[number]?.[at];
      const isLost = finding === "undefined" || incoming.some((on) => !on[at]);
      if (isLost || translator.isLive?.(block, at) === false) return undefined;
      if (!finding && incoming.every((on) => on[at] === value)) return value;

      const parameter =
        translator.parameterFor?.(at, first, block) ?? new Variable();
      registers.push(at);
      block.parameters.push(parameter);
      return parameter;
    });
  };

  /** Returns whether the back edges to a block keep to what was assumed there. */
  const confirm = ({ number, latches }: Block<S>): boolean => {
    const found = findings[number] ?? [];
    const before = `${found}`;
    for (const latch of latches) {
      atStart[number]?.forEach((assumed, at) => {
        const value = atEnd[latch.number]?.[at];
        if (assumed && !value) found[at] = "undefined";
        else if (assumed && assumed !== value) found[at] ??= "changes";
      });
    }
    return `${found}` === before;
  };

  do {
    for (const block of blocks) {
      const registers = enter(block);
      atStart[block.number] = [...registers];
      translator.translate(block, registers);
      atEnd[block.number] = registers;
    }
  } while (blocks.map(confirm).includes(false));

  for (const { number, edges } of blocks) {
    for (const edge of edges) {
      edge.arguments = (passed[edge.to.number] as number[]).map(
        (at) => atEnd[number]?.[at] as Value,
      );
    }
  }
}
