/** Saves and restores the registers of a separated block that an exception has stopped, in ESAVE's layout. */
import {
  formalCounts,
  savedOffsets as offsets,
  savedRegisterBytes,
  savedVectorBytes,
  scalarQueues,
  vectorHands,
} from "@linx/isa";
import { Grid } from "../state/grid.ts";
import type { Group, Launch, VectorRegister } from "../state/launch.ts";
import type { Machine } from "../state/machine.ts";
import { readBits, writeBits } from "../state/memory.ts";
import { oldestFirst, type Registers } from "../state/registers.ts";
import { hasHandler, type SavedBlock } from "../state/system.ts";
import { Trap } from "../state/traps.ts";

const scalarEntries = scalarQueues.flatMap((queue) =>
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
  return spaces.local.outputs.flatMap((tile) => (tile ? [tile.bytes] : []));
}

export function blankRegisters(): DataView {
  return new DataView(new ArrayBuffer(savedRegisterBytes));
}

export function saveBlock(group: Group): SavedBlock {
  const { launch, writtenOutputs } = group;
  const { grid, block } = launch;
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
  setWords(view, offsets.mask, [group.mask]);
  saveQueues(group.scalars, view, offsets.scalars);
  for (const [index, entry] of vectorEntries.entries()) {
    const vector = group.vectors.find(entry);
    if (vector) saveVector(view, index, vector);
  }

  const written = [...writtenOutputs].reduce((bits, at) => bits | (1 << at), 0);
  const sizes = tiles.map(({ length }) => length);
  setWords(view, offsets.header, [block.address, written, ...sizes]);
  return { registers: view, tiles };
}

/** Whether a trap in a separated block must leave it in a state that `acre 1` can resume. */
export function isResumable(
  { system, barg }: Machine,
  { block }: Launch,
): boolean {
  const hasResumer = hasHandler(system) || barg.group !== undefined;
  return hasResumer && !block.bindings.isAtomic;
}

/** The saved state of the block that `acre 1` returns into. */
export function savedBlockOf(
  { system }: Machine,
  { block }: Launch,
): SavedBlock {
  const saved = system.interrupted;
  const header = saved && Number(wordAt(saved.registers, offsets.header));
  if (saved && header === block.address) return saved;

  throw new Trap(
    "context",
    "`acre 1` resumes this block, whose registers are no longer there",
  ).noting(
    "keep them with ESAVE and ERCOV if another separated block runs in between, or start the block again with `acre 0`",
  );
}

/** The sizes of the tiles that belong with these registers. */
export function tileSizesOf(registers: DataView): number[] {
  return Array.from({ length: formalCounts.outputTiles }, (_, at) =>
    Number(registers.getBigUint64(offsets.tileSizes + 8 * at, true)),
  );
}

/** Takes a newly bound launch, and gives it the saved bounds, inputs, outputs and tiles. */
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

  group.address = Number(wordAt(view, offsets.instruction));
  group.mask = wordAt(view, offsets.mask);
  restoreQueues(group.scalars, view, offsets.scalars);
  for (const [index, { hand }] of vectorEntries.entries()) {
    const vector = restoreVector(view, index, group.size);
    if (vector) group.vectors.push(hand, vector);
  }

  const written = view.getUint8(offsets.writtenOutputs);
  for (let at = 0; at < formalCounts.outputs; at++)
    if (written & (1 << at)) group.writtenOutputs.add(at);
}

function laneOffset(index: number, lane: number, bits: number): number {
  const byte = (lane * bits) / 8;
  const half = byte < savedVectorBytes ? offsets.vectors : offsets.upperVectors;
  return half + index * savedVectorBytes + (byte % savedVectorBytes);
}

const factsOffset = (index: number): number => offsets.vectorFacts + 24 * index;

function saveVector(
  view: DataView,
  index: number,
  vector: VectorRegister,
): void {
  const { bits, lanes, producer, releasedBy = 0 } = vector;
  setWords(view, factsOffset(index), [bits, producer, releasedBy]);
  for (const [lane, value] of lanes.entries()) {
    const offset = laneOffset(index, lane, bits);
    writeBits(view, offset, bits / 8, value);
  }
}

/** Undefined if the group had not written the register. */
function restoreVector(
  view: DataView,
  index: number,
  length: number,
): VectorRegister | undefined {
  const fact = (at: number): number =>
    Number(wordAt(view, factsOffset(index), at));
  const bits = fact(0);
  if (![8, 16, 32, 64].includes(bits)) return undefined;

  const lanes = Array.from({ length }, (_, lane) =>
    BigInt.asIntN(64, readBits(view, laneOffset(index, lane, bits), bits / 8)),
  );
  return { bits, lanes, producer: fact(1), releasedBy: fact(2) || undefined };
}
