/** Accesses to consecutive elements: one check for the whole group, and SIMD on guest memory in place. */
import type { Load, Store } from "@linx/isa";
import { chunk } from "../simd/graph.ts";
import type { Lanes } from "../simd/integers.ts";
import { pack } from "../simd/packing.ts";
import {
  type FunctionWriter,
  loadOpcode,
  op,
  storeOpcode,
  types,
} from "../wasm.ts";
import type { BodyContext } from "./scalarize.ts";
import type { Passenger } from "./vectors.ts";

/**
 * What happens when the check fails. A group moves its active lanes one by one,
 * through a stage. A stretch fits no stage, and gives up.
 * If the check holds, each pass of its loop takes `chunks` chunks.
 */
export type Fallback =
  | { readonly stage: number }
  | { readonly giveUp: () => void; readonly chunks: number };

/** Sets the i32 local `start` to where a graph may read the elements. */
export function borrowLanes(
  context: BodyContext,
  node: Load,
  start: number,
  fallback: Fallback,
): void {
  const { code, group, vectors, byLane } = context;
  const { size } = node;
  const loadToStage = (stage: number): void => {
    byLane.forActiveLanes(() => {
      const value = byLane.values.local(node);
      group.laneOffset(size).get(value).access(storeOpcode(size), stage);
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
  vectors.borrowed.push({ start, size });
}

export function storeLanes(
  context: BodyContext,
  effect: Store,
  value: Lanes,
  fallback: Fallback,
): void {
  const { code, vectors } = context;
  const start = code.local(types.i32);
  const storeAtStart: Passenger = (graphs) =>
    pack(code, graphs, value, vectors.packedAt(start, effect.size));

  locate(context, effect).set(start);
  canStoreInPlace(context, start, effect.size).emit(op.eqz32);
  if ("giveUp" in fallback) {
    code.when(fallback.giveUp);
    logInPlace(context, effect, start);
    vectors.finishStretch(storeAtStart, fallback.chunks);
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
  { byLane }: BodyContext,
  node: Load | Store,
  start: number,
): void {
  byLane.log?.recordGroup(node, {
    address: byLane.values.local(node.address),
    start,
  });
}

function storeFromStage(
  { group, byLane }: BodyContext,
  effect: Store,
  stage: number,
): void {
  const { size, address } = effect;
  byLane.forActiveLanes(() => {
    const element = byLane.values.temporary();
    group.laneOffset(size).access(loadOpcode(size, false), stage).set(element);
    byLane.accesses.store(effect, byLane.values.local(address), element);
  });
}

/** Leaves on the stack where the group's elements lie, or zero. */
function locate(
  { group, byLane }: BodyContext,
  { op: access, space, address, size }: Load | Store,
): FunctionWriter {
  const length = byLane.values.temporary();
  group.sizeInBytes(size).emit(op.extendU).set(length);
  const first = byLane.values.local(address);
  return byLane.accesses.locate(space, access, first, length);
}

/**
 * Leaves on the stack whether every lane of whole chunks is active, and no store
 * can reach what a later chunk has yet to load.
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
  for (const source of vectors.borrowed) {
    endsBefore(source.start, source.size, start);
    endsBefore(start, size, source.start);
    code.emit(op.or32);
    if (source.size === size)
      code.get(source.start).get(start).emit(op.eq32, op.or32);
    code.emit(op.and32);
  }
  return code;
}
