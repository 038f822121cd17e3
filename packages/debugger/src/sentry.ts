/**
 * Holds a stretch of a run against the breakpoints and watchpoints. An access is only
 * noted when it is made. It is judged at the next moment, when all its lanes or rows
 * are done and a trap has undone what it will.
 */
import { type Focus, type Memory, readBits } from "@linx/simulator";
import type { Breakpoint, Point, Watchpoint } from "./breakpoints.ts";
import { focusOn, heeds, rangeOf } from "./focus.ts";
import type { Moment, Time } from "./moment.ts";

export interface BreakHit {
  readonly point: Breakpoint;
  /** The first for which its condition holds, in a body. */
  readonly lane?: number;
}

export interface WatchHit {
  readonly point: Watchpoint;
  /** The instruction that made the access, or the header of a tile block or template. */
  readonly by: Time & { readonly address: number; readonly group?: number };
  readonly access: "load" | "store";
  /** How many elements count. What follows is of the first. */
  readonly count: number;
  readonly index: number;
  readonly lane?: number;
  readonly before: bigint;
  readonly after: bigint;
}

export type Hit = BreakHit | WatchHit;

interface Touch {
  readonly before: bigint;
  access: "load" | "store";
  lane?: number;
}

export class Sentry {
  readonly #memory: Memory;
  readonly #breakpoints: readonly Breakpoint[];
  /** By element, what has been done to each since the last moment. */
  readonly #touches: ReadonlyMap<Watchpoint, Map<number, Touch>>;
  #by: Moment | undefined;

  constructor(points: readonly Point[], memory: Memory) {
    const enabled = points.filter(({ isEnabled }) => isEnabled);
    this.#memory = memory;
    this.#breakpoints = enabled.filter((point) => point.kind === "break");
    this.#touches = new Map(
      enabled
        .filter((point) => point.kind !== "break")
        .map((point) => [point, new Map()]),
    );
  }

  focusWith(landmarks: readonly number[]): Focus {
    const addresses = this.#breakpoints.flatMap((each) => each.addresses);
    return focusOn([...addresses, ...landmarks], [...this.#touches.keys()]);
  }

  /** Returns whether it is watched. */
  readonly access = (
    access: "load" | "store",
    address: number,
    size: number,
    by: Moment,
  ): boolean => {
    for (const [point, touches] of this.#touches) {
      if (!heeds(point, access)) continue;

      const [first, end] = elementsOf(point, address, size);
      for (let index = first; index < end; index++) {
        const before = touches.get(index)?.before ?? this.#read(point, index);
        touches.set(index, { before, access });
        this.#by = by;
      }
    }
    return this.#by !== undefined;
  };

  readonly laneAccess = (address: number, size: number, lane: number): void => {
    for (const [point, touches] of this.#touches) {
      const [first, end] = elementsOf(point, address, size);
      for (let index = first; index < end; index++) {
        const touch = touches.get(index);
        if (touch) touch.lane = lane;
      }
    }
  };

  breakHits({ address, group }: Moment): BreakHit[] {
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

  /** Of the accesses since the last call. */
  watchHits(): WatchHit[] {
    const moment = this.#by;
    if (!moment) return [];
    this.#by = undefined;

    const { blocks, tick, address, group } = moment;
    const by = { blocks, tick, address, group: group?.number };
    return [...this.#touches].flatMap(([point, touches]) => {
      const counted = [...touches]
        .map(([index, touch]) => ({
          ...touch,
          index,
          after: this.#read(point, index),
        }))
        .filter(
          ({ before, after }) => point.kind !== "change" || before !== after,
        )
        .sort((a, b) => a.index - b.index);
      touches.clear();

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

/** Those that share a byte with the access. */
function elementsOf(
  point: Watchpoint,
  address: number,
  size: number,
): [first: number, end: number] {
  const { start } = rangeOf(point);
  const bytes = point.type.bits / 8;
  return [
    Math.max(0, Math.floor((address - start) / bytes)),
    Math.min(point.count, Math.ceil((address + size - start) / bytes)),
  ];
}
