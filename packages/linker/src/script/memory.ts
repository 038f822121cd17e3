/** The regions of a script's MEMORY, and which of them an output section goes to. */
import { hex } from "@linx/diagnostics";
import { ScriptError, type script } from "@linx/parser";
import type { OutputSection, Region } from "../output-sections.ts";

export interface Area {
  readonly name: string;
  readonly place: script.Place;
  readonly attributes: string;
  readonly origin: number;
  readonly length: number;
  /** Where the free part starts. */
  next: number;
}

/** Read-only, writable, executable, allocated, initialised and loaded. */
const attributesOf: Readonly<Record<Region, string>> = {
  constants: "rail",
  code: "rxail",
  data: "wail",
  zeros: "wa",
};

/** The section must have one of the attributes, and none of those after a `!`. */
export function accepts(
  { attributes }: Area,
  { region }: OutputSection,
): boolean {
  const found = attributes
    .split("!")
    .map((letters) =>
      [...letters].some((each) => attributesOf[region].includes(each)),
    );
  const isBarred = found.some((has, index) => has && index % 2 === 1);
  return !isBarred && found.includes(true);
}

export function checkFit(
  { name: region, origin, length }: Area,
  { name, address, size }: OutputSection,
  place: script.Place,
): void {
  const bounds = `region \`${region}\`, which is ${hex(origin)} to ${hex(origin + length)}`;
  if (address < origin) {
    const message = `\`${name}\` starts at ${hex(address)}, below ${bounds}`;
    throw new ScriptError("script", message, place);
  }

  const excess = address + size - (origin + length);
  if (excess > 0) {
    const message = `\`${name}\` ends ${excess} bytes beyond ${bounds}`;
    throw new ScriptError("script", message, place);
  }
}
