/** `LINX_SEEDS=2000 npx vitest run tiles/engines` tries more loops. */
import { seedsFor } from "@linx/test-support/sizes";
import { afterAll, describe, expect, it, vi } from "vitest";
import { Host } from "../../src/jit/host.ts";
import { Stubs } from "../../src/jit/tiles/stub.ts";
import { Snapshot } from "../../src/snapshot/snapshot.ts";
import { build, exit, registersOf, run, start } from "../scalar/programs.ts";
import { arena, Random, times } from "../scalar/random.ts";
import { underHandler } from "../system/board.ts";
import { randomChain } from "./random-chains.ts";
import { randomTileLoop } from "./random-loops.ts";

const seeds = seedsFor(21, 84);
// biome-ignore format: a list
const sorts = ["plain", "plain", "plain", "handled", "sanitized", "paused", "restored"];
const watchedBytes = 0xa000;

/** How often regions have had the host run a block, how often that has left it to the driver, and how many stubs were written. */
const services = { done: 0, left: 0 };
const { addService } = Host.prototype;
vi.spyOn(Host.prototype, "addService").mockImplementation(function (service) {
  return addService.call(this, () => {
    const isDone = service();
    services[isDone ? "done" : "left"] += 1;
    return isDone;
  });
});
const stubs = vi.spyOn(Stubs.prototype, "add");

/** All that a program could name, released or not. */
function tilesOf(tiles) {
  const inHands = times(64, (at) =>
    tiles.find({ hand: at >> 4, distance: 1 + (at % 16) }),
  );
  return [...inHands, tiles.accumulator].map((tile) => {
    const { size, holds, storedBits, producer, releasedBy, bytes } = tile ?? {};
    const isLive = tile && releasedBy === undefined;
    const data = isLive && Buffer.from(bytes.subarray(0, size)).toString("hex");
    return { size, holds, storedBits, producer, releasedBy, data };
  });
}

function outcome(program, { isSanitized, ...options }) {
  const reports = [];
  const sanitizer = isSanitized && { report: (each) => reports.push(each) };
  const { ending, machine, counts, counter } = run(program, {
    ...options,
    sanitizer,
  });
  const bytes = machine.memory.bytes(BigInt(arena.start), watchedBytes);
  const { blocks, instructions, extraWork, tiles } = machine;
  return {
    ending: { ...ending, place: ending.place?.address },
    progress: { blocks, instructions, extraWork, live: tiles.liveBytes },
    counts,
    reports,
    peak: counter?.peakTileBytes,
    tiles: tilesOf(tiles),
    registers: registersOf(machine),
    memory: Buffer.from(bytes).toString("base64"),
  };
}

/** Has the run begin on the same engine, up to a snapshot from which another session goes on. */
function fromSnapshot(program, options, blocks) {
  const first = start(program, options);
  const origin = new Snapshot(first);
  if (first.advance(blocks)) return options;
  const snapshot = new Snapshot(first, origin);
  return { ...options, before: (session) => snapshot.restore(session) };
}

describe("the fast engine agrees with the reference", () => {
  const endings = { exit: 0, trap: 0, limit: 0 };

  it.each(seeds)("on random loop of tiles %i", (seed) => {
    const random = new Random(seed);
    const sort = sorts[seed % sorts.length];
    const source = (seed % 3 === 0 ? randomChain : randomTileLoop)(random);
    const period = 300 + random.below(300);
    const program = build(
      sort === "handled" ? underHandler(source, period) : source,
    );
    const pause = 30 + random.below(40);
    const words = BigInt64Array.from({ length: 0x1000 }, () => random.word());
    const options = {
      lanes: random.pick([8, 64]),
      bareMetal: sort === "handled",
      isSanitized: sort === "sanitized",
      before:
        sort === "paused" ? (session) => session.advance(pause) : undefined,
      lineBytes: random.pick([256, 64, 96]),
      isCounted: random.oneIn(2),
      maxBlocks: random.oneIn(6) ? 20 + random.below(60) : 1_000_000,
      hotAfter: random.pick([0, 0, 2]),
      patches: [{ address: arena.start, bytes: new Uint8Array(words.buffer) }],
    };

    const outcomeWith = (choices) => {
      const all = { ...options, ...choices };
      return outcome(
        program,
        sort === "restored" ? fromSnapshot(program, all, pause) : all,
      );
    };

    // With no decode cache, no header remembers anything of its last run.
    const expected = outcomeWith({ engine: "reference", capacity: 0 });
    expect(outcomeWith({ engine: "fast" })).toEqual(expected);
    endings[expected.ending.kind] += 1;
  });

  afterAll(() => {
    expect(endings.exit).toBeGreaterThan(seeds.length / 6);
    expect(endings.trap).toBeGreaterThan(0);
    expect(services.done).toBeGreaterThan(5 * seeds.length);
    expect(stubs.mock.calls.length).toBeGreaterThan(3 * seeds.length);
    expect(services.left).toBeGreaterThan(0);
  });
});

it("stops a body that starts to loop for ever in a later launch", () => {
  const program = build(`
    BSTART.STD; li 4, ->s0
  again:
    VPAR body, <LB0:1, VS8>, [s0], ->T<256B>
    BSTART.STD DIRECT, again; subi s0, 1, ->s0
    ${exit}
  body:
    l.addi ri0.ud, 0, ->t.d
  1: b.eq t#1, zero, 1b
    BSTOP`);
  const { ending, machine } = run(program, { engine: "fast", maxBlocks: 100 });

  expect(ending.finding.message).toMatch(/^stopped a group/);
  expect(machine.blocks).toBe(1 + 2 * 4);
  expect(machine.tiles.liveBytes).toBe(4 * 256);
});
