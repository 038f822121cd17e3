import { codeFill } from "@linx/isa";
import { offsetOf, paddingTo } from "../sections/builder.ts";
import type { Assembly } from "../state/assembly.ts";
import type { Call } from "./call.ts";
import { requireBytes } from "./data.ts";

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
  const fill = call.optional(() => call.integer("a fill byte", -128, 255));
  if (fill) requireBytes(assembly, call.last);
  // To GNU as, a limit of zero is no limit.
  const limit = call.optional(() => call.integer("a limit", 0)) || undefined;

  const place = section.here();
  const sizeAt = paddingTo(alignment, limit);
  assembly.begin(
    fill === undefined ? undefined : "data",
    sizeAt(section.size),
    call.statement,
  );
  section.alignment = Math.max(section.alignment, alignment);
  section.addFragment(sizeAt, false);

  assembly.fixups.push(() => {
    const start = offsetOf(place);
    const gap = section.contents.subarray(start, start + sizeAt(start));
    if (fill !== undefined) gap.fill(fill);
    else if (section.header.flags.execute) fillWithNoOps(gap);
  });
}

/** From the end, which is aligned. An odd first byte stays zero. */
function fillWithNoOps(gap: Uint8Array): void {
  const view = new DataView(gap.buffer, gap.byteOffset, gap.length);
  let end = gap.length;
  for (; end >= 4; end -= 4) view.setUint32(end - 4, codeFill.word, true);
  if (end >= 2) view.setUint16(end - 2, codeFill.halfword, true);
}
