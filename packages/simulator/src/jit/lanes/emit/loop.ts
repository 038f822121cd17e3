/**
 * Emits a loop over the lanes, a chunk at a time.
 *
 * A loop with a shuffle is unrolled in full, and each of its statements takes all the chunks in
 * turn. The shuffle then picks among vectors that are in the host's registers.
 */
import { constantOf } from "../../ir/simplify.ts";
import type { Value, Variable } from "../../ir/values.ts";
import { chunk } from "../../simd/graph.ts";
import { fromLow, truthOf, uint32 } from "../../simd/integers.ts";
import { pack } from "../../simd/packing.ts";
import { permuteLanes } from "../../simd/permutations.ts";
import { op } from "../../wasm.ts";
import {
  formatOf,
  type LaneStatement,
  type Loop,
  laneBytes,
} from "../statements.ts";
import { planTransfer } from "./accesses.ts";
import { type Action, Chunk, type LoopContext, type Plan } from "./chunk.ts";
import { planBallot, planFold } from "./folds.ts";

/** In a short loop, counting and branching would take as long as the work, so it is unrolled. */
const shortLoop = 12;
export const unrolledLanes = 4 * chunk;

export function emitLoop(
  { body, outputs }: Loop,
  context: LoopContext,
  isCold = false,
): void {
  const { code, emitter, graphs, groups, lane } = context;
  const length = Number(constantOf(groups.size) ?? Infinity);
  const isShort = body.length <= shortLoop && !isCold;
  const hasShuffle = body.some(({ kind }) => kind === "shuffle");
  const chunks = hasShuffle
    ? startsBelow(length).map((first) => new Chunk(context, first))
    : [new Chunk(context)];

  // Planning writes what comes before the loop.
  const plans = body.map((statement) => plan(statement, chunks, context));
  const actions = [
    ...plans.flatMap(({ each }) => each),
    keep(outputs, chunks, context),
  ];
  const pass = (lanes: number): void => {
    for (const ahead of startsBelow(hasShuffle ? chunk : lanes)) {
      (chunks[0] as Chunk).ahead = ahead;
      graphs.reset();
      for (const action of actions) action();
    }
  };

  code.i32(0).set(lane);
  if (hasShuffle || length <= (isShort ? unrolledLanes : chunk)) {
    pass(length);
  } else {
    const step =
      isShort && groups.sizeUnit >= unrolledLanes ? unrolledLanes : chunk;
    const size = emitter.local(groups.size);
    code.within(op.loop, body, () => {
      pass(step);
      code.get(lane).i32(step).emit(op.add32).tee(lane);
      code.getLow(size).emit(op.ltU32).branch(body, op.brIf);
    });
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
    case "fold":
      return planFold(statement, chunks, context);
  }
}

/** Stores the outputs that have buffers. All are computed first, since one may take the buffer of an input. */
function keep(
  outputs: readonly Variable[],
  chunks: readonly Chunk[],
  { code, graphs, buffers }: LoopContext,
): Action {
  const kept = outputs.filter((output) => buffers.has(output));
  const writes = chunks.flatMap((each) =>
    kept.map((output) => {
      const lanes = each.lanesOf(output);
      const start = buffers.get(output) as number;
      return {
        buffer: each.array(laneBytes(output.bits), start),
        lanes:
          formatOf(output) === "truth"
            ? fromLow(truthOf(lanes), uint32)
            : lanes,
      };
    }),
  );
  return () => {
    const stores = writes.map(({ lanes, buffer }) =>
      pack(code, graphs, lanes, buffer),
    );
    for (const store of stores) store();
  };
}
