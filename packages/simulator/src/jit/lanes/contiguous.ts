/**
 * Accesses of a group to adjacent elements: one bounds check for all lanes, and then SIMD on guest
 * memory in place.
 */
import type { Load, Store } from "@linx/isa";
import { chunk } from "../simd/graph.ts";
import type { Lanes } from "../simd/integers.ts";
import { pack } from "../simd/packing.ts";
import { type FunctionWriter, op, types } from "../wasm.ts";
import type { BodyContext } from "./scalarize.ts";
import type { ExtraWork } from "./vectors.ts";

/**
 * The slow path, for when the check fails. A group moves its active lanes one by one, through a
 * staging buffer. Coalesced groups do not fit one, and give up. On the fast path each pass of
 * their loop takes `chunks` chunks.
 */
export type Fallback =
  | { readonly stage: number }
  | { readonly giveUp: () => void; readonly chunks: number };

/** Sets the i32 local `start` to where a graph may read the elements. */
export function deferLoad(
  context: BodyContext,
  node: Load,
  start: number,
  fallback: Fallback,
): void {
  const { code, group, vectors, scalarizer } = context;
  const { size } = node;
  const loadToStage = (stage: number): void => {
    scalarizer.forActiveLanes(() => {
      const value = scalarizer.values.local(node);
      group.laneOffset(size).get(value).store(size, stage);
    });
    code.i32(stage).set(start);
  };

  locate(context, node).tee(start).emit(op.eqz32);
  code.either(
    types.none,
    () =>
      "stage" in fallback ? loadToStage(fallback.stage) : fallback.giveUp(),
    () => logInPlace(context, node, start),
  );
  vectors.pendingLoads.push({ start, size });
}

export function storeLanes(
  context: BodyContext,
  effect: Store,
  value: Lanes,
  fallback: Fallback,
): void {
  const { code, vectors } = context;
  const start = code.local(types.i32);
  const storeAtStart: ExtraWork = (graphs) =>
    pack(code, graphs, value, vectors.packedAt(start, effect.size));

  locate(context, effect).set(start);
  canStoreInPlace(context, start, effect.size).emit(op.eqz32);
  if ("giveUp" in fallback) {
    code.when(fallback.giveUp);
    logInPlace(context, effect, start);
    vectors.coalescedLoop(storeAtStart, fallback.chunks);
    return;
  }

  const { stage } = fallback;
  code.either(
    types.none,
    () => code.i32(stage).set(start),
    () => logInPlace(context, effect, start),
  );
  vectors.flush(storeAtStart);
  code.get(start).i32(stage).emit(op.eq32);
  code.when(() => storeFromStage(context, effect, stage));
}

function logInPlace(
  { scalarizer }: BodyContext,
  node: Load | Store,
  start: number,
): void {
  const { log, values } = scalarizer;
  log?.recordGroup(node, { address: values.local(node.address), start });
}

function storeFromStage(
  { group, scalarizer }: BodyContext,
  effect: Store,
  stage: number,
): void {
  const { values, accesses } = scalarizer;
  scalarizer.forActiveLanes(() => {
    const element = values.temporary();
    group.laneOffset(effect.size).load(effect.size, false, stage).set(element);
    accesses.store(effect, values.local(effect.address), element);
  });
}

/** Leaves on the stack where the group's elements lie, or zero. */
function locate(
  { group, scalarizer }: BodyContext,
  node: Load | Store,
): FunctionWriter {
  const length = scalarizer.values.temporary();
  group.sizeInBytes(node.size).emit(op.extendU).set(length);
  const first = scalarizer.values.local(node.address);
  return scalarizer.accesses.locate(node, first, length);
}

/**
 * The run-time alias check. Leaves on the stack whether the group is whole chunks of active lanes,
 * and no store can reach what a later chunk has yet to load.
 */
function canStoreInPlace(
  { code, group, vectors }: BodyContext,
  start: number,
  size: number,
): FunctionWriter {
  const endsBefore = (first: number, bytes: number, second: number): void => {
    group.sizeInBytes(bytes).get(first).emit(op.add32);
    code.get(second).emit(op.leU32);
  };

  code.get(start).emit(op.eqz32, op.eqz32);
  code.get(group.mask).get(group.everyLane).emit(op.and);
  code.get(group.everyLane).emit(op.eq, op.and32);
  code.get(group.size).i32(chunk - 1);
  code.emit(op.and32, op.eqz32, op.and32);
  for (const source of vectors.pendingLoads) {
    endsBefore(source.start, source.size, start);
    endsBefore(start, size, source.start);
    code.emit(op.or32);
    if (source.size === size)
      code.get(source.start).get(start).emit(op.eq32, op.or32);
    code.emit(op.and32);
  }
  return code;
}
