/** A byte as a report names it: `table+0x10` in memory, `to+0x10` in a tile. */
import type { Image } from "@linx/blocks";
import { hex, symbolOffset } from "@linx/diagnostics";
import type { Space } from "@linx/isa";
import type { Launch } from "../../state/launch.ts";
import type { LocalPlace } from "../../state/local-space.ts";

export function byteName(
  image: Image,
  launch: Launch,
  space: Space,
  address: number,
): string {
  return space === "local"
    ? localName(launch.spaces.local.locate(BigInt(address), 1, "load"))
    : (image.nameOfByte(address) ?? fromInputs(launch, address));
}

export function localName({ formal, offset }: LocalPlace): string {
  return symbolOffset(formal, offset);
}

/** The heap and the stack have no symbols, so the nearest pointer that the block was given serves. */
function fromInputs({ inputs, spaces }: Launch, address: number): string {
  const values = inputs.map(Number);
  const base = Math.max(...values.filter((value) => value <= address));
  if (base < spaces.global.window.start) return hex(address);

  const name = symbolOffset(`ri${values.indexOf(base)}`, address - base);
  return `${hex(address)} (${name})`;
}
