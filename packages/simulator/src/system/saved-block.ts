/**
 * What is kept of a separated block that an exception has stopped. Its registers
 * are kept as the very bytes that ESAVE writes, so that saving and restoring are
 * plain copies, and a handler that edits those bytes changes the block.
 *
 * The layout is the manual's for a core that runs one group at a time. After it
 * comes what the manual leaves out, and the simulator needs to go on exactly.
 */
import { formalCounts, vectorHands } from "@linx/isa";
import type { Group } from "../interpreter/group.ts";
import { Grid } from "../state/grid.ts";
import type { Launch } from "../state/launch.ts";
import { firstOutputWindow } from "../state/local-space.ts";
import { readBits, writeBits } from "../state/memory.ts";
import { oldestFirst, type Registers } from "../state/registers.ts";
import type { Vector } from "../state/vector-queues.ts";

export interface SavedBlock {
  readonly registers: DataView;
  /** Its output tiles as far as they are written, scratch included. */
  readonly tiles: readonly Uint8Array[];
}

const vectorBytes = 256;

/** Queues are in the order T, U, VT, VU, VM, VN, each from its oldest entry on. */
// biome-ignore format: a table
const offsets = {
  bounds:         0,    // LB0 to LB2, of 2 bytes each
  inputs:         8,    // RI0 to RI11
  outputs:        104,  // RO0 to RO3
  instruction:    136,  // TPC
  counters:       144,  // LC0 to LC2 of the first lane, of 2 bytes each
  mask:           152,  // P
  scalars:        160,
  vectors:        224,  // 256 bytes each, with the lanes packed at their width
  upperVectors:   4320, // 256 more each, for 64-bit lanes
  vectorFacts:    8416, // three words each: width, writer and releaser
  header:         8800, // BPC, or zero if no block is saved
  writtenOutputs: 8808, // a bit for each RO that the group has written
  tileSizes:      8816,
} as const;

export const savedRegisterBytes =
  offsets.tileSizes + 8 * formalCounts.outputTiles;

export const savedQueueBytes = offsets.vectors - offsets.scalars;

const scalarEntries = (["t", "u"] as const).flatMap((queue) =>
  oldestFirst.map((distance) => ({ queue, distance })),
);
const vectorEntries = vectorHands.flatMap((_, hand) =>
  oldestFirst.map((distance) => ({ hand, distance })),
);

function wordAt(view: DataView, offset: number, index = 0): bigint {
  return view.getBigInt64(offset + 8 * index, true);
}

function setWords(
  view: DataView,
  offset: number,
  words: readonly (bigint | number)[],
): void {
  for (const [index, word] of words.entries())
    view.setBigInt64(offset + 8 * index, BigInt(word), true);
}

export function saveQueues(from: Registers, to: DataView, offset = 0): void {
  const words = scalarEntries.map((at) => from.entry(at.queue, at.distance));
  setWords(to, offset, words);
}

export function restoreQueues(to: Registers, from: DataView, offset = 0): void {
  for (const [index, { queue }] of scalarEntries.entries())
    to.push(queue, wordAt(from, offset, index));
}

function outputBytesOf({ spaces }: Launch): Uint8Array[] {
  return spaces.local.tiles
    .slice(firstOutputWindow)
    .flatMap((tile) => (tile ? [tile.bytes] : []));
}

export function blankRegisters(): DataView {
  return new DataView(new ArrayBuffer(savedRegisterBytes));
}

export function saveBlock(launch: Launch, group: Group): SavedBlock {
  const { grid, block } = launch;
  const { state, writtenOutputs } = group;
  const view = blankRegisters();
  const tiles = outputBytesOf(launch).map((bytes) => bytes.slice());

  const counters = grid.iterationOf(group.number, 0);
  for (const [at, bound] of grid.bounds.entries()) {
    view.setUint16(offsets.bounds + 2 * at, bound, true);
    view.setUint16(offsets.counters + 2 * at, counters[at] as number, true);
  }
  setWords(view, offsets.inputs, launch.inputs.slice(0, formalCounts.inputs));
  setWords(view, offsets.outputs, launch.outputs);
  setWords(view, offsets.instruction, [group.address]);
  setWords(view, offsets.mask, [state.mask]);
  saveQueues(state.scalars, view, offsets.scalars);
  for (const [index, entry] of vectorEntries.entries()) {
    const vector = state.vectors.find(entry);
    if (vector) saveVector(view, index, vector);
  }

  const written = [...writtenOutputs].reduce((bits, at) => bits | (1 << at), 0);
  const sizes = tiles.map(({ length }) => length);
  setWords(view, offsets.header, [block.address, written, ...sizes]);
  return { registers: view, tiles };
}

/** Zero if no block is saved. */
export function headerAddressOf({ registers }: SavedBlock): number {
  return Number(wordAt(registers, offsets.header));
}

/** The sizes of the tiles that belong with these registers. */
export function tileSizesOf(registers: DataView): number[] {
  return Array.from({ length: formalCounts.outputTiles }, (_, at) =>
    Number(registers.getBigUint64(offsets.tileSizes + 8 * at, true)),
  );
}

/** A launch that has just been bound, with what its groups share as it was saved. */
export function restoreLaunch(launch: Launch, saved: SavedBlock): Launch {
  const { registers: view } = saved;
  const { grid, inputs, outputs } = launch;
  const bound = (at: number): number =>
    view.getUint16(offsets.bounds + 2 * at, true);

  for (const at of outputs.keys())
    outputs[at] = wordAt(view, offsets.outputs, at);
  for (const [at, bytes] of outputBytesOf(launch).entries())
    bytes.set(saved.tiles[at]?.subarray(0, bytes.length) ?? []);

  return {
    ...launch,
    grid: new Grid([bound(0), bound(1), bound(2)], grid.lanes, grid.isFlat),
    inputs: inputs.map((_, at) => wordAt(view, offsets.inputs, at)),
  };
}

export function restoreGroup(group: Group, saved: SavedBlock): void {
  const { registers: view } = saved;
  const { state, writtenOutputs } = group;

  group.address = Number(wordAt(view, offsets.instruction));
  state.mask = wordAt(view, offsets.mask);
  restoreQueues(state.scalars, view, offsets.scalars);
  for (const [index, { hand }] of vectorEntries.entries()) {
    const vector = restoreVector(view, index, state.size);
    if (vector) state.vectors.push(hand, vector);
  }

  const written = view.getUint8(offsets.writtenOutputs);
  for (let at = 0; at < formalCounts.outputs; at++)
    if (written & (1 << at)) writtenOutputs.add(at);
}

function laneOffset(index: number, lane: number, bits: number): number {
  const byte = (lane * bits) / 8;
  const half = byte < vectorBytes ? offsets.vectors : offsets.upperVectors;
  return half + index * vectorBytes + (byte % vectorBytes);
}

const factsOffset = (index: number): number => offsets.vectorFacts + 24 * index;

function saveVector(view: DataView, index: number, vector: Vector): void {
  const { bits, lanes, producer, releasedBy = 0 } = vector;
  setWords(view, factsOffset(index), [bits, producer, releasedBy]);
  for (const [lane, value] of lanes.entries()) {
    const offset = laneOffset(index, lane, bits);
    writeBits(view, offset, bits / 8, BigInt.asUintN(bits, value));
  }
}

/** Nothing, if the group had not written it. */
function restoreVector(
  view: DataView,
  index: number,
  length: number,
): Vector | undefined {
  const fact = (at: number): number =>
    Number(wordAt(view, factsOffset(index), at));
  const bits = fact(0);
  if (![8, 16, 32, 64].includes(bits)) return undefined;

  const lanes = Array.from({ length }, (_, lane) =>
    BigInt.asIntN(64, readBits(view, laneOffset(index, lane, bits), bits / 8)),
  );
  return { bits, lanes, producer: fact(1), releasedBy: fact(2) || undefined };
}
