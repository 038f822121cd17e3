/** The lists of constructors and destructors, which start-up code walks from one symbol to another. */
import type { Diagnostic } from "@linx/diagnostics";
import { addressOf, type Chunk, type Globals } from "../input/input.ts";
import { placeOf, warning } from "../input/report.ts";
import {
  arrayOf,
  chunksOf,
  type FunctionArray,
  functionArrays,
  hasStem,
  type OutputSection,
} from "../sections/outputs.ts";

/** From the first entry to the end of the last, wherever a script has put them. */
export function arrayBounds(
  array: FunctionArray,
  outputs: readonly OutputSection[],
): { start: number; end: number } {
  const entries = outputs
    .flatMap(chunksOf)
    .filter(({ section }) => arrayOf(section) === array && section.size > 0)
    .sort((a, b) => a.address - b.address);
  const [first] = entries;
  const last = entries.at(-1);
  if (first && last)
    return { start: first.address, end: last.address + last.section.size };

  const start = outputs.find(({ name }) => name === `.${array}`)?.address ?? 0;
  return { start, end: start };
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
      (each) => arrayOf(each.section) === array && !isWithin(each),
    );
    const stray = chunks.find(
      (each) => isWithin(each) && !listsFunctions(each),
    );

    const bounds = `\`${names[0]}\` and \`${names[1]}\``;
    return [
      warn(
        lost,
        `does not lie between ${bounds}, so its functions are never called`,
      ),
      warn(stray, `lies between ${bounds}, and is no list of functions`),
    ].flat();
  });
}

function listsFunctions({ section }: Chunk): boolean {
  const isOldList = [".ctors", ".dtors"].some((stem) =>
    hasStem(section.name, stem),
  );
  return isOldList || arrayOf(section) !== undefined;
}

function warn(chunk: Chunk | undefined, complaint: string): Diagnostic[] {
  if (!chunk) return [];

  const { section, file } = chunk;
  const labels = file ? [{ location: placeOf(file.input, section, 0) }] : [];
  return [warning("script", `\`${section.name}\` ${complaint}`, ...labels)];
}
