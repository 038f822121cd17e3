import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { run } from "../src/index.ts";
import { runTuned } from "../src/run.ts";

const read = (path) => ({
  name: path,
  contents: readFileSync(join(import.meta.dirname, path), "utf8"),
});
const fixture = (name) => read(`../../../fixtures/${name}.s`);
const program = (text) => ({
  name: "test.s",
  contents: `.globl _start\n_start:\n${text}\n`,
});

function trace(file, options = {}) {
  const records = [];
  const onTrace = (record) => records.push(JSON.parse(JSON.stringify(record)));
  const result = runTuned(
    { files: [file], check: false, onTrace, ...options },
    { hotAfter: 0 },
  );
  expect(result.ending, result.diagnostics[0]?.message).not.toBe("error");
  return { ...result, records, writes: records.flatMap((at) => at.writes) };
}

/** What a test bench would do: the registers and the bytes of memory that the writes leave. */
function replay(writes) {
  const registers = {};
  const memory = new Map();
  for (const { to, name, value, address, bytes } of writes) {
    if (to === "register") registers[name] = BigInt(value);
    if (to === "queue") {
      for (const n of [4, 3, 2])
        registers[`${name}#${n}`] = registers[`${name}#${n - 1}`];
      registers[`${name}#1`] = BigInt(value);
    }
    if (to === "memory") {
      for (const [at, byte] of Buffer.from(bytes, "hex").entries())
        memory.set(Number(address) + at, byte);
    }
  }
  return { registers, memory };
}

describe("version 1 of the format", () => {
  const small = read("traces/small.s");
  const options = { scripts: [read("traces/small.ld")], lanes: 2 };
  const kept = read("traces/small.jsonl")
    .contents.trim()
    .split("\n")
    .map((line) => JSON.parse(line));

  it.each(["fast", "reference"])(
    "stays as it is, on the %s engine",
    (engine) => {
      const withoutText = (records) =>
        records.map((at) => ({ ...at, text: "" }));
      const traceLevel = "instruction";
      const { records } = trace(small, { ...options, engine, traceLevel });
      expect(withoutText(records)).toEqual(withoutText(kept));
    },
  );

  it("has, by block, the writes that outlast each block", () => {
    const { records } = trace(small, options);
    const le = (value) => `0${value}000000`;
    const summary = ({ to, name, value, address, bytes }) =>
      [
        to,
        name ?? Number(address) - 0x40001000,
        bytes?.slice(0, 16) ?? Number(value ?? 0),
      ].join(" ");

    expect(
      records.slice(1, 5).map(({ writes }) => writes.map(summary)),
    ).toEqual([
      [
        `register a0 ${0x40001000}`,
        "queue t 7",
        `memory 8 ${le(7)}`,
        "system TP 7",
      ],
      [
        `memory 0 ${le(1)}`,
        `memory 4 ${le(2)}`,
        `memory 8 ${le(3)}`,
        "register a1 6",
      ],
      [`tile t ${le(0)}${le(1)}`],
      ["release t#1 0", `tile u ${le(0)}${le(6)}`],
    ]);
  });
});

describe("a trace", () => {
  it.each([
    ["examples/bare-metal", 21],
    ["examples/bare-metal", 40],
    ["examples/dot-product", 1005],
  ])("of %s replays to the registers after %i blocks", (name, maxBlocks) => {
    const { writes, diagnostics } = trace(fixture(name), { maxBlocks });
    const { registers } = replay(writes);

    for (const [register, value] of Object.entries(
      diagnostics[0].state.registers,
    ))
      expect(registers[register] ?? 0n, register).toBe(BigInt(value));
  });

  it("has a record for each instruction that is counted", () => {
    const { records, instructions, blocks } = trace(
      fixture("examples/dot-product"),
      { traceLevel: "instruction" },
    );
    const committed = records.slice(
      0,
      records.findLastIndex(({ record }) => record === "block") + 1,
    );
    const count = (name) =>
      committed.filter(({ record }) => record === name).length;

    expect([count("instruction"), count("block")]).toEqual([
      instructions,
      blocks,
    ]);
  });

  it("shows the entry into a handler", () => {
    const { records } = trace(fixture("examples/bare-metal"));
    const at = records.findIndex(({ record }) => record === "exception");
    const { code, pc, next, writes } = records[at];

    expect(code).toBe("memory");
    expect(writes).toContainEqual({
      to: "system",
      name: "ETPC_ACR0",
      value: pc,
    });
    expect(records[at + 1]).toMatchObject({ pc: next, symbol: "handler" });
  });

  it("shows an interrupt between two blocks", () => {
    const { records } = trace(
      program(`BSTART.SYS
        addtpc %tpcrel_hi(handler), ->t\n addi t#1, %tpcrel_lo(handler), ->t
        ssrset t#1, EVBASE_ACR0
        addi zero, 20, ->t\n ssrset t#1, TIMER_TIMECMP_ACR0
        addi zero, 2, ->t\n ssrset t#1, ECONFIG_ACR0
        addi zero, 16, ->t\n ssrset t#1, CSTATE
        idle: BSTART.STD DIRECT, idle
        handler: BSTART.STD DIRECT, handler`),
      { bareMetal: true, maxBlocks: 20 },
    );
    const at = records.findIndex(({ record }) => record === "interrupt");

    expect(records[at - 1].symbol).toBe("idle");
    expect(records[at + 1]).toMatchObject({
      pc: records[at].next,
      symbol: "handler",
    });
  });

  it("puts back what an atomic block wrote before its fault", () => {
    const { records, writes } = trace(
      program(`BSTART.STD\n subi sp, 64, ->a1\n addi zero, 5, ->a0\n sdi a0, [a1, 0]
        BSTART.STD FALL, fixup\n B.CATR atomic
        addi zero, 9, ->a0\n addi zero, 9, ->t\n sdi a0, [a1, 0]\n ldi [zero, 0], ->a2
        fixup: BSTART.STD DIRECT, fixup`),
      { maxBlocks: 2 },
    );
    const { registers, memory } = replay(writes);

    expect(records[2].fixup).toBe(true);
    expect([registers.a0, registers["t#1"]]).toEqual([5n, 0n]);
    expect(memory.get(Number(registers.a1))).toBe(5);
  });

  it("gives each lane's own value where they store to one place", () => {
    const { writes } = trace(
      program(`BSTART.MSEQ\n B.DIM zero, 3, ->lb0\n B.IOR [sp]\n B.TEXT body
        BSTART.STD DIRECT, _start
        body: v.sub lc0.uh, lc0.uh, ->vt.d\n v.sb lc0.uh, [ri0.ud, vt#1.ud]\n BSTOP`),
      { maxBlocks: 1 },
    );
    const stores = writes.filter(({ to }) => to === "memory");

    expect(new Set(stores.map(({ address }) => address)).size).toBe(1);
    expect(stores.map(({ lane, bytes }) => [lane, bytes])).toEqual([
      [0, "00"],
      [1, "01"],
      [2, "02"],
    ]);
  });

  it("cuts a block that writes much into parts", () => {
    const { records, writes } = trace(
      program(`BSTART.STD\n lui 0x180, ->a2\n sub sp, a2, ->a0\n addi zero, 0xab, ->a1
        MSET [a0, a1, a2]\n BSTART.STD DIRECT, _start`),
      { maxBlocks: 2 },
    );
    const stored = writes.flatMap(({ bytes }) => bytes ?? []).join("");

    // 0x180000 bytes are 1536 writes.
    expect(
      records.slice(2, 4).map((at) => [at.record, at.writes.length]),
    ).toEqual([
      ["part", 1024],
      ["block", 512],
    ]);
    expect(stored === "ab".repeat(0x180000)).toBe(true);
  });

  it("refuses a level that it does not have", () => {
    const { ending, diagnostics } = run({
      files: [program("")],
      traceLevel: "lane",
    });
    expect([ending, diagnostics[0].code]).toEqual(["error", "option"]);
  });
});

it("an XB raises the level before the block that it calls writes anything", () => {
  const { records } = trace(
    program(`BSTART.SYS
      la table, ->a0; ssrset a0, XBINFO_ACR0
      la user, ->a0; ssrset a0, EBPC_ACR0
      addi zero, 2, ->a0; ssrset a0, ECSTATE_ACR0
      acre 0
    user: XB 0, 0
      BSTART.SYS; ebreak 0
      .balign 32
    table: BSTART.SYS; addi zero, 7, ->a1; BSTOP`),
    { bareMetal: true, traceLevel: "instruction" },
  );
  const call = records.findIndex(({ text }) => text?.startsWith("XB"));

  expect(records.slice(call, call + 3)).toMatchObject([
    { writes: [{ name: "CSTATE", value: `0x${"0".repeat(16)}` }] },
    { writes: [] },
    { writes: [{ name: "a1" }] },
  ]);
});

it("names an FP64 operation that has the bits of a lane header", () => {
  const { records } = trace(
    program(`.dialect llvm
      BSTART; subi sp, 256, ->sp
      TLOAD <LB0:32, FP64>, [sp], ->T<256B>
      TADD <LB0:32, FP64>, T#1, T#1, ->T<256B>
      BSTART.SYS; li 93, ->a7; acrc 1`),
    { traceLevel: "instruction" },
  );
  expect(JSON.stringify(records)).toContain("TEPL TADD, FP64");
  expect(JSON.stringify(records)).not.toContain("MPAR");
});
