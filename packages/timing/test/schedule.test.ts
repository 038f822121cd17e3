/** The event-driven schedule against a plain simulation that takes one cycle at a time. */
import { caseCount } from "@linx/test-support/sizes";
import fc from "fast-check";
import { expect, it } from "vitest";
import { defaultMachine } from "../src/machine.ts";
import { Schedule } from "../src/schedule.ts";
import { units } from "../src/unit.ts";

// biome-ignore format: a line
const queueOf = { vector: "vector", cube: "cube", acccvt: "cube", load: "tma", store: "tma" };

/** Every block takes a cycle to decode, and a job takes the whole of its unit. */
function cycleByCycle(blocks, { startCycles, windowBlocks, queueBlocks }) {
  const jobs = blocks.map((job) => job && { ...job, end: Infinity });
  const inFlight = [];
  const freeAt = Object.fromEntries(units.map((unit) => [unit, 0]));
  const doneAt = (job) => (job ? job.end + job.latency : 0);
  const arrival = (from, to) =>
    from?.unit === "cube" && to.unit === "cube" ? from.end : doneAt(from);
  const areDone = (count, now) =>
    jobs.slice(0, Math.max(count, 0)).every((job) => doneAt(job) <= now);

  function startReady(now) {
    for (const job of inFlight) {
      const isReady = job.producers.every(
        (at) => arrival(jobs[at], job) <= now,
      );
      if (job.end < Infinity || !isReady || freeAt[job.unit] > now) continue;
      job.end = now + job.cycles;
      freeAt[job.unit] = job.end;
    }
  }

  let next = 0;
  let decodedAt = Infinity;
  for (let now = startCycles; ; now++) {
    startReady(now);
    const job = jobs[next];
    const queued = inFlight.filter(
      ({ end, unit }) =>
        end === Infinity && queueOf[unit] === queueOf[job?.unit],
    );
    if (decodedAt <= now && queued.length < queueBlocks) {
      if (job) inFlight.push(job);
      next += 1;
      decodedAt = Infinity;
      startReady(now);
    }

    if (next === jobs.length && areDone(next, now)) return now;
    if (next < jobs.length && areDone(next + 1 - windowBlocks, now))
      decodedAt = Math.min(decodedAt, now + 1);
  }
}

/** The run goes on in a fork from the block `forkAt` on, and the original runs to its end. */
function byEvents(blocks, machine, forkAt) {
  let schedule = new Schedule({ ...defaultMachine, ...machine });
  let decoded = 0;
  for (const job of blocks.filter(Boolean)) {
    schedule.decode(job.number + 1, job.number + 1 - decoded);
    decoded = job.number + 1;
    if (job.number === forkAt) {
      const original = schedule;
      schedule = original.fork();
      original.finish();
    }
    schedule.dispatch(job);
  }
  schedule.decode(blocks.length, blocks.length - decoded);
  return schedule.finish();
}

const small = (min, max) => fc.integer({ min, max });
const job = fc.record({
  unit: fc.constantFrom(...units),
  cycles: small(1, 12),
  latency: small(0, 9),
  distances: fc.array(small(1, 6), { maxLength: 2 }),
});

it("ends when a simulation of each cycle does", () => {
  const property = fc.property(
    fc.array(fc.option(job, { freq: 3 }), {
      minLength: 1,
      maxLength: 40,
      size: "max",
    }),
    fc.record({
      startCycles: small(0, 5),
      windowBlocks: small(1, 12),
      queueBlocks: small(1, 4),
    }),
    small(0, 40),
    (drawn, machine, forkAt) => {
      const blocks = drawn.map(
        (each, number) =>
          each && {
            ...each,
            number,
            slots: each.unit === "vector" ? 4 : 1,
            producers: each.distances.map((distance) => number - distance),
          },
      );
      expect(byEvents(blocks, machine, forkAt)).toBe(
        cycleByCycle(blocks, machine),
      );
    },
  );
  fc.assert(property, { seed: 1, numRuns: caseCount(200, 5000) });
});

it("lets small vector jobs share the unit", () => {
  const ends = [];
  const machine = { ...defaultMachine, startCycles: 0 };
  const schedule = new Schedule(machine, {
    onEnd: ({ end }) => ends.push(end),
  });
  const job = { unit: "vector", slots: 2, latency: 0, producers: [] };
  for (const [number, cycles] of [100, 40, 10].entries())
    schedule.dispatch({ ...job, number, cycles });

  // At half speed, the second ends at 80. The third then gets its slots, and the first ends alone.
  expect(schedule.finish()).toBe(150);
  expect(ends).toEqual([80, 100, 150]);
});
