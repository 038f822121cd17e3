import { Padding } from "../sections/padding.ts";
import type { Assembly } from "../state/assembly.ts";
import type { Call } from "./call.ts";
import { fillByte } from "./data.ts";

const maxPower = 24;

export function alignToPower(call: Call, assembly: Assembly): void {
  align(call, assembly, 2 ** call.integer("a power of two", 0, maxPower));
}

export function alignToBytes(call: Call, assembly: Assembly): void {
  align(call, assembly, byteAlignment(call));
}

export function byteAlignment(call: Call): number {
  const alignment = call.integer("an alignment", 0, 2 ** maxPower);
  if (alignment & (alignment - 1)) {
    throw call.refusal(
      `an alignment must be a power of two, not ${alignment}`,
      "range",
    );
  }
  return Math.max(alignment, 1);
}

function align(call: Call, assembly: Assembly, alignment: number): void {
  const { section } = assembly;
  const fill = fillByte(call, assembly);
  // To GNU as, a limit of zero is no limit.
  const limit = call.optional(() => call.integer("a limit", 0)) || undefined;

  const padding = new Padding(section.here(), alignment, fill, limit);
  const content = fill === undefined ? undefined : "data";
  assembly.begin(content, padding.sizeAt(section.size), call.statement);

  section.alignment = Math.max(section.alignment, alignment);
  section.addStretch(padding, false);
  assembly.paddings.push(padding);
}
