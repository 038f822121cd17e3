/**
 * Identical code folding (ICF) of separated bodies. A body names its inputs and outputs by
 * position, so kernels that differ only in their headers can share one. Whole sections are
 * folded, since the branches within one have no relocations. As with `--icf=safe`, a section
 * whose address is taken, by anything but `B.TEXT`, is left alone.
 */

import { getOrInsert, groupBy } from "@linx/diagnostics";
import { bodyReach, holdsOnlyBodies, isBodySection } from "../input/flow.ts";
import {
  type Chunk,
  dialectOf,
  type Globals,
  isKept,
  lookUp,
  textOfBytes,
} from "../input/input.ts";
import { referencesFrom, symbolsIn } from "../input/references.ts";
import { isMark } from "../input/symbol-kinds.ts";
import { chunksOf, type OutputSection } from "./outputs.ts";

/** `names` are symbols whose addresses matter in other ways than by relocations. */
export function foldBodies(
  outputs: readonly OutputSection[],
  names: readonly string[],
  globals: Globals,
): void {
  const identical = findIdentical(outputs, globals);
  const chunks = outputs.flatMap(chunksOf);
  if (identical.length === 0 || mayExceedReach(chunks)) return;

  const isAddressTaken = new Set(names.map((name) => globals.get(name)?.chunk));
  for (const chunk of chunks) {
    const body =
      chunk.file && dialectOf(chunk.file).relocations.forRole("body");
    for (const { relocation, to } of referencesFrom(chunk, globals)) {
      if (relocation.type !== body?.number && to !== chunk)
        isAddressTaken.add(to);
    }
  }

  for (const group of identical) {
    const [first, ...rest] = group.filter((each) => !isAddressTaken.has(each));
    if (!first || !holdsOnlyBodies(first)) continue;

    for (const chunk of rest) {
      chunk.removal = "folded";
      chunk.replacement = { chunk: first, offsetOf: (offset) => offset };
    }
  }
}

/** Whether `B.TEXT` may not span all the code, so that distant headers need a copy each. */
function mayExceedReach(chunks: readonly Chunk[]): boolean {
  const size = chunks
    .filter(({ section }) => section.flags.execute)
    .reduce((sum, { section }) => sum + section.size + section.alignment, 0);
  return size > bodyReach;
}

function findIdentical(
  outputs: readonly OutputSection[],
  globals: Globals,
): Chunk[][] {
  const numbers = new Map<Chunk | undefined, number>();
  const numberOf = (chunk: Chunk | undefined): number =>
    getOrInsert(numbers, chunk, () => numbers.size);

  return outputs
    .flatMap(({ runs }) => runs)
    .map((run) => run.filter((chunk) => isKept(chunk) && isBodySection(chunk)))
    .flatMap((bodies) => [
      ...groupBy(bodies, (body) =>
        identityOf(body, globals, numberOf),
      ).values(),
    ])
    .filter((group) => group.length > 1);
}

/** Equal for sections with the same dialect, bytes, targets and marks, such as those of `.allow`. */
function identityOf(
  chunk: Chunk,
  globals: Globals,
  numberOf: (chunk: Chunk | undefined) => number,
): string {
  const { file, section } = chunk;
  const targets = [...section.relocations].map(
    ({ offset, type, symbol, addend }) => {
      const target = file && symbol && lookUp(file, symbol, globals);
      const base = target?.chunk === chunk ? "self" : numberOf(target?.chunk);
      const value = target ? `${target.symbol.value}` : symbol?.name;
      return [offset, type, base, value, `${addend}`];
    },
  );
  const marks = (file ? symbolsIn(file.input.object, section) : [])
    .filter(isMark)
    .map(({ name, value }) => [name, `${value}`]);

  const dialect = file?.input.object.dialect;
  const traits = [dialect, section.size, section.alignment, targets, marks];
  return JSON.stringify(traits) + textOfBytes(section.bytes);
}
