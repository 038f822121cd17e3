/**
 * How the iterations of a separated block are cut into groups, and the order in which those run.
 * With 64 lanes, bounds of 100 × 2 give groups of 64, 36, 64 and 36 iterations. Flat grouping
 * ignores the rows, and gives 64, 64, 64 and 8.
 */

/** lc0, lc1 and lc2, or their bounds. */
export type Iteration = readonly [number, number, number];

export class Grid {
  readonly bounds: Iteration;
  readonly lanes: number;
  readonly isFlat: boolean;
  /** Whether a group may span two rows. If none does, flat grouping is the same as grouping by row. */
  readonly spansRows: boolean;
  readonly groups: number;
  /** If groups span rows, all iterations count as one row. */
  readonly rowLength: number;
  readonly #groupsPerRow: number;

  constructor(bounds: Iteration, lanes: number, isFlat: boolean) {
    const total = bounds[0] * bounds[1] * bounds[2];
    this.bounds = bounds;
    this.lanes = lanes;
    this.isFlat = isFlat;
    this.spansRows = isFlat && total > bounds[0] && bounds[0] % lanes !== 0;
    this.rowLength = this.spansRows ? total : bounds[0];
    this.#groupsPerRow = Math.ceil(this.rowLength / lanes);
    this.groups =
      total === 0 ? 0 : this.#groupsPerRow * (total / this.rowLength);
  }

  /** The number of a group's first iteration. */
  firstOf(group: number): number {
    const row = Math.floor(group / this.#groupsPerRow);
    return row * this.rowLength + (group % this.#groupsPerRow) * this.lanes;
  }

  /** How many of a group's lanes have an iteration. */
  sizeOf(group: number): number {
    const before = (group % this.#groupsPerRow) * this.lanes;
    return Math.min(this.lanes, this.rowLength - before);
  }

  iterationOf(group: number, lane: number): Iteration {
    const [columns, rows] = this.bounds;
    const number = this.firstOf(group) + lane;
    const row = Math.floor(number / columns);
    return [number % columns, row % rows, Math.floor(row / rows)];
  }

  /** `group 1, lane 3 (lc0 = 67, lc1 = 0, lc2 = 0)`. */
  describe(group: number, lane: number): string {
    const counters = this.iterationOf(group, lane).map(
      (value, at) => `lc${at} = ${value}`,
    );
    return `group ${group}, lane ${lane} (${counters.join(", ")})`;
  }
}

/** The order in which the groups of a parallel block run. */
export type Schedule = "forward" | "reverse" | `random:${number}`;

export function isSchedule(text: string): text is Schedule {
  return /^(forward|reverse|random:\d{1,9})$/.test(text);
}

/** Groups to run in ascending order. */
export interface Batch {
  readonly first: number;
  readonly count: number;
}

/** A random order shuffles this many groups at a time, which bounds its memory. */
const shuffleSpan = 1 << 20;

export function batchesOf(groups: number, schedule: Schedule): Iterable<Batch> {
  return schedule === "forward"
    ? [{ first: 0, count: groups }]
    : singleGroups(groups, schedule);
}

function* singleGroups(
  groups: number,
  schedule: Exclude<Schedule, "forward">,
): Generator<Batch> {
  if (schedule === "reverse") {
    for (let first = groups - 1; first >= 0; first--) yield { first, count: 1 };
  } else {
    const random = generator(Number(schedule.slice("random:".length)));
    for (let start = 0; start < groups; start += shuffleSpan) {
      const length = Math.min(shuffleSpan, groups - start);
      for (const offset of shuffled(length, random))
        yield { first: start + offset, count: 1 };
    }
  }
}

/** The inside-out Fisher-Yates shuffle. */
function shuffled(length: number, random: () => number): Uint32Array {
  const order = new Uint32Array(length);
  for (let at = 0; at < length; at++) {
    const other = Math.floor(random() * (at + 1));
    order[at] = order[other] as number;
    order[other] = at;
  }
  return order;
}

/** Seeded random numbers in [0, 1): a counter put through MurmurHash3's finaliser. */
function generator(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}
