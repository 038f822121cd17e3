/**
 * Matches a run against the breakpoints and watchpoints. An access is only recorded when it is
 * made. It is matched at the next position, when all its lanes or rows are done, and a trap has
 * rolled back what it will.
 */
import type { Body } from "@linx/blocks";
import { blockKinds, memoize, nodesOf } from "@linx/isa";
import {
  type Focus,
  type LoadedBlock,
  type Memory,
  readBits,
} from "@linx/simulator";
import type { Breakpoint, Point, Watchpoint } from "./breakpoints.ts";
import { type Position, type Time, timeOf } from "./time.ts";

type Access = "load" | "store";

export interface BreakHit {
  readonly point: Breakpoint;
  /** In a body, the first lane for which its condition holds. */
  readonly lane?: number;
}

export interface WatchHit {
  readonly point: Watchpoint;
  /** The instruction that made the access, or the header of a tile block or template. */
  readonly by: Time & { readonly address: number; readonly group?: number };
  readonly access: Access;
  /** How many elements match. The fields that follow are those of the first. */
  readonly count: number;
  readonly index: number;
  readonly lane?: number;
  readonly before: bigint;
  readonly after: bigint;
}

export type Hit = BreakHit | WatchHit;

interface ElementAccess {
  readonly before: bigint;
  access: Access;
  lane?: number;
}

export class BreakpointMatcher {
  readonly #memory: Memory;
  readonly #breakpoints: readonly Breakpoint[];
  /** For each watchpoint, the elements that have been accessed since the last position, by their index. */
  readonly #accessed: ReadonlyMap<Watchpoint, Map<number, ElementAccess>>;
  #by: Position | undefined;

  constructor(points: readonly Point[], memory: Memory) {
    const enabled = points.filter(({ isEnabled }) => isEnabled);
    this.#memory = memory;
    this.#breakpoints = enabled.filter((point) => point.kind === "break");
    this.#accessed = new Map(
      enabled
        .filter((point) => point.kind !== "break")
        .map((point) => [point, new Map()]),
    );
  }

  focusWith(goalAddresses: readonly number[]): Focus {
    const addresses = this.#breakpoints.flatMap((each) => each.addresses);
    const watchpoints = [...this.#accessed.keys()];
    return focusOn([...addresses, ...goalAddresses], watchpoints);
  }

  /** Records an access. Returns whether any watched access now waits to be matched. */
  readonly access = (
    access: Access,
    address: number,
    size: number,
    by: Position,
  ): boolean => {
    for (const [point, accessed] of this.#accessed) {
      if (!watches(point, access)) continue;

      const [first, end] = elementsOf(point, address, size);
      for (let index = first; index < end; index++) {
        const before = accessed.get(index)?.before ?? this.#read(point, index);
        accessed.set(index, { before, access });
        this.#by = by;
      }
    }
    return this.#by !== undefined;
  };

  readonly laneAccess = (address: number, size: number, lane: number): void => {
    for (const [point, accessed] of this.#accessed) {
      const [first, end] = elementsOf(point, address, size);
      for (let index = first; index < end; index++) {
        const element = accessed.get(index);
        if (element) element.lane = lane;
      }
    }
  };

  breakHits({ address, group }: Position): BreakHit[] {
    const here = this.#breakpoints.filter((each) =>
      each.addresses.includes(address),
    );
    return here.flatMap((point): BreakHit[] => {
      const { condition } = point;
      if (!condition) return [{ point }];
      if (!group) return condition(0) ? [{ point }] : [];

      const lanes = Array.from({ length: group.size }, (_, at) => at);
      const active = lanes.filter((lane) => group.isActive(lane));
      const lane = (active.length > 0 ? active : [0]).find((at) =>
        condition(at),
      );
      return lane === undefined ? [] : [{ point, lane }];
    });
  }

  /** The hits among the accesses since the last call. */
  watchHits(): WatchHit[] {
    const position = this.#by;
    if (!position) return [];
    this.#by = undefined;

    const { address, group } = position;
    const by = { ...timeOf(position), address, group: group?.number };
    return [...this.#accessed].flatMap(([point, accessed]) => {
      const counted = [...accessed]
        .map(([index, element]) => ({
          ...element,
          index,
          after: this.#read(point, index),
        }))
        .filter(
          ({ before, after }) => point.kind !== "change" || before !== after,
        )
        .sort((a, b) => a.index - b.index);
      accessed.clear();

      const first = counted.find(
        ({ lane = 0 }) => point.condition?.(lane) ?? true,
      );
      return first ? [{ point, by, count: counted.length, ...first }] : [];
    });
  }

  #read({ address, type }: Watchpoint, index: number): bigint {
    const { view, bias } = this.#memory;
    const size = type.bits / 8;
    return readBits(view, address + bias + index * size, size);
  }
}

/** The indexes of the watched elements that share a byte with the access. */
function elementsOf(
  point: Watchpoint,
  address: number,
  size: number,
): [first: number, end: number] {
  const start = point.address;
  const bytes = point.type.bits / 8;
  return [
    Math.max(0, Math.floor((address - start) / bytes)),
    Math.min(point.count, Math.ceil((address + size - start) / bytes)),
  ];
}

function watches({ kind }: Watchpoint, access: Access): boolean {
  return kind === "access" || (kind === "read") === (access === "load");
}

/** Which blocks and accesses the interpreter must take, so that no breakpoint or watchpoint is missed. */
function focusOn(
  addresses: readonly number[],
  watchpoints: readonly Watchpoint[],
): Focus {
  const rangesFor = (access: Access): Focus["accesses"][Access] =>
    watchpoints
      .filter((each) => watches(each, access))
      .map(({ address: start, type, count }) => ({
        start,
        end: start + (count * type.bits) / 8,
      }));
  const accesses = { load: rangesFor("load"), store: rangesFor("store") };

  const includes = memoize(
    ({ kind, address, end, body }: LoadedBlock): boolean =>
      kind === blockKinds.XB ||
      addresses.some(
        (at) => (at >= address && at < end) || body?.steps.has(at),
      ) ||
      (body !== undefined && mayReachMore(body, addresses, accesses)),
  );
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
