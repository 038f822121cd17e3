/** The lists of constructors and destructors, which start-up code walks from one symbol to another. */
import type { Diagnostic, Label } from "@linx/diagnostics";
import {
  addressOf,
  type Chunk,
  type Globals,
  type InputFile,
  isKept,
  newChunk,
} from "../input/input.ts";
import { referencesFrom } from "../input/references.ts";
import { error, placeOf, warning } from "../input/report.ts";
import {
  arrayOf,
  arrayOfOldList,
  chunksOf,
  type FunctionArray,
  functionArrays,
  listedIn,
  type OutputSection,
} from "../sections/outputs.ts";

/** From the first entry to the end of the last, wherever a script has put them. */
export function arrayBounds(
  array: FunctionArray,
  outputs: readonly OutputSection[],
): { start: number; end: number } {
  const entries = outputs
    .flatMap(chunksOf)
    .filter(({ section }) => arrayOf(section) === array)
    .concat(oldListsIn(array, outputs))
    .filter(({ section }) => section.size > 0)
    .sort((a, b) => a.address - b.address);
  const [first] = entries;
  const last = entries.at(-1);
  if (first && last)
    return { start: first.address, end: last.address + last.section.size };

  const start = outputs.find(({ name }) => name === `.${array}`)?.address ?? 0;
  return { start, end: start };
}

/** A script may put `.ctors` elsewhere, for start-up code of its own to walk. */
function oldListsIn(
  array: FunctionArray,
  outputs: readonly OutputSection[],
): Chunk[] {
  return outputs
    .filter(({ name }) => name === `.${array}`)
    .flatMap(chunksOf)
    .filter(arrayOfOldList);
}

/** `.ctors` and `.dtors` are written to be walked the other way than the arrays that they have joined. */
export function reverseOldLists(outputs: readonly OutputSection[]): void {
  const lists = functionArrays.flatMap((array) => oldListsIn(array, outputs));
  for (const { bytes } of lists) {
    bytes.reverse();
    for (let at = 0; at < bytes.length; at += 8)
      bytes.subarray(at, at + 8).reverse();
  }
}

/** Start-up code would skip a list that is not loaded, and misread one whose entries are not addresses. */
export function checkLists(files: readonly InputFile[]): Diagnostic[] {
  return files.flatMap((file) =>
    file.input.object.sections.flatMap((section) => {
      const { name, size, flags } = section;
      if (size === 0 || (flags.alloc && size % 8 === 0)) return [];

      const chunk = newChunk(section, file);
      if (!listedIn(chunk)) return [];

      const [complaint, help] = flags.alloc
        ? [`has ${size} bytes, and an entry has 8`, "write each with `.quad`"]
        : ["is not allocated, so nothing calls it", 'give it the flags "aw"'];
      const message = `\`${name}\` ${complaint}`;
      return { ...error("section", message, ...labelsOf(chunk)), help };
    }),
  );
}

/** Older start-up code runs `.init` and `.fini`. That of the runtime does not, so something else must lead there. */
export function checkFragments(
  files: readonly InputFile[],
  globals: Globals,
  roots: readonly string[],
): Diagnostic[] {
  const chunks = files.flatMap((file) => [...file.chunks.values()]);
  return [".init", ".fini"].flatMap((name) => {
    const isFragment = (chunk?: Chunk): boolean => chunk?.section.name === name;
    const first = chunks.find(
      (each) => isFragment(each) && isKept(each) && each.section.size > 0,
    );
    const leadsThere = (chunk: Chunk): boolean =>
      !isFragment(chunk) &&
      referencesFrom(chunk, globals).some(({ to }) => isFragment(to));
    if (
      !first?.section.flags.execute ||
      roots.some((root) => isFragment(globals.get(root)?.chunk)) ||
      chunks.some(leadsThere)
    )
      return [];

    const message = `nothing calls the code in \`${name}\``;
    const help = `make it a function in \`.text\`, and put its address in \`${name}_array\``;
    return { ...error("section", message, ...labelsOf(first)), help };
  });
}

/** A script may leave entries outside the bounds, or put other things between them. */
export function checkConstructors(
  outputs: readonly OutputSection[],
  globals: Globals,
): Diagnostic[] {
  const chunks = outputs
    .flatMap(chunksOf)
    .filter(({ section }) => section.size > 0);

  return functionArrays.flatMap((array) => {
    const names = [`__${array}_start`, `__${array}_end`];
    const [start, end] = names.map((name) => globals.get(name));
    if (!start || !end) return [];

    const [from, to] = [Number(addressOf(start)), Number(addressOf(end))];
    const isWithin = ({ address }: Chunk): boolean =>
      from <= address && address < to;
    const lost = chunks.find(
      (each) =>
        listedIn(each) === array &&
        !isWithin(each) &&
        !hasOwnWalker(each, outputs, globals),
    );
    const stray = chunks.find((each) => isWithin(each) && !listedIn(each));

    const bounds = `\`${names[0]}\` and \`${names[1]}\``;
    const diagnostics: Diagnostic[] = [];
    if (lost) {
      const { name } = lost.section;
      const message = `\`${name}\` does not lie between ${bounds}, so its functions are never called`;
      const help = `put it in \`.${array}\` between those symbols, or in \`/DISCARD/\``;
      diagnostics.push({
        ...error("script", message, ...labelsOf(lost)),
        help,
      });
    }
    if (stray) {
      const message = `\`${stray.section.name}\` lies between ${bounds}, and is no list of functions`;
      diagnostics.push(warning("script", message, ...labelsOf(stray)));
    }
    return diagnostics;
  });
}

/** Whether a symbol such as `__CTOR_LIST__` in its output section lets the program walk an old list itself. */
function hasOwnWalker(
  chunk: Chunk,
  outputs: readonly OutputSection[],
  globals: Globals,
): boolean {
  const home = outputs.find(({ runs }) => runs.flat().includes(chunk));
  if (!home || !arrayOfOldList(chunk)) return false;

  return [...globals].some(([name, definition]) => {
    const offset = Number(addressOf(definition)) - home.address;
    return offset >= 0 && offset < home.size && !name.includes("_array_");
  });
}

function labelsOf({ section, file }: Chunk): Label[] {
  return file ? [{ location: placeOf(file.input, section, 0) }] : [];
}
