/**
 * One unit of the machine, and the jobs that wait for it or run on it.
 *
 * Most units run one job at a time. The vector unit has a slot for each group that it can hold, so
 * small jobs run side by side. They then share its throughput (processor sharing): two jobs of 100
 * cycles that start together both end after 200.
 */

/** The units that take jobs. Scalar blocks cost only their decoding. */
export const units = ["vector", "cube", "acccvt", "load", "store"] as const;
export type Unit = (typeof units)[number];

export function byUnit<Value>(
  make: (unit: Unit) => Value,
): Record<Unit, Value> {
  const entries = units.map((unit) => [unit, make(unit)]);
  return Object.fromEntries(entries);
}

/** What keeps a unit idle: the unit of a producer, the front end, or having no more to do. */
export type Wait = Unit | "scalar" | "window" | "queue" | "start" | "end";

/** A committed tile block or separated block. */
export interface Job {
  /** Its place among all committed blocks, scalar ones included. */
  readonly number: number;
  readonly unit: Unit;
  readonly slots: number;
  /** How long it holds the unit if it runs alone, and how much later its result comes. */
  readonly cycles: number;
  readonly latency: number;
  /** The numbers of the jobs whose results it needs. */
  readonly producers: readonly number[];
  /** Whether the front end waits for it, as for the registers that a reduction writes. */
  readonly isAwaited: boolean;
}

/** A job on its way through a schedule. */
export interface Entry<Scheduled extends Job> {
  readonly job: Scheduled;
  /** How many of its producers have not ended. */
  pending: number;
  consumers: Entry<Job>[];
  /** When it can start, as far as is known, and what decides that. */
  ready: number;
  waitedFor: Wait;
  /** How long the unit was idle before it. */
  idle: number;
  /** What is left of its cycles. */
  remaining: number;
  /** Infinity until they have happened. */
  start: number;
  end: number;
}

/** The start or the end of a job. */
interface UnitEvent<Scheduled extends Job> {
  readonly time: number;
  readonly entry?: Entry<Scheduled>;
}

export class UnitState<Scheduled extends Job> {
  readonly #slots: number;
  /** Oldest first. */
  readonly #waiting: Entry<Scheduled>[] = [];
  readonly #running: Entry<Scheduled>[] = [];
  #usedSlots = 0;
  /** The time of the last event. */
  #clock = 0;
  #next: UnitEvent<Scheduled> | undefined;

  constructor(slots: number) {
    this.#slots = slots;
  }

  enqueue(job: Scheduled, ready: number, waitedFor: Wait): Entry<Scheduled> {
    // biome-ignore format: a line per subject
    const entry = {
      job, pending: 0, consumers: [], ready, waitedFor,
      idle: 0, remaining: job.cycles, start: Infinity, end: Infinity,
    };
    this.#waiting.push(entry);
    this.reconsider();
    return entry;
  }

  /** Takes on the state of another unit, with the copies of its entries. */
  copyFrom(
    other: UnitState<Job>,
    copyOf: (entry: Entry<Job>) => Entry<Scheduled>,
  ): void {
    this.#waiting.push(...other.#waiting.map(copyOf));
    this.#running.push(...other.#running.map(copyOf));
    this.#usedSlots = other.#usedSlots;
    this.#clock = other.#clock;
  }

  /** Called when a waiting job has changed. */
  reconsider(): void {
    this.#next = undefined;
  }

  /** Its time is Infinity if the unit can do nothing by itself. */
  get next(): UnitEvent<Scheduled> {
    this.#next ??= this.#findNext();
    return this.#next;
  }

  /** Of events at one time, ends come first, since one may make an older job ready. */
  goesBefore(other: UnitState<Scheduled>): boolean {
    const { time, entry } = this.next;
    if (time !== other.next.time) return time < other.next.time;
    return entry !== undefined && entry.start !== Infinity;
  }

  /** Carries out the next event, and returns the job that it has started or ended. */
  step(): Entry<Scheduled> {
    const { time, entry } = this.next as Required<UnitEvent<Scheduled>>;
    const elapsed = time - this.#clock;
    for (const each of this.#running)
      each.remaining -= (elapsed * each.job.slots) / this.#usedSlots;

    if (entry.start === Infinity) {
      if (this.#usedSlots === 0) entry.idle = elapsed;
      entry.start = time;
      this.#waiting.splice(this.#waiting.indexOf(entry), 1);
      this.#running.push(entry);
      this.#usedSlots += entry.job.slots;
    } else {
      entry.end = time;
      this.#running.splice(this.#running.indexOf(entry), 1);
      this.#usedSlots -= entry.job.slots;
    }
    this.#clock = time;
    this.reconsider();
    return entry;
  }

  /** Of events at one time, ends come first, and then the oldest job. */
  #findNext(): UnitEvent<Scheduled> {
    let next: Entry<Scheduled> | undefined;
    let time = Infinity;
    for (const entry of this.#running) {
      const slowdown = this.#usedSlots / entry.job.slots;
      const end = this.#clock + Math.max(entry.remaining, 0) * slowdown;
      if (end < time) [next, time] = [entry, end];
    }

    const free = this.#slots - this.#usedSlots;
    for (const entry of this.#waiting) {
      if (free === 0 || time === this.#clock) break;
      const start = Math.max(entry.ready, this.#clock);
      if (entry.pending === 0 && entry.job.slots <= free && start < time)
        [next, time] = [entry, start];
    }
    return { time, entry: next };
  }
}
