/**
 * Emits a loop over the lanes, a chunk at a time.
 *
 * A loop with a shuffle is unrolled in full, and each of its statements takes all the chunks in
 * turn. The shuffle then picks among vectors that are in the host's registers.
 */
import { constantOf } from "../../ir/simplify.ts";
import type { Value, Variable } from "../../ir/values.ts";
import { chunk } from "../../simd/graph.ts";
import {
  constantLanes,
  fromLow,
  type Lanes,
  truthOf,
  uint32,
} from "../../simd/integers.ts";
import { pack } from "../../simd/packing.ts";
import { permuteLanes } from "../../simd/permutations.ts";
import { type FunctionWriter, op } from "../../wasm.ts";
import {
  formatOf,
  type LaneStatement,
  type Loop,
  laneBytes,
} from "../statements.ts";
import { planTransfer } from "./accesses.ts";
import { type Action, Chunk, type LoopContext, type Plan } from "./chunk.ts";
import { planBallot, planFold, planPrevious } from "./folds.ts";

/** In a short loop, counting and branching would take as long as the work, so it is unrolled. */
const shortLoop = 12;
const unrolledLanes = 4 * chunk;

export function emitLoop(
  { body, outputs }: Loop,
  context: LoopContext,
  isCold = false,
): void {
  const { code, emitter, graphs, groups, lane } = context;
  const length = Number(constantOf(groups.size) ?? Infinity);
  const isShort = body.length <= shortLoop && !isCold;
  const hasShuffle = body.some(({ kind }) => kind === "shuffle");
  const isStraight = hasShuffle || length <= (isShort ? unrolledLanes : chunk);
  const chunks = hasShuffle
    ? startsBelow(length).map((first) => new Chunk(context, first))
    : [new Chunk(context)];
  // The unrolled part of a loop takes only chunks that are full.
  if (isShort && !isStraight && groups.sizeUnit < chunk) {
    const full = new Chunk(context);
    full.set(groups.exists, constantLanes(1n));
    chunks.unshift(full);
  }

  // Planning writes what comes before the loop.
  const plans = body.map((statement) => plan(statement, chunks, context));
  const kept = outputs.filter((output) => context.buffers.has(output));
  const keepers = chunks.map((each) => keeperOf(kept, each));

  /** Takes some of the chunks through all the statements. Outputs are stored last, since one may take the buffer of an input. */
  const pass = (start: number, end?: number): void => {
    graphs.reset();
    for (const { each } of plans)
      for (const action of each.slice(start, end)) action();
    const stores = keepers.slice(start, end).flatMap((keeper) => keeper());
    for (const store of stores) store();
  };
  const passes = (at: number, lanes: number): void => {
    for (const ahead of startsBelow(lanes)) {
      (chunks[at] as Chunk).ahead = ahead;
      pass(at, at + 1);
    }
  };
  /** Goes on while `needed` more lanes have an iteration. */
  const loop = (at: number, step: number, needed: number): void => {
    const size = emitter.local(groups.size);
    const hasMore = (): FunctionWriter =>
      code.get(lane).getLow(size).i32(needed).emit(op.sub32, op.leS32);
    const write = (): void => {
      passes(at, step);
      code.get(lane).i32(step).emit(op.add32).set(lane);
      hasMore().branch(body, op.brIf);
    };
    // A group is never empty.
    if (!isShort || groups.sizeUnit >= unrolledLanes)
      code.within(op.loop, body, write);
    else hasMore().when(() => code.within(op.loop, body, write));
  };

  code.i32(0).set(lane);
  if (hasShuffle) pass(0);
  else if (isStraight) passes(0, length);
  else {
    if (isShort) loop(0, unrolledLanes, unrolledLanes);
    if (!isShort || groups.sizeUnit < unrolledLanes)
      loop(chunks.length - 1, chunk, 1);
  }
  graphs.reset();
  for (const { after } of plans) after?.();
}

/** The first lane of each chunk. */
function startsBelow(lanes: number): number[] {
  return Array.from(
    { length: Math.ceil(lanes / chunk) },
    (_, at) => at * chunk,
  );
}

function plan(
  statement: LaneStatement,
  chunks: readonly Chunk[],
  context: LoopContext,
): Plan {
  const [input] = statement.inputs as [Value];
  const [output] = statement.outputs as [Variable];
  switch (statement.kind) {
    case "define":
      for (const each of chunks) each.set(output, each.lanesOf(input));
      return { each: [] };
    case "shuffle": {
      const all = chunks.map((each) => each.lanesOf(input));
      for (const each of chunks) {
        const sources = statement.sources.slice(each.ahead, each.ahead + chunk);
        each.set(output, permuteLanes(all, sources));
      }
      return { each: [] };
    }
    case "transfer":
      return { each: chunks.map((each) => planTransfer(statement, each)) };
    case "ballot":
      return planBallot(statement, chunks, context);
    case "previous":
      return planPrevious(statement, chunks, context);
    case "fold":
      return planFold(statement, chunks, context);
  }
}

/** Returns what computes these vectors, and gives the actions that store them in their buffers. */
function keeperOf(outputs: readonly Variable[], own: Chunk): () => Action[] {
  const { code, graphs, buffers } = own.context;
  const vectors = outputs.map((output) => {
    const lanes = own.lanesOf(output);
    return formatOf(output) === "truth"
      ? fromLow(truthOf(lanes), uint32)
      : lanes;
  });
  return () =>
    outputs.map((output, at) => {
      const buffer = own.array(
        laneBytes(output.bits),
        buffers.get(output) as number,
      );
      return pack(code, graphs, vectors[at] as Lanes, buffer);
    });
}
