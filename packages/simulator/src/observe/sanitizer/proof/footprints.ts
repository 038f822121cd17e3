/** The bytes that an instruction reaches in a whole launch. */
import { groupBy } from "@linx/diagnostics";
import type { Space } from "@linx/isa";
import type { AccessKind, AddressRange } from "../../../state/memory.ts";
import { Linear, Variable } from "./linear.ts";
import type { Narrowing } from "./narrowing.ts";
import type { Premises } from "./premises.ts";
import { allLanes, includes } from "./state.ts";
import type { Access } from "./walk.ts";

export interface Footprint {
  readonly instruction: number;
  readonly op: AccessKind;
  readonly space: Space;
  readonly address: Linear;
  readonly size: number;
  readonly isAtomic: boolean;
  readonly isPerLane: boolean;
  /** What holds wherever the access is made. */
  readonly narrowings: readonly Narrowing[];
  /** Whether the launch is sure to reach all of these bytes, where others only may. */
  readonly isExact: boolean;
  /** Whether it loads only what its own iteration has stored. */
  readonly isReload: boolean;
}

export function footprintsOf(accesses: readonly Access[]): Footprint[] {
  const stored = new Map<string, Access>();
  const reloads = new Set<Access>();
  for (const access of accesses) {
    const { node, address, mask, isCertain } = access;
    if (node.space === "global") continue;

    const key = `${address.key}+${address.constant}`;
    const store = stored.get(key);
    if (node.op === "store") {
      if (isCertain) stored.set(key, access);
    } else if (
      store &&
      store.node.size >= node.size &&
      includes(store.mask, mask)
    ) {
      reloads.add(access);
    }
  }

  const bySite = groupBy(accesses, ({ node }) => node);
  return [...bySite.values()].flatMap((all) =>
    [...groupBy(all, ({ step }) => step)].flatMap(([step, own]) => {
      const { node, narrowings } = own[0] as Access;
      const { op, space, size } = node;
      const site = {
        instruction: step.instruction.address,
        op,
        space,
        size,
        isAtomic: step.accesses.length > 1,
        isPerLane: step.isPerLane,
        narrowings: narrowings.filter((each) =>
          own.every((access) => access.narrowings.includes(each)),
        ),
        isReload: own.every((access) => reloads.has(access)),
      };
      const isAlwaysMade = own.every(
        ({ isCertain, mask }) => isCertain && mask === allLanes,
      );
      return rolled(own.map(({ address }) => address)).map((address) => ({
        ...site,
        address,
        isExact:
          isAlwaysMade && address.variables.every(([{ isDense }]) => isDense),
      }));
    }),
  );
}

/** Rolls unrolled loops up again, the innermost first: `x`, `x + 8` and `x + 16` become `x + 8 × k`. */
function rolled(addresses: readonly Linear[]): readonly Linear[] {
  const counters: Variable[] = [];
  const result: Linear[] = [];
  for (let at = 0; at < addresses.length; ) {
    const first = addresses[at] as Linear;
    const stride = distanceOf(first, addresses[at + 1]);
    let last = 0;
    while (
      stride !== undefined &&
      distanceOf(addresses[at + last] as Linear, addresses[at + last + 1]) ===
        stride
    )
      last++;

    counters[last] ??= new Variable(Linear.of(last), { isDense: true });
    result.push(
      stride ? first.plus(counters[last] as Variable, stride) : first,
    );
    at += last + 1;
  }
  return result.length < addresses.length ? rolled(result) : addresses;
}

function distanceOf(from: Linear, to: Linear | undefined): bigint | undefined {
  const isParallel = to && (to.terms === from.terms || to.key === from.key);
  return isParallel ? to.constant - from.constant : undefined;
}

/** From its first byte to its last, in the launch at hand. */
export function hullOf({ address, size }: Footprint): AddressRange {
  return {
    start: Number(address.lowest.value),
    end: Number(address.highest.value) + size,
  };
}

/** The most places that `runsOf` goes through for one variable. */
const maxRuns = 1 << 18;

/** Its bytes, as runs of adjacent ones. That they keep their lengths and distances becomes a premise. */
export function runsOf(
  footprint: Footprint,
  premises: Premises,
): AddressRange[] | undefined {
  const axes = footprint.address.variablesByStride.map(
    ([{ last }, coefficient]) => ({
      stride: Math.abs(Number(coefficient)),
      last: Number(premises.pin(last)),
    }),
  );

  let length = footprint.size;
  let starts = [hullOf(footprint).start];
  for (const { stride, last } of axes) {
    if (stride <= length) {
      length += stride * last;
      continue;
    }
    if (starts.length * last > maxRuns) return undefined;

    const next = new Set<number>();
    for (const start of starts)
      for (let at = 0; at <= last; at++) next.add(start + at * stride);
    starts = [...next];
  }
  return starts.map((start) => ({ start, end: start + length }));
}
