/** The regions of a script's MEMORY, and which of them an output section goes to. */
import { hex } from "@linx/diagnostics";
import type { script } from "@linx/parser";
import type { OutputSection, SectionKind } from "../sections/outputs.ts";

export interface MemoryRegion {
  readonly name: string;
  readonly place: script.Place;
  readonly attributes: string;
  readonly origin: number;
  readonly length: number;
  /** Where the free part starts. */
  next: number;
}

/** Read-only, writable, executable, allocated, initialised and loaded. */
const attributesOf: Readonly<Record<SectionKind, string>> = {
  constants: "rail",
  code: "rxail",
  data: "wail",
  zeros: "wa",
};

/** The section must have one of the attributes, and none of those after a `!`. */
export function accepts(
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
