/**
 * A discrete-event simulation of the block window, the issue queues and the units.
 *
 * The front end decodes blocks in order, and puts each job in the window and in its unit's queue.
 * It stalls while either is full. A unit starts the oldest job whose producers are done, and is
 * held for the job's `cycles`. The result comes `latency` later. Jobs retire in order.
 *
 * Events are worked out only when the front end stalls, and at the end. No later job can arrive
 * before such an event, so none is decided too early. Only the window is kept in memory.
 */
import type { Machine } from "./machine.ts";
import {
  byUnit,
  type Entry,
  type Job,
  type Unit,
  UnitState,
  units,
  type Wait,
} from "./unit.ts";

// biome-ignore format: a line
const queueOf = { vector: "vector", cube: "cube", acccvt: "cube", load: "tma", store: "tma" } as const;

interface ScheduleOptions<Scheduled extends Job> {
  /** Takes each job as it leaves its unit. */
  readonly onEnd?: (entry: Readonly<Entry<Scheduled>>) => void;
  /** Asks what the run would take if no computation waited for another. */
  readonly ignoresChains?: boolean;
}

/** Whether a wait is for one computation by another, other than for ACC. */
export function isChain(producer: Wait, consumer: Unit): boolean {
  return (
    (producer === "vector" || producer === "acccvt") &&
    (consumer === "vector" || consumer === "cube")
  );
}

export class Schedule<Scheduled extends Job = Job> {
  /** The cycles for which the front end has stalled, by their cause. */
  readonly stalls: Partial<Record<Wait, number>> = {};

  readonly #machine: Machine;
  readonly #options: ScheduleOptions<Scheduled>;
  /** By number, oldest first. */
  readonly #window = new Map<number, Entry<Scheduled>>();
  readonly #units: Record<Unit, UnitState<Scheduled>>;
  readonly #queued = { vector: 0, cube: 0, tma: 0 };

  /** The front end: its clock, how many blocks it has decoded, and its last stall. */
  #now = 0;
  #decoded = 0;
  #stall = { cause: "start" as Wait, from: 0, until: 0 };

  constructor(machine: Machine, options: ScheduleOptions<Scheduled> = {}) {
    this.#machine = machine;
    this.#options = options;
    this.#units = byUnit(
      (unit) =>
        new UnitState(unit === "vector" ? machine.vectorParallelGroups : 1),
    );
    this.#stallUntil(machine.startCycles, "start");
  }

  /** A schedule that goes on from here by itself, and reports nothing. */
  fork(): Schedule {
    const fork = new Schedule(this.#machine);
    const copyOf = ({ job }: Entry<Job>): Entry<Job> =>
      fork.#window.get(job.number) as Entry<Job>;
    for (const [number, entry] of this.#window)
      fork.#window.set(number, { ...entry });
    for (const entry of fork.#window.values())
      entry.consumers = entry.consumers.map(copyOf);
    for (const unit of units)
      fork.#units[unit].copyFrom(this.#units[unit], copyOf);

    Object.assign(fork.#queued, this.#queued);
    fork.#now = this.#now;
    fork.#decoded = this.#decoded;
    return fork;
  }

  /** Takes `cycles` to decode the blocks before number `upTo`, and stalls wherever the window is full. */
  decode(upTo: number, cycles: number): void {
    const perBlock = cycles / Math.max(upTo - this.#decoded, 1);
    let rest = cycles;

    for (const entry of this.#window.values()) {
      const firstKeptOut = entry.job.number + this.#machine.windowBlocks;
      if (firstKeptOut >= upTo) break;

      const before = (firstKeptOut - this.#decoded) * perBlock;
      this.#now += before;
      this.#decoded = firstKeptOut;
      rest -= before;
      this.#stallUntil(this.#doneAt(entry), "window");
      this.#window.delete(entry.job.number);
    }

    this.#now += rest;
    this.#decoded = upTo;
  }

  /** Queues the job that has just been decoded. */
  dispatch(job: Scheduled): void {
    const queue = queueOf[job.unit];
    while (this.#queued[queue] >= this.#machine.queueBlocks)
      this.#stallUntil(this.#step(), "queue");

    // The job is late because of the last stall or of the decoding since, whichever took longer.
    const { cause, from, until } = this.#stall;
    const waitedFor = this.#now - until > until - from ? "scalar" : cause;
    const entry = this.#units[job.unit].enqueue(job, this.#now, waitedFor);
    this.#window.set(job.number, entry);
    this.#queued[queue] += 1;

    for (const number of job.producers) {
      const producer = this.#window.get(number);
      if (!producer || this.#ignores(producer.job, job)) continue;

      entry.pending += 1;
      if (producer.end === Infinity) producer.consumers.push(entry);
      else forward(producer, entry);
    }
    if (job.isAwaited && !this.#ignores(job, job))
      this.#stallUntil(this.#doneAt(entry), job.unit);
  }

  /** When the last block retires. */
  finish(): number {
    for (const entry of this.#window.values())
      this.#stallUntil(this.#doneAt(entry), "end");
    return this.#now;
  }

  #ignores(producer: Job, consumer: Job): boolean {
    const { ignoresChains = false } = this.#options;
    return ignoresChains && isChain(producer.unit, consumer.unit);
  }

  #stallUntil(time: number, cause: Wait): void {
    if (time <= this.#now) return;
    this.stalls[cause] = (this.stalls[cause] ?? 0) + time - this.#now;
    this.#stall = { cause, from: this.#now, until: time };
    this.#now = time;
  }

  #doneAt(entry: Entry<Scheduled>): number {
    while (entry.end === Infinity) this.#step();
    return entry.end + entry.job.latency;
  }

  /** Carries out the earliest event of any unit, and returns its time. */
  #step(): number {
    let unit = this.#units.vector;
    for (const name of units) {
      const other = this.#units[name];
      if (other.goesBefore(unit)) unit = other;
    }

    const { time } = unit.next;
    const entry = unit.step();
    if (entry.end === Infinity) {
      this.#queued[queueOf[entry.job.unit]] -= 1;
      return time;
    }

    this.#options.onEnd?.(entry);
    for (const consumer of entry.consumers) {
      forward(entry, consumer);
      this.#units[consumer.job.unit].reconsider();
    }
    return time;
  }
}

/** Tells a consumer when its operand comes. A product can add to ACC right behind the one before it. */
function forward({ job, end }: Entry<Job>, consumer: Entry<Job>): void {
  const isBypassed = job.unit === "cube" && consumer.job.unit === "cube";
  const arrival = isBypassed ? end : end + job.latency;
  consumer.pending -= 1;
  if (arrival <= consumer.ready) return;
  consumer.ready = arrival;
  consumer.waitedFor = job.unit;
}
