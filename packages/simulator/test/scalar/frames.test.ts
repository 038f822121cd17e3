import { describe, expect, it } from "vitest";
import {
  build,
  exit,
  ggprs,
  loadAddress,
  registersOf,
  run,
  settings,
} from "./programs.ts";
import { arena, times } from "./random.ts";

/** Each range is spelled out, in the order in which it goes down the stack. */
// biome-ignore format: a table
const frames = [
  ["ra", 8],
  ["ra s0 s1", 32],
  ["s1 s2 s3 s4 s5 s6 s7 s8", 4096],
  ["x3 a0", 16],
  ["x0 x1 x2 x3 a0 a1 a2 a3 a4", 32760],
  ["ra s0 s1 s2 s3 s4 s5 s6 s7 s8 x0 x1 x2 x3 a0 a1 a2 a3 a4 a5 a6 a7", 176],
].map(([names, size]) => {
  const range = names.split(" ");
  const operands = `[${range[0]} ~ ${range.at(-1)}], sp!, ${size}`;
  return { range, size, operands };
});

const top = arena.start + 0x8000;
const slot = (n) => BigInt(top - 8 - 8 * n);

const savable = ggprs.slice(2);
const initial = Object.fromEntries(
  savable.map((name, n) => [name, BigInt(-1000 - n)]),
);
const setUp = (sp) => `
  BSTART.STD
  hl.liu ${sp}, ->sp
  ${savable.map((name) => `hl.lis ${initial[name]}, ->${name}`).join("\n")}`;

describe.each(settings)("frames in $dialect on $engine", (setting) => {
  const { dialect, engine } = setting;

  it.each(frames)("FENTRY $operands saves downwards from sp", (frame) => {
    const { range, size, operands } = frame;
    const source = `${setUp(top)}; FENTRY ${operands}; ${exit}`;
    const { machine } = run(build(source, dialect), { engine });

    const words = times(range.length + 2, (n) =>
      machine.memory.load(slot(n - 1), 8),
    );
    expect(words).toEqual([0n, ...range.map((name) => initial[name]), 0n]);
    expect(registersOf(machine)).toMatchObject({
      ...initial,
      sp: BigInt(top - size),
    });
  });

  // biome-ignore format: a table
  describe.each([
    ["FEXIT",    "falls through",            1],
    ["FRET.RA",  "goes where ra pointed",    2],
    ["FRET.STK", "goes to the topmost word", 3],
  ])("%s reloads the range and %s", (mnemonic, _, status) => {
    it.each(frames)("$operands", ({ range, size, operands }) => {
      const exitWith = (code) =>
        `BSTART.STD; c.movi ${code}, ->t; lui 0x10000, ->u; swi t#1, [u#1, 4]`;
      const program = build(
        `${setUp(top - size)}
        ${loadAddress("inRegister", "ra")}
        ${mnemonic} ${operands}
        ${exitWith(1)}
        inRegister: ${exitWith(2)}
        onStack: ${exitWith(3)}
        BSTOP`,
        dialect,
      );

      const saved = range.map((_, n) =>
        n === 0 ? program.symbols.get("onStack") : BigInt(n) << 40n,
      );
      const patches = saved.map((value, n) => ({
        address: Number(slot(n)),
        bytes: new Uint8Array(BigInt64Array.of(value).buffer),
      }));
      const { ending, machine } = run(program, { engine, patches });

      expect(ending).toEqual({ kind: "exit", status });
      expect(registersOf(machine)).toMatchObject({
        ...initial,
        ra: program.symbols.get("inRegister"),
        ...Object.fromEntries(range.map((name, n) => [name, saved[n]])),
        sp: BigInt(top),
      });
    });
  });
});
