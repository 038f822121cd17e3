/**
 * The places that a user can change. An edit is made again in each replay, so a place is given by
 * its name, and holds on to no machine.
 */
import type { ScalarQueue, TileInput } from "@linx/isa";
import type { Tile } from "@linx/simulator";
import { refuse } from "../refusal.ts";
import type { Site } from "../travel/history.ts";

/** Writes its lowest `width` bits, and keeps the others. */
export type Place = (site: Site, bits: bigint, width: number) => void;

/** The places in a row of bytes, by the offset of their first bit. */
export type Storage = (bit: number) => Place;

export function ggprPlace(index: number): Place {
  return ({ machine: { registers }, group }, bits, width) => {
    if (index === 0) refuse("`$zero` is always zero");
    if (group)
      refuse(
        "a body has its own copies of the GGPRs: set a formal such as `$ri0`, or go back to the header",
      );
    registers.setGgpr(index, merged(registers.ggpr(index), bits, width));
  };
}

export function entryPlace(queue: ScalarQueue, distance: number): Place {
  return ({ machine, group }, bits, width) => {
    const registers = group?.scalars ?? machine.registers;
    const old = registers.entry(queue, distance);
    registers.setEntry(queue, distance, merged(old, bits, width));
  };
}

export const maskPlace: Place = ({ group }, bits, width) => {
  if (group) group.mask = merged(group.mask, bits, width);
};

export function formalPlace(file: "inputs" | "outputs", index: number): Place {
  return ({ group }, bits, width) =>
    mergeInto(group?.launch[file], index, bits, width);
}

export function lanePlaces(
  hand: number,
  distance: number,
): (lane: number) => Place {
  return (lane) =>
    ({ group }, bits, width) =>
      mergeInto(
        group?.vectors.find({ hand, distance })?.lanes,
        lane,
        bits,
        width,
      );
}

export function memoryStorage(start: number): Storage {
  return (bit) =>
    ({ machine: { memory } }, bits, width) => {
      const address = start + Math.floor(bit / 8);
      writeBits(
        memory.peek(address, Math.ceil(width / 8)),
        bit % 8,
        bits,
        width,
      );
    };
}

/** Of a tile in a hand, of ACC, or of the tile in a window of the body's local space. */
export function tileStorage(which: TileInput | "acc" | number): Storage {
  const find = ({ machine: { tiles }, group }: Site): Tile | undefined => {
    if (which === "acc") return tiles.accumulator;
    return typeof which === "number"
      ? group?.launch.spaces.local.tiles[which]
      : tiles.find(which);
  };
  return (bit) => (site, bits, width) =>
    writeBits((find(site) as Tile).bytes, bit, bits, width);
}

function merged(old: bigint, bits: bigint, width: number): bigint {
  return BigInt.asIntN(64, old ^ BigInt.asUintN(width, old ^ bits));
}

function mergeInto(
  words: bigint[] | undefined,
  index: number,
  bits: bigint,
  width: number,
): void {
  if (words) words[index] = merged(words[index] ?? 0n, bits, width);
}

/** An element is either whole bytes, or lies within one. */
function writeBits(
  bytes: Uint8Array,
  first: number,
  bits: bigint,
  width: number,
): void {
  const shift = first % 8;
  const mask = ((1 << Math.min(width, 8)) - 1) << shift;
  for (let done = 0; done < width; done += 8) {
    const at = Math.floor((first + done) / 8);
    const byte = Number(BigInt.asUintN(8, bits >> BigInt(done))) << shift;
    bytes[at] = ((bytes[at] ?? 0) & ~mask) | (byte & mask);
  }
}
