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

/** The host swaps in optimised code only between calls, so no batch is very long. */
const longestBatch = 4096;
/** A random order shuffles this many groups at a time, which bounds its memory. */
const shuffleSpan = 1 << 20;

export function* batchesOf(
  groups: number,
  schedule: Schedule,
): Generator<Batch> {
  if (schedule === "forward") {
    for (let first = 0; first < groups; first += longestBatch) {
      yield { first, count: Math.min(longestBatch, groups - first) };
    }
  } else if (schedule === "reverse") {
    for (let first = groups - 1; first >= 0; first--) yield { first, count: 1 };
  } else {
    const random = generator(Number(schedule.slice("random:".length)));
    for (let start = 0; start < groups; start += shuffleSpan) {
      for (const offset of shuffled(
        Math.min(shuffleSpan, groups - start),
        random,
      )) {
        yield { first: start + offset, count: 1 };
      }
    }
  }
}

/** Fisher and Yates, inside out. */
function shuffled(length: number, random: () => number): Uint32Array {
  const order = new Uint32Array(length);
  for (let at = 0; at < length; at++) {
    const other = Math.floor(random() * (at + 1));
    order[at] = order[other] as number;
    order[other] = at;
  }
  return order;
}

/** A counter through MurmurHash3's finaliser: numbers in [0, 1) that depend on the seed alone. */
function generator(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}
