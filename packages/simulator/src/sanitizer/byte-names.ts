/** A byte as a report names it: `table+0x10` in memory, `to+0x10` in a tile. */
import type { Image } from "@linx/blocks";
import { hex, symbolOffset } from "@linx/diagnostics";
import type { Executable } from "@linx/elf";
import type { Space } from "@linx/isa";
import type { Launch } from "../launch.ts";
import type { LocalPlace } from "../local-space.ts";

export type ByteNamer = (
  launch: Launch,
  space: Space,
  address: number,
) => string;

export function byteNamer({ sections }: Executable, image: Image): ByteNamer {
  return (launch, space, address) => {
    if (space === "local") {
      const place = launch.spaces.local.locate(BigInt(address), 1, "load");
      return localName(place);
    }

    const section = sections.find(
      ({ flags, address: start, size }) =>
        flags.alloc && start <= address && address < start + size,
    );
    if (!section) return fromInputs(launch, address);

    const symbol = image.symbolBefore(address);
    const base = symbol && symbol.address >= section.address ? symbol : section;
    return symbolOffset(base.name, address - base.address);
  };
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
