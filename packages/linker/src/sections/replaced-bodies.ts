/**
 * Compiled bodies that are replaced by hand. One whose name another file has overridden is left
 * out: it has a COMDAT section to itself, which would otherwise stay as code that no header uses.
 */
import type { Diagnostic } from "@linx/diagnostics";
import { flowOf } from "../input/flow.ts";
import {
  type Chunk,
  type Globals,
  type InputFile,
  isKept,
  isUnwindTable,
} from "../input/input.ts";
import { referencesFrom, symbolsIn } from "../input/references.ts";
import { error, placeOfSymbol } from "../input/report.ts";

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
  return (
    exported.length > 0 &&
    exported.every(({ name }) => globals.get(name)?.chunk !== chunk) &&
    isUnusedBody(file, chunk, globals)
  );
}

/** Whether it has no block, and no other section of its own file refers to it. */
function isUnusedBody(
  file: InputFile,
  chunk: Chunk,
  globals: Globals,
): boolean {
  const uses = (other: Chunk): boolean =>
    other !== chunk &&
    !isUnwindTable(other) &&
    referencesFrom(other, globals).some(({ to }) => to === chunk);
  return !flowOf(chunk).hasBlocks && ![...file.chunks.values()].some(uses);
}

/** A C++ name is easily copied wrong, and then the compiled body runs in place of the new one. */
export function reportStrayBodies(
  files: readonly InputFile[],
  globals: Globals,
  keep: readonly string[],
): Diagnostic[] {
  const isKnownElsewhere = (name: string, own: InputFile): boolean =>
    files.some(
      (file) =>
        file !== own &&
        file.input.object.symbols.some((symbol) => symbol.name === name),
    );

  const errors: Diagnostic[] = [];
  for (const { symbol, chunk } of globals.values()) {
    const file = chunk?.file;
    const isStray =
      file &&
      symbol.name.startsWith("_Z") &&
      !keep.includes(symbol.name) &&
      !file.input.object.isForeign &&
      chunk.section.flags.execute &&
      !chunk.section.group &&
      isUnusedBody(file, chunk, globals) &&
      !isKnownElsewhere(symbol.name, file);
    if (!isStray) continue;

    const location = placeOfSymbol(file.input, symbol);
    const message = "this body replaces nothing: no other file has its name";
    const help =
      "copy the name exactly from `linx objdump -t`, or give it to `-u` if this program is not meant to use the body";
    errors.push({ ...error("symbol", message, { location }), help });
  }
  return errors;
}
