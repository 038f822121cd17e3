/**
 * Gathers lane statements into loops, and gives a buffer in memory to each vector that outlives its
 * loop. Buffers are allocated as registers are in SSA form: greedily, in order of dominance. An
 * argument and its parameter share one where they can, so that their edge need not copy.
 */
import { getOrInsert } from "@linx/diagnostics";
import { type Value, Variable, variablesOf } from "../../ir/values.ts";
import { laneArea } from "../../layout.ts";
import { area } from "../layout.ts";
import {
  type BodyBlock,
  type BodyStatement,
  isLaneStatement,
  type LaneStatement,
  type Loop,
  laneBytes,
} from "../statements.ts";

/** A loop whose outputs are all that its statements define. */
export function loopOf(body: readonly LaneStatement[]): Loop {
  const outputs = body.flatMap((statement) => statement.outputs);
  const inputs = variablesOf(
    body.flatMap((each) => each.inputs),
    new Set(outputs),
  );
  return { kind: "loop", body, inputs, outputs };
}

/** Replaces each run of lane statements by a loop, and drops the barriers. */
export function withLoops(
  statements: readonly BodyStatement[],
): BodyStatement[] {
  const result: BodyStatement[] = [];
  let body: LaneStatement[] = [];
  statements.forEach((statement, at) => {
    if (!isLaneStatement(statement)) {
      if (statement.kind !== "barrier") result.push(statement);
      return;
    }
    body.push(statement);
    const next = statements[at + 1];
    if (next && isLaneStatement(next)) return;
    result.push(loopOf(body));
    body = [];
  });
  return result;
}

/** Where each buffer starts, or undefined if they do not fit. `lane` needs none. */
export function allocateBuffers(
  blocks: readonly BodyBlock[],
  lane: Variable,
): Map<Variable, number> | undefined {
  const isVector = (value: Value): value is Variable =>
    value instanceof Variable && value.isVarying && value !== lane;
  const liveAfter = findLiveness(blocks, isVector);

  const partners = new Map<Value, Value[]>();
  for (const edge of blocks.flatMap(({ edges }) => edges)) {
    edge.to.parameters.forEach((parameter, at) => {
      const argument = edge.arguments[at] as Value;
      getOrInsert(partners, parameter, () => []).push(argument);
      getOrInsert(partners, argument, () => []).push(parameter);
    });
  }

  // A loop may overwrite its input chunk by chunk only if both have lanes of one size.
  const pools = new Map<number, number[]>();
  const buffers = new Map<Variable, number>();
  let end = area.buffers;
  const allocate = (variable: Variable, live: ReadonlySet<Variable>): void => {
    if (!live.has(variable)) return;
    const bytes = laneBytes(variable.bits) * 2 ** lane.bits;
    const pool = getOrInsert(pools, bytes, () => []);
    const taken = [...live].map((other) => buffers.get(other));
    const shared = (partners.get(variable) ?? []).map((other) =>
      buffers.get(other as Variable),
    );
    const free = [...shared, ...pool].find(
      (start) => start && !taken.includes(start),
    );
    buffers.set(variable, free ?? end);
    if (free) return;
    pool.push(end);
    end += bytes;
  };

  for (const block of blocks) {
    const atStart = liveAfter.get(block) as Set<Variable>;
    for (const parameter of block.parameters) allocate(parameter, atStart);
    for (const statement of block.statements) {
      const live = liveAfter.get(statement) as Set<Variable>;
      for (const output of statement.outputs) allocate(output, live);
    }
  }
  return end <= laneArea.end ? buffers : undefined;
}

/** The live vectors after each statement, and after the parameters of each block. */
function findLiveness(
  blocks: readonly BodyBlock[],
  isVector: (value: Value) => value is Variable,
): Map<BodyBlock | BodyStatement, Set<Variable>> {
  const liveAfter = new Map<BodyBlock | BodyStatement, Set<Variable>>();
  for (let hasChanged = true; hasChanged; ) {
    hasChanged = false;
    for (const block of blocks.toReversed()) {
      let live = block.edges.flatMap(({ to, arguments: passed }) => [
        ...[...(liveAfter.get(to) ?? [])].filter(
          (each) => !to.parameters.includes(each),
        ),
        ...passed.filter(isVector),
      ]);
      for (const statement of block.statements.toReversed()) {
        const { inputs, outputs } = statement;
        const after = new Set(live);
        liveAfter.set(statement, after);
        live = [...after, ...inputs.filter(isVector)].filter(
          (each) => !outputs.includes(each),
        );
      }
      const atStart = new Set([...live, ...block.parameters.filter(isVector)]);
      hasChanged ||= atStart.size !== liveAfter.get(block)?.size;
      liveAfter.set(block, atStart);
    }
  }
  return liveAfter;
}
