/** Sorts the input sections into output sections, and puts those in order. */
import { getOrInsert } from "@linx/diagnostics";
import type { Section, SectionType } from "@linx/elf";
import { type Chunk, commonName, isKept } from "../input/input.ts";

/** In the order of their addresses. The last two share a segment. */
const kinds = ["constants", "code", "data", "zeros"] as const;
export type SectionKind = (typeof kinds)[number];

export interface OutputSection {
  readonly name: string;
  readonly kind: SectionKind;
  readonly type: SectionType;
  /** Whether a script has put writable data among its code. */
  readonly holdsVariables?: boolean;
  /**
   * The input sections, in runs that a script's assignments divide. Merging and ICF stay within
   * a run, so that `start = .; *(.rodata) end = .;` still encloses what it names.
   */
  runs: Chunk[][];
  /** These three are known once addresses are assigned. */
  address: number;
  size: number;
  alignment: number;
  /** Where a script has its bytes stored. */
  loadAddress?: number;
}

/** In order. Each also takes `NAME.*`, provided that the flags agree. */
// biome-ignore format: a table
export const standardSections = new Map<string, [SectionKind, SectionType]>([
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

/** For the default layout. The result has every standard section, even an empty one. */
export function gatherSections(chunks: readonly Chunk[]): OutputSection[] {
  const outputs = new Map<string, OutputSection>();
  addStandardSections(outputs);
  gather(chunks, outputName, outputs);
  return [...outputs.values()].sort(
    (a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind),
  );
}

/** For a script's orphans, which keep their names and their order. What the linker adds comes last, so that it moves none. */
export function gatherByName(chunks: readonly Chunk[]): OutputSection[] {
  const outputs = new Map<string, OutputSection>();
  const ordered = chunks.toSorted((a, b) => Number(!a.file) - Number(!b.file));
  gather(ordered, ({ name }) => name, outputs);
  addStandardSections(outputs);
  return [...outputs.values()];
}

function gather(
  chunks: readonly Chunk[],
  nameOf: (section: Section, kind: SectionKind) => string,
  outputs: Map<string, OutputSection>,
): void {
  for (const chunk of chunks) {
    const { section } = chunk;
    const array = listedIn(chunk);
    const kind = array ? "data" : kindOf(section);
    const isCommon = section.name === commonName && kind === "zeros";
    const name = isCommon
      ? ".bss"
      : array
        ? `.${array}`
        : nameOf(section, kind);
    const type = array ?? typeFor(kind, section.type === "note");
    obtain(outputs, name, kind, type).push(chunk);
  }

  for (const array of functionArrays)
    outputs.get(`data .${array}`)?.runs[0]?.sort(byPriority);
}

function addStandardSections(outputs: Map<string, OutputSection>): void {
  for (const [name, [kind, type]] of standardSections)
    obtain(outputs, name, kind, type);
}

function obtain(
  outputs: Map<string, OutputSection>,
  name: string,
  kind: SectionKind,
  type: SectionType,
): Chunk[] {
  const make = (): OutputSection => newOutput(name, kind, type, [[]]);
  return getOrInsert(outputs, `${kind} ${name}`, make).runs[0] ?? [];
}

export function typeFor(kind: SectionKind, isNote: boolean): SectionType {
  if (kind === "zeros") return "nobits";
  return isNote ? "note" : "progbits";
}

/** The longest standard name wins: `.text.body.f` also matches `.text`. */
function outputName({ name }: Section, kind: SectionKind): string {
  if (standardSections.get(name)?.[0] === kind) return name;

  let longest = "";
  for (const [stem, [home]] of standardSections) {
    if (home === kind && stem.length > longest.length && hasStem(name, stem))
      longest = stem;
  }
  return longest || name;
}

export function hasStem(name: string, stem: string): boolean {
  return name.startsWith(stem) && (name[stem.length] ?? ".") === ".";
}

export function newOutput(
  name: string,
  kind: SectionKind,
  type: SectionType,
  runs: Chunk[][],
): OutputSection {
  return { name, kind, type, runs, address: 0, size: 0, alignment: 1 };
}

export function kindOf({ flags, type }: Section): SectionKind {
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

/**
 * The array that takes in a list of the older sort, `.ctors` or `.dtors`. As in GNU ld, those of
 * `crtbegin.o` and `crtend.o` stay out, as they only mark the ends of the list.
 */
export function arrayOfOldList({
  section,
  file,
}: Chunk): FunctionArray | undefined {
  const [, letter] = /^\.([cd])tors(?:\.|$)/.exec(section.name) ?? [];
  if (!letter || /crt(?:begin|end).?\.o\)?$/.test(file?.input.name ?? ""))
    return undefined;
  return letter === "c" ? "init_array" : "fini_array";
}

/** The array of a list of either sort. */
export function listedIn(chunk: Chunk): FunctionArray | undefined {
  return arrayOf(chunk.section) ?? arrayOfOldList(chunk);
}

/** Equal numbers go by name, and sections with no number keep their order. */
export function byPriority(a: Chunk, b: Chunk): number {
  const priority = priorityOf(a);
  return priority - priorityOf(b) || (priority === last ? 0 : byName(a, b));
}

export function byName({ section: a }: Chunk, { section: b }: Chunk): number {
  return compareText(a.name, b.name);
}

export function compareText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

const last = Number.MAX_SAFE_INTEGER;

/** `.init_array.101` has priority 101, and so has `.ctors.65434`. Without a number, a section comes last. */
function priorityOf(chunk: Chunk): number {
  const [, digits] = /\.(\d+)$/.exec(chunk.section.name) ?? [];
  if (!digits) return last;
  return arrayOfOldList(chunk) ? 65535 - Number(digits) : Number(digits);
}
