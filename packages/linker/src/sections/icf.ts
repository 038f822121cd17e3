/**
 * Keeps one copy of identical separated bodies. A body names its inputs and
 * outputs by position, so kernels that differ only in their headers share it.
 * The unit is the section, since the branches within one have no relocations.
 * Only what nothing but `B.TEXT` names is folded, so no program can tell.
 */
import { bodyReach, holdsOnlyBodies, isBodySection } from "../input/flow.ts";
import { groupBy, textOfBytes } from "../input/grouping.ts";
import {
  type Chunk,
  dialectOf,
  type Globals,
  isKept,
  lookUp,
} from "../input/input.ts";
import { referencesFrom, symbolsIn } from "../input/references.ts";
import { isMark } from "../input/symbol-kinds.ts";
import { chunksOf, type OutputSection } from "./output-sections.ts";

/** `names` are symbols whose addresses matter in other ways than by relocations. */
export function foldBodies(
  outputs: readonly OutputSection[],
  names: readonly string[],
  globals: Globals,
): void {
  const twins = findTwins(outputs, globals);
  const chunks = outputs.flatMap(chunksOf);
  if (twins.length === 0 || mayOutrunReach(chunks)) return;

  const isAddressTaken = new Set(names.map((name) => globals.get(name)?.chunk));
  for (const chunk of chunks) {
    const body =
      chunk.file && dialectOf(chunk.file).relocations.forRole("body");
    for (const { relocation, to } of referencesFrom(chunk, globals)) {
      if (relocation.type !== body?.number && to !== chunk)
        isAddressTaken.add(to);
    }
  }

  for (const group of twins) {
    const [first, ...rest] = group.filter((each) => !isAddressTaken.has(each));
    if (!first || !holdsOnlyBodies(first)) continue;

    for (const chunk of rest) {
      chunk.fate = "folded";
      chunk.standIn = { chunk: first, offsetOf: (offset) => offset };
    }
  }
}

/** In so much code, headers that are far apart each need a copy of their own. */
function mayOutrunReach(chunks: readonly Chunk[]): boolean {
  const size = chunks
    .filter(({ section }) => section.flags.execute)
    .reduce((sum, { section }) => sum + section.size + section.alignment, 0);
  return size > bodyReach;
}

function findTwins(
  outputs: readonly OutputSection[],
  globals: Globals,
): Chunk[][] {
  const numbers = new Map<Chunk | undefined, number>();
  const numberOf = (chunk: Chunk | undefined): number => {
    if (!numbers.has(chunk)) numbers.set(chunk, numbers.size);
    return numbers.get(chunk) ?? 0;
  };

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
