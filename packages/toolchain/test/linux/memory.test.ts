import { describe, expect, it } from "vitest";
import { run } from "../../src/index.ts";
import { errors, resultOf, runCalls } from "./calls.ts";

const page = 4096;
const mebibyte = 2 ** 20;
const [MAP_FIXED, MAP_FIXED_NOREPLACE, MREMAP_MAYMOVE] = [0x10, 0x100000, 1];

const map = (size, at = 0, flags = 0) => [
  "mmap",
  at,
  size,
  3,
  0x22 | flags,
  -1,
  0,
];

it("uses unmapped pages again, as zeros", () => {
  const { results } = runCalls([
    map(200 * mebibyte),
    ["store", resultOf(0, page), 7],
    ["munmap", resultOf(0), 200 * mebibyte],
    map(200 * mebibyte),
    ["load", resultOf(3, page)],
  ]);

  expect(results[0]).toBeGreaterThan(0);
  expect(results.slice(1)).toEqual([0, 0, results[0], 0]);
});

it("zeroes what the break gives back and takes again", () => {
  const { results } = runCalls([
    ["brk", 0],
    ["brk", resultOf(0, 2 * page)],
    ...[0, 8, page].map((at) => ["store", resultOf(0, at), 7]),
    ["brk", resultOf(0, 8)],
    ["brk", resultOf(0, 2 * page)],
    ...[0, 8, page].map((at) => ["load", resultOf(0, at)]),
  ]);
  expect(results.slice(-3)).toEqual([7, 0, 0]);
});

it("keeps the break out of a mapping", () => {
  const { results } = runCalls([
    ["brk", 0],
    map(page, resultOf(0, page), MAP_FIXED),
    ["brk", resultOf(0, page)],
    ["brk", resultOf(0, page + 1)],
  ]);
  expect(results.slice(1)).toEqual(Array(3).fill(results[0] + page));
});

it("replaces only the pages of a fixed mapping, or of MADV_DONTNEED", () => {
  const pages = [0, page, 2 * page];
  const { results } = runCalls([
    map(3 * page),
    ...pages.map((at) => ["store", resultOf(0, at), 7]),
    map(page, resultOf(0), MAP_FIXED),
    ["madvise", resultOf(0, 2 * page), page, 4],
    map(page, resultOf(0, page), MAP_FIXED_NOREPLACE),
    ...pages.map((at) => ["load", resultOf(0, at)]),
  ]);
  expect(results.slice(4)).toEqual([results[0], 0, errors.EEXIST, 0, 7, 0]);
});

it("shrinks and grows a mapping in place, and moves it only if allowed", () => {
  const { results } = runCalls([
    map(2 * page),
    ["store", resultOf(0, 8), 7],
    ["store", resultOf(0, page), 9],
    ["mremap", resultOf(0), 2 * page, page, 0],
    ["mremap", resultOf(0), page, 2 * page, 0],
    ["mremap", resultOf(0), 2 * page, 3 * page, 0],
    ["mremap", resultOf(0), 2 * page, 3 * page, MREMAP_MAYMOVE],
    ["load", resultOf(6, 8)],
    ["load", resultOf(6, page)],
    ["mremap", resultOf(0), page, page, 0],
  ]);

  expect(results.slice(3, 6)).toEqual([results[0], results[0], errors.ENOMEM]);
  expect(results.slice(7)).toEqual([7, 0, errors.EFAULT]);
});

it("refuses mappings that make no sense", () => {
  const { results } = runCalls([
    map(0),
    map(-1),
    map(page, page, MAP_FIXED),
    map(page, 1, MAP_FIXED),
    ["munmap", 1, page],
    ["mmap", 0, page, 1, 2, 9, 0],
    ["mmap", 0, page, 1, 2, 0, 0],
  ]);
  const { EINVAL, ENOMEM, EBADF, ENODEV } = errors;

  expect(results).toEqual([
    EINVAL,
    ENOMEM,
    ENOMEM,
    EINVAL,
    EINVAL,
    EBADF,
    ENODEV,
  ]);
});

describe("the cap", () => {
  const calls = [
    map(300 * mebibyte),
    ["brk", 0],
    ["brk", resultOf(1, 300 * mebibyte)],
  ];

  it("fails allocation as Linux does, and names its flag once", () => {
    const { results, diagnostics } = runCalls(calls);

    expect(results).toEqual([errors.ENOMEM, results[1], results[1]]);
    expect(diagnostics).toMatchObject([
      {
        severity: "warning",
        code: "limit",
        message: expect.stringContaining("256 MiB"),
        help: expect.stringContaining("--memory"),
      },
    ]);
  });

  it("can be raised, and untouched pages cost the host nothing", () => {
    const before = process.memoryUsage.rss();
    const { results, told } = runCalls(
      [...calls, ["store", resultOf(0), 7], ["load", resultOf(0)]],
      { memory: 2048 * mebibyte },
    );

    expect(told).toEqual([]);
    expect(results[2] - results[1]).toBe(300 * mebibyte);
    expect(results[4]).toBe(7);
    expect(process.memoryUsage.rss() - before).toBeLessThan(200 * mebibyte);
  });

  it.each([0, mebibyte, 4096 * mebibyte, Number.NaN])(
    "cannot be %d",
    (memory) => {
      expect(runCalls(calls, { memory }).told).toEqual(["error option"]);
    },
  );
});

describe.each(["fast", "reference"])("on the %s engine", (engine) => {
  const frame = 32_000;
  const call = (number, ...values) =>
    `BSTART.SYS; ${values.map((value, at) => `li ${value}, ->a${at};`).join(" ")} li ${number}, ->a7; acrc 1`;
  const mapPage = call(222, 0, page, 3, 0x22, -1, 0);
  const depthOf = (mebibytes) => Math.floor((mebibytes * mebibyte) / frame);

  const recurse = (depth, { before = "", deepest = "" } = {}) => {
    const contents = `
      .globl main
      main: ${before}
      BSTART.STD; addi zero, ${depth}, ->a0
      down: FENTRY [ra ~ ra], sp!, ${frame}
      BSTART.STD COND, 2f; subi a0, 1, ->a0; setc.eq a0, zero
      BSTART CALL, down, ra=1f
      2: ${deepest}
      1: FRET.STK [ra ~ ra], sp!, ${frame}`;
    const files = [{ name: "deep.s", contents }];
    return run({ files, engine, memory: 16 * mebibyte });
  };
  const succeeds = { status: 0, diagnostics: [] };
  const overflows = (words) => ({
    ending: "trap",
    diagnostics: [{ code: "memory", message: expect.stringContaining(words) }],
  });

  it("the stack grows through all that is free", () => {
    expect(recurse(depthOf(15.9))).toMatchObject(succeeds);
  });

  it("the stack has 8 MiB above a mapping, and does not get away with more", () => {
    const before = mapPage;
    expect(recurse(depthOf(8) - 1, { before })).toMatchObject(succeeds);
    expect(recurse(depthOf(9), { before })).toMatchObject(
      overflows("its 8 MiB, and run into a mapping"),
    );
  });

  it("the stack stops at the break", () => {
    const before = `${call(214, 0)}; BSTART.SYS; li ${4 * mebibyte}, ->a1; add a0, a1, ->a0; acrc 1`;
    expect(recurse(depthOf(11.9), { before })).toMatchObject(succeeds);
    expect(recurse(depthOf(13), { before })).toMatchObject(
      overflows("its 12 MiB, and run into the program's break"),
    );
  });

  it("a mapping is not made in a stack that has grown", () => {
    const deepest = `${mapPage}; BSTART.STD; cmp.geu a0, sp, ->a0`;
    expect(recurse(depthOf(10), { deepest })).toMatchObject(succeeds);
  });
});
