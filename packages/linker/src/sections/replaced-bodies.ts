/**
 * Leaves out a compiler's body once another file has taken over its name. With no name
 * and no header, what stayed of it would be stray code. Such a body has a COMDAT section to itself.
 */
import { flowOf } from "../input/flow.ts";
import {
  type Chunk,
  type Globals,
  type InputFile,
  isKept,
  isUnwindTable,
} from "../input/input.ts";
import { referencesFrom, symbolsIn } from "../input/references.ts";

export function removeReplacedBodies(
  files: readonly InputFile[],
  globals: Globals,
): void {
  for (const file of files) {
    for (const chunk of file.chunks.values()) {
      const { group, flags } = chunk.section;
      if (
        group &&
        flags.execute &&
        isKept(chunk) &&
        isReplaced(file, chunk, globals)
      )
        chunk.fate = "unused";
    }
  }
}

function isReplaced(file: InputFile, chunk: Chunk, globals: Globals): boolean {
  const exported = symbolsIn(file.input.object, chunk.section).filter(
    ({ binding }) => binding !== "local",
  );
  const uses = (other: Chunk): boolean =>
    other !== chunk &&
    !isUnwindTable(other) &&
    referencesFrom(other, globals).some(({ to }) => to === chunk);

  return (
    exported.length > 0 &&
    exported.every(({ name }) => globals.get(name)?.chunk !== chunk) &&
    !flowOf(chunk).hasBlocks &&
    ![...file.chunks.values()].some(uses)
  );
}
