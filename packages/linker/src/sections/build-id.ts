/** The note that tells one build of a program from another. */
import { viewOf } from "@linx/elf";
import { type Chunk, newChunk, syntheticSection } from "../input/input.ts";

/** Gives as many bytes whatever it is given. */
export type Hash = (contents: readonly Uint8Array[]) => Uint8Array;

const owner = "GNU\0";
const noteType = 3;
const idOffset = 12 + owner.length;

/** Its identifier is zeros until the image is complete. */
export function buildIdNote(hash: Hash): Chunk {
  const { length } = hash([]);
  const section = syntheticSection(
    ".note.gnu.build-id",
    idOffset + 4 * Math.ceil(length / 4),
    {
      type: "note",
      flags: { alloc: true, write: false, execute: false },
      alignment: 4,
    },
  );

  const view = viewOf(section.bytes);
  for (const [at, word] of [owner.length, length, noteType].entries())
    view.setUint32(4 * at, word, true);
  section.bytes.set(new TextEncoder().encode(owner), 12);
  return newChunk(section);
}

export function fillBuildId(
  note: Chunk,
  hash: Hash,
  contents: readonly { bytes: Uint8Array }[],
): void {
  if (note.bytes.length > 0)
    note.bytes.set(hash(contents.map(({ bytes }) => bytes)), idOffset);
}
