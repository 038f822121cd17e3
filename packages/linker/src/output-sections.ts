/** Sorts the input sections into output sections, and puts those in order. */
import type { Section, SectionType } from "@linx/elf";
import type { Chunk } from "./input.ts";

/** In the order of their addresses. The last two share a segment. */
const regions = ["constants", "code", "data", "zeros"] as const;
export type Region = (typeof regions)[number];

export interface OutputSection {
  readonly name: string;
  readonly region: Region;
  readonly type: SectionType;
  readonly chunks: Chunk[];
  /** These three are known once addresses are assigned. */
  address: number;
  size: number;
  alignment: number;
}

/** In order. Each also takes `NAME.*`, provided that the flags agree. */
// biome-ignore format: a table
const standardSections = {
  ".rodata":        ["constants", "progbits"],
  ".text":          ["code",      "progbits"],
  ".text.body":     ["code",      "progbits"],
  ".data.rel.ro":   ["data",      "progbits"],
  ".preinit_array": ["data",      "preinit_array"],
  ".init_array":    ["data",      "init_array"],
  ".fini_array":    ["data",      "fini_array"],
  ".got":           ["data",      "progbits"],
  ".data":          ["data",      "progbits"],
  ".bss":           ["zeros",     "nobits"],
} as const satisfies Record<string, [Region, SectionType]>;

export type StandardName = keyof typeof standardSections;

export interface Outputs {
  /** In order, the empty ones included. */
  readonly all: readonly OutputSection[];
  readonly standard: Readonly<Record<StandardName, OutputSection>>;
}

export function gatherSections(chunks: readonly Chunk[]): Outputs {
  const standard = Object.entries(standardSections).map(
    ([name, [region, type]]) => newOutput(name, region, type),
  );
  const others = new Map<string, OutputSection>();

  for (const chunk of chunks) {
    const { section } = chunk;
    // The longest name wins: `.text.body.f` also matches `.text`.
    const [match] = standard
      .filter((output) => takes(output, section))
      .sort((a, b) => b.name.length - a.name.length);
    (match ?? ownOutput(section, others)).chunks.push(chunk);
  }

  for (const output of standard.filter(isFunctionArray)) {
    output.chunks.sort((a, b) => priorityOf(a) - priorityOf(b));
  }

  return {
    all: [...standard, ...others.values()].sort(
      (a, b) => regions.indexOf(a.region) - regions.indexOf(b.region),
    ),
    standard: Object.fromEntries(
      standard.map((output) => [output.name, output]),
    ) as Outputs["standard"],
  };
}

function takes(output: OutputSection, section: Section): boolean {
  const { name } = output;
  const isNamed = section.name === name || section.name.startsWith(`${name}.`);

  // Start-up code must find every constructor, whatever flags it came with.
  return isFunctionArray(output)
    ? isNamed || section.type === output.type
    : isNamed && regionOf(section) === output.region;
}

function ownOutput(
  section: Section,
  others: Map<string, OutputSection>,
): OutputSection {
  const region = regionOf(section);
  const type = region === "zeros" ? "nobits" : "progbits";
  const key = `${region} ${section.name}`;

  const output = others.get(key) ?? newOutput(section.name, region, type);
  others.set(key, output);
  return output;
}

function newOutput(
  name: string,
  region: Region,
  type: SectionType,
): OutputSection {
  return { name, region, type, chunks: [], address: 0, size: 0, alignment: 1 };
}

function regionOf({ flags, type }: Section): Region {
  if (flags.execute) return "code";
  if (!flags.write) return "constants";
  return type === "nobits" ? "zeros" : "data";
}

function isFunctionArray({ type }: OutputSection): boolean {
  return type.endsWith("_array");
}

/** `.init_array.101` has priority 101. Without a number, a section comes last. */
function priorityOf({ section }: Chunk): number {
  return Number(/\.(\d+)$/.exec(section.name)?.[1] ?? Number.MAX_SAFE_INTEGER);
}
