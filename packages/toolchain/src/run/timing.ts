/** Sets the timing model to watch a session. */
import { getOrInsert, hex } from "@linx/diagnostics";
import type { Session } from "@linx/simulator";
import { type CodePlace, defaultMachine, Timing } from "@linx/timing";
import type { LocatedImage } from "../build/located-image.ts";
import type { RunOptions } from "../options.ts";

/** Undefined unless the options ask for an estimate. */
export function watchTiming(
  session: Session,
  code: LocatedImage,
  { machine, onTimeline, cycles = Boolean(machine ?? onTimeline) }: RunOptions,
): Timing | undefined {
  if (!cycles) return undefined;

  const places = new Map<number, CodePlace>();
  const placeOf = (address: number): CodePlace => ({
    address: hex(address),
    symbol: code.image.nameOf(address) ?? hex(address),
    ...code.sourceOf(address),
  });
  const timing = new Timing(session.machine, {
    machine: { ...defaultMachine, ...machine },
    locate: (address) => getOrInsert(places, address, placeOf),
    onBar: onTimeline,
  });
  session.watch(timing);
  return timing;
}
