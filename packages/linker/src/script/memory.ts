/** The regions of a script's MEMORY, and which of them an output section goes to. */
import { hex } from "@linx/diagnostics";
import { ScriptError, type script } from "@linx/parser";
import {
  chunksOf,
  type OutputSection,
  type SectionKind,
} from "../sections/outputs.ts";
import type { OutputStep } from "./steps.ts";

export interface MemoryRegion {
  readonly name: string;
  readonly place: script.Place;
  readonly attributes: string;
  readonly origin: number;
  readonly length: number;
  /** Where the free part starts. */
  next: number;
}

export interface Regions {
  /** In the order of their declarations. */
  regions(): MemoryRegion[];
  region(name: string, place: script.Place): MemoryRegion;
}

/** An orphan stays in its neighbour's region, unless that refuses it and another accepts it. */
export function regionOf(
  { section, statement, neighbour }: OutputStep,
  scope: Regions,
): MemoryRegion | undefined {
  const { region, loadRegion, address } = statement ?? neighbour ?? {};
  const word = region ?? (address ? undefined : loadRegion);
  const named = word && scope.region(word.text, word.place);
  if (statement && (named || address)) return named;

  const regions = scope.regions();
  const suitable = regions.find((each) => accepts(each, section));
  if (!statement) {
    if (!named) return address ? undefined : (suitable ?? regions[0]);
    const isRefused = named.attributes && !accepts(named, section);
    return isRefused ? (suitable ?? named) : named;
  }

  const isEmpty = chunksOf(section).every((chunk) => chunk.section.size === 0);
  if (suitable || regions.length === 0 || isEmpty) return suitable;

  const message = `no memory region accepts \`${section.name}\`; name one, as in \`> ${regions[0]?.name}\``;
  throw new ScriptError("script", message, statement.name.place);
}

/** Read-only, writable, executable, allocated, initialised and loaded. */
const attributesOf: Readonly<Record<SectionKind, string>> = {
  constants: "rail",
  code: "rxail",
  data: "wail",
  zeros: "wa",
};

/** The section must have one of the attributes, and none of those after a `!`. */
function accepts(
  { attributes }: MemoryRegion,
  { kind }: OutputSection,
): boolean {
  const found = attributes
    .split("!")
    .map((letters) =>
      [...letters].some((each) => attributesOf[kind].includes(each)),
    );
  const isBarred = found.some((has, index) => has && index % 2 === 1);
  return !isBarred && found.includes(true);
}

/** How a section that has been placed fails to lie within its region, if it does. */
export function misfitIn(
  { name: region, origin, length }: MemoryRegion,
  { name, address, size }: OutputSection,
): string | undefined {
  const bounds = `region \`${region}\`, which is ${hex(origin)} to ${hex(origin + length)}`;
  if (address < origin)
    return `\`${name}\` starts at ${hex(address)}, below ${bounds}`;

  const excess = address + size - (origin + length);
  return excess > 0
    ? `\`${name}\` ends ${excess} bytes beyond ${bounds}`
    : undefined;
}
