/** Sorts the input sections into output sections, and puts those in order. */
import type { Section, SectionType } from "@linx/elf";
import { type Chunk, isKept } from "../input/input.ts";

/** In the order of their addresses. The last two share a segment. */
const regions = ["constants", "code", "data", "zeros"] as const;
export type Region = (typeof regions)[number];

export interface OutputSection {
  readonly name: string;
  readonly region: Region;
  readonly type: SectionType;
  /**
   * A script's symbols may stand between two runs of chunks, but not within one.
   * So only the chunks of one run may stand in for each other.
   */
  runs: Chunk[][];
  /** These three are known once addresses are assigned. */
  address: number;
  size: number;
  alignment: number;
}

/** In order. Each also takes `NAME.*`, provided that the flags agree. */
// biome-ignore format: a table
export const standardSections = new Map<string, [Region, SectionType]>([
  [".rodata",        ["constants", "progbits"]],
  [".text",          ["code",      "progbits"]],
  [".text.body",     ["code",      "progbits"]],
  [".data.rel.ro",   ["data",      "progbits"]],
  [".preinit_array", ["data",      "preinit_array"]],
  [".init_array",    ["data",      "init_array"]],
  [".fini_array",    ["data",      "fini_array"]],
  [".got",           ["data",      "progbits"]],
  [".data",          ["data",      "progbits"]],
  [".bss",           ["zeros",     "nobits"]],
]);

/** The name of the sections that hold common symbols, as scripts know them. */
export const commonName = "COMMON";

export const functionArrays = [
  "preinit_array",
  "init_array",
  "fini_array",
] as const;
export type FunctionArray = (typeof functionArrays)[number];

/** The chunks that go into the image. */
export function chunksOf({ runs }: OutputSection): Chunk[] {
  // Every pass asks, and `flat` is slow.
  const chunks: Chunk[] = [];
  for (const run of runs) {
    for (const chunk of run) if (isKept(chunk)) chunks.push(chunk);
  }
  return chunks;
}

/** The result has every standard section, even an empty one. */
export function gatherSections(chunks: readonly Chunk[]): OutputSection[] {
  const outputs = new Map<string, OutputSection>();
  const obtain = (name: string, region: Region, type: SectionType): Chunk[] => {
    const key = `${region} ${name}`;
    const output = outputs.get(key) ?? newOutput(name, region, type, [[]]);
    outputs.set(key, output);
    return output.runs[0] ?? [];
  };

  for (const [name, [region, type]] of standardSections)
    obtain(name, region, type);

  for (const chunk of chunks) {
    const { section } = chunk;
    const array = arrayOf(section);
    const region = array ? "data" : regionOf(section);
    const name = array ? `.${array}` : outputName(section, region);
    obtain(name, region, region === "zeros" ? "nobits" : "progbits").push(
      chunk,
    );
  }

  for (const array of functionArrays)
    obtain(`.${array}`, "data", array).sort(byPriority);

  return [...outputs.values()].sort(
    (a, b) => regions.indexOf(a.region) - regions.indexOf(b.region),
  );
}

/** The longest standard name wins: `.text.body.f` also matches `.text`. */
function outputName({ name }: Section, region: Region): string {
  if (name === commonName && region === "zeros") return ".bss";

  if (standardSections.get(name)?.[0] === region) return name;

  let longest = "";
  for (const [stem, [home]] of standardSections) {
    if (home === region && stem.length > longest.length && hasStem(name, stem))
      longest = stem;
  }
  return longest || name;
}

export function hasStem(name: string, stem: string): boolean {
  return name.startsWith(stem) && (name[stem.length] ?? ".") === ".";
}

export function newOutput(
  name: string,
  region: Region,
  type: SectionType,
  runs: Chunk[][],
): OutputSection {
  return { name, region, type, runs, address: 0, size: 0, alignment: 1 };
}

export function regionOf({ flags, type }: Section): Region {
  if (flags.execute) return "code";
  if (!flags.write) return "constants";
  return type === "nobits" ? "zeros" : "data";
}

/** Start-up code must find every constructor, whatever flags it came with. */
export function arrayOf({ name, type }: Section): FunctionArray | undefined {
  if (!type.endsWith("_array") && !name.includes("_array")) return undefined;
  return functionArrays.find(
    (array) => type === array || hasStem(name, `.${array}`),
  );
}

export function byPriority(a: Chunk, b: Chunk): number {
  return priorityOf(a) - priorityOf(b);
}

/** `.init_array.101` has priority 101. Without a number, a section comes last. */
function priorityOf({ section }: Chunk): number {
  return Number(/\.(\d+)$/.exec(section.name)?.[1] ?? Number.MAX_SAFE_INTEGER);
}
