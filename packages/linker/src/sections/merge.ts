/**
 * Merges `SHF_MERGE` sections, so that equal strings and constants are stored once.
 *
 * Each section is split into pieces, the distinct pieces go to a pool, and the section keeps a
 * table of where its own went. `"a\0b\0"` and `"b\0c\0"` give the pool `"a\0b\0c\0"`, and offset 0
 * of the second becomes 2. A section stays whole if a symbol or a relocation relies on its order.
 */
import { groupBy, lastAtOrBefore } from "@linx/diagnostics";
import { alignUp, type Section } from "@linx/elf";
import {
  type Chunk,
  type Globals,
  newChunk,
  textOfBytes,
} from "../input/input.ts";
import { referencesFrom, symbolsIn } from "../input/references.ts";
import { chunksOf, type OutputSection } from "./outputs.ts";

/** With stricter alignment, a pool could be mostly padding. */
const maxAlignment = 64;
/** Keeps the tables of pieces in bounds. What is beyond it stays whole. */
const maxMergedBytes = 2 ** 24;

/** Where each piece of a chunk starts, in order. */
type Starts = readonly number[];

export function mergeConstants(
  outputs: readonly OutputSection[],
  globals: Globals,
): void {
  const chunks = outputs.flatMap(chunksOf);
  const pieces = cutIntoPieces(chunks);
  if (pieces.size === 0) return;

  for (const chunk of chunks) {
    const bySection = [...chunk.section.relocations].filter(
      ({ symbol }) => symbol?.type === "section",
    );
    for (const { to, offset } of referencesFrom(chunk, globals, bySection)) {
      const starts = pieces.get(to);
      if (starts && !picksPiece(chunk, starts, offset)) pieces.delete(to);
    }
  }

  for (const run of outputs.flatMap(({ runs }) => runs)) {
    const mergeable = run.filter((chunk) => pieces.has(chunk));
    const kinds = groupBy(mergeable, ({ section }) => section.alignment);
    for (const members of kinds.values()) run.push(makePool(members, pieces));
  }
}

/**
 * Whether `section + offset` surely means the piece that starts there, and not `label + n`
 * reaching past another piece. GNU as and LLVM keep the label in that case, but an object
 * with the Linx note may not have.
 */
function picksPiece({ file }: Chunk, starts: Starts, offset: number): boolean {
  const isStart = starts[indexAt(starts, offset)] === offset;
  return isStart && file?.input.object.isForeign === true;
}

function cutIntoPieces(chunks: readonly Chunk[]): Map<Chunk, Starts> {
  const pieces = new Map<Chunk, Starts>();
  let room = maxMergedBytes;

  for (const chunk of chunks) {
    const { section } = chunk;
    if (!isMergeable(section) || section.size > room) continue;

    room -= section.size;
    const starts = startsOf(section);
    if (starts && hasLabelsWithinPieces(chunk, starts))
      pieces.set(chunk, starts);
  }
  return pieces;
}

function isMergeable(section: Section): boolean {
  const { flags, bytes, relocations, alignment } = section;
  return (
    flags.merge === true &&
    !flags.write &&
    !flags.execute &&
    bytes.length > 0 &&
    relocations.length === 0 &&
    alignment <= maxAlignment
  );
}

/** There are none if the section ends within a piece. */
function startsOf({
  bytes,
  flags,
  entrySize = 1,
}: Section): Starts | undefined {
  const starts = [0];
  let isZero = true;

  for (let end = 1; end <= bytes.length; end++) {
    isZero &&= bytes[end - 1] === 0;
    if (end % entrySize !== 0) continue;

    if (isZero || !flags.strings) starts.push(end);
    isZero = true;
  }
  return starts.pop() === bytes.length ? starts : undefined;
}

/** A label at the very end, or one whose size spans pieces, shows that the order matters. */
function hasLabelsWithinPieces(
  { file, section }: Chunk,
  starts: Starts,
): boolean {
  const symbols = file ? symbolsIn(file.input.object, section) : [];
  return symbols.every(({ value, size }) => {
    const offset = Number(value);
    const end = starts[indexAt(starts, offset) + 1] ?? section.size;
    return offset < end && offset + size <= end;
  });
}

function indexAt(starts: Starts, offset: number): number {
  return lastAtOrBefore(starts, offset, (start) => start);
}

/** `members` are not empty, and have one alignment. */
function makePool(
  members: readonly Chunk[],
  pieces: ReadonlyMap<Chunk, Starts>,
): Chunk {
  const [{ section: model }] = members as [Chunk];
  const pool = newChunk(model);
  const places = new Map<string, number>();
  const copies: { bytes: Uint8Array; place: number }[] = [];
  let size = 0;

  for (const chunk of members) {
    const { bytes } = chunk.section;
    const text = textOfBytes(bytes);
    const starts = pieces.get(chunk) ?? [];

    const moves = starts.map((start, index) => {
      const end = starts[index + 1] ?? bytes.length;
      const key = text.slice(start, end);
      // A piece is as aligned as it was.
      const alignment = Math.min(start & -start || Infinity, model.alignment);

      let place = places.get(key);
      if (place === undefined || place % alignment !== 0) {
        place = alignUp(size, alignment);
        size = place + key.length;
        places.set(key, place);
        copies.push({ bytes: bytes.subarray(start, end), place });
      }
      return place - start;
    });

    chunk.removal = "merged";
    chunk.replacement = {
      chunk: pool,
      offsetOf: (offset) => offset + (moves[indexAt(starts, offset)] ?? 0),
    };
  }

  const contents = new Uint8Array(size);
  for (const { bytes, place } of copies) contents.set(bytes, place);
  pool.section = { ...model, size, bytes: contents };
  return pool;
}
