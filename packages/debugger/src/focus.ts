/** Which blocks and accesses the interpreter must take, so that no breakpoint or watchpoint is missed. */
import type { Body } from "@linx/blocks";
import { blockKinds, nodesOf } from "@linx/isa";
import type { Focus, LoadedBlock } from "@linx/simulator";
import type { Watchpoint } from "./breakpoints.ts";

type Access = "load" | "store";

export function watches({ kind }: Watchpoint, access: Access): boolean {
  return kind === "access" || (kind === "read") === (access === "load");
}

export function rangeOf({ address, type, count }: Watchpoint): {
  start: number;
  end: number;
} {
  return { start: address, end: address + (count * type.bits) / 8 };
}

export function focusOn(
  addresses: readonly number[],
  watchpoints: readonly Watchpoint[],
): Focus {
  const rangesFor = (access: Access): Focus["accesses"][Access] =>
    watchpoints.filter((each) => watches(each, access)).map(rangeOf);
  const accesses = { load: rangesFor("load"), store: rangesFor("store") };

  const matters = ({ kind, address, end, body }: LoadedBlock): boolean =>
    kind === blockKinds.XB ||
    addresses.some(
      (at) => (at >= address && at < end) || body?.steps.has(at),
    ) ||
    (body !== undefined && mayReachMore(body, addresses, accesses));

  const known = new WeakMap<LoadedBlock, boolean>();
  const includes = (block: LoadedBlock): boolean => {
    const isIncluded = known.get(block) ?? matters(block);
    known.set(block, isIncluded);
    return isIncluded;
  };
  return { includes, accesses };
}

/** A body may access any address, and a computed jump may lead to any code. */
function mayReachMore(
  body: Body,
  addresses: readonly number[],
  { load, store }: Focus["accesses"],
): boolean {
  const hasPoints = addresses.length + load.length + store.length > 0;
  return [...body.steps.values()].some(({ effects, target }) =>
    nodesOf(effects).some((node) => {
      if (node.op === "branch") return target === undefined && hasPoints;
      if (node.op === "load") return node.space === "global" && load.length > 0;
      if (node.op === "store")
        return node.space === "global" && store.length > 0;
      return false;
    }),
  );
}
