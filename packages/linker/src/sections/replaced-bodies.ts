/**
 * Leaves out a compiled body whose name another file has overridden. It has a COMDAT section
 * to itself, which would otherwise stay as code that no header uses.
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
      const isCandidate = group && flags.execute && isKept(chunk);
      if (isCandidate && isReplaced(file, chunk, globals))
        chunk.removal = "unused";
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
