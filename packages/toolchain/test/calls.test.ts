import { describe, expect, it } from "vitest";
import { assemble, link, run } from "../src/index.ts";
import { runTuned } from "../src/run.ts";

const contents = `
        .globl  copy
# Each takes (to, from, count), and copies words.
copy:   BSTART.MPAR
        B.DIM   a2, 0, ->lb0
        B.IOR   [a0, a1], []
        B.TEXT  body
same:   ret

scalar: BSTART.STD COND, scalar
        subi    a2, 1, ->a2
        lw      [a1, a2<<2], ->t
        sw      t#1, [a0, a2<<2]
        setc.ne a2, zero
        ret

tiles:  BSTART.STD
        addi    zero, 16, ->a3
        TLOAD   <LB0:4, LB1:1, S32>, [a1, a3], ->T<256B>
        TSTORE  <LB0:4, LB1:1, S32>, T#1, [a0, a3]
        ret

bulk:   BSTART.STD
        slli    a2, 2, ->a2
        MCOPY   [a0, a1, a2]
        ret

# Takes (to, count), and reads standard input.
input:  BSTART.SYS
        addi    a1, 0, ->a2
        addi    a0, 0, ->a1
        addi    zero, 0, ->a0
        addi    zero, 63, ->a7
        acrc    1
        ret
        BSTOP

        .section .text.body
body:   v.lwi   [ri1.ud, lc0<<2, 0], ->vt.w
        v.swi   vt#1.uw, [ri0.ud, lc0<<2, 0]
        BSTOP
`;
const files = [{ name: "copy.s", contents }];
const words = (...values) => Int32Array.from(values);
const x = words(1, 2, 3, 0);
const copying = {
  files,
  call: "copy",
  arguments: ["y", "x", 4],
  load: { x },
  expect: { y: x },
};
const messages = ({ diagnostics }) =>
  diagnostics.map(({ code, message }) => `${code}: ${message}`);

describe("an array that is passed by name", () => {
  it("is allocated for source, an object or an executable", () => {
    const { object } = assemble({ file: files[0] });
    const { executable } = link({ files, entry: "copy" });
    for (const built of [contents, object, executable]) {
      const program = [{ name: "copy", contents: built }];
      const result = run({ ...copying, files: program, save: { y: {} } });
      expect(result.diagnostics).toEqual([]);
      expect(result.saved.y.values).toEqual(x);
    }
  });

  it.each(["copy", "scalar", "tiles", "bulk"])(
    "counts as written by `%s`, on both engines",
    (call) => {
      for (const engine of ["fast", "reference"]) {
        const result = runTuned({ ...copying, call, engine }, { hotAfter: 0 });
        expect(result).toMatchObject({ status: 0, diagnostics: [] });
      }
    },
  );

  it("counts as written by a system call", () => {
    const result = run({
      files,
      call: "input",
      arguments: ["y", 2],
      stdin: "ab",
      expect: { y: Uint8Array.of(97, 98) },
    });
    expect(result).toMatchObject({ returned: 2n, diagnostics: [] });
  });

  it("is aligned to 256 bytes, and may be empty", () => {
    const load = { odd: new Uint8Array(3), empty: words(), x };
    const names = Object.keys(load);
    const addresses = names.map(
      (name) =>
        run({ files, call: "same", arguments: [name, ...names], load })
          .returned,
    );
    expect(addresses.map((address) => address % 256n)).toEqual([0n, 0n, 0n]);
  });

  it("takes an offset, and its size from a save", () => {
    const { saved } = run({
      ...copying,
      arguments: ["y+4", "x+4", 2],
      expect: undefined,
      save: { y: { type: "i32", shape: [2, 2] } },
    });
    expect(saved.y.values).toEqual(words(0, 2, 3, 0));
  });

  it("is written where a part of it is loaded", () => {
    const load = { x, "y+12": words(0) };
    const result = run({ ...copying, arguments: ["y", "x", 3], load });
    expect(result).toMatchObject({ status: 0, diagnostics: [] });
  });

  it("may keep unwritten elements if that is allowed", () => {
    const short = { ...copying, arguments: ["y", "x", 3] };
    expect(messages(run({ ...short, allow: ["unwritten"] }))).toEqual([]);
    expect(messages(run({ ...short, sanitize: false }))).toEqual([]);
  });

  // biome-ignore format: a table
  it.each([
    [{ arguments: ["y", "x", 3], save: { y: {} } }, "unwritten: nothing has written 1 of the 4 elements of `y`"],
    [{ arguments: ["y", "x", 2], expect: undefined, sanitize: true, save: { y: { type: "i32", shape: [4] } } }, "unwritten: nothing has written 2 of the 4 elements of `y`"],
    [{ arguments: ["x", "y", 4], load: { x }, expect: undefined, sanitize: true, save: { y: { type: "i32", shape: [4] } } }, "unwritten: this load reads byte 0 of `y`, which nothing has written"],
    [{ arguments: ["y", "x", 5] },                  "out-of-bounds: this store reaches 4 bytes past the end of `y`"],
    [{ load: { x, z: x } },                         "option: cannot load `z`: the program has no such symbol"],
    [{ arguments: ["y", "x", "constructor"] },      "option: cannot pass `constructor`: the program has no such symbol, and nothing gives a size for an array"],
    [{ expect: undefined, save: { y: { type: "i32" } } }, "option: cannot pass `y`: the program has no such symbol, and nothing gives a size for an array"],
    [{ load: { x, y: words(1) } },                  "option: cannot compare `y`: it has 4 bytes, and the data has 16 (4 of i32)"],
    [{ expect: undefined, save: { y: { type: "u8", shape: [2 ** 31] } } }, "option: cannot pass `y`: with its 2147483648 bytes, the program and its arrays take more than 1 GiB"],
  ])("gets an error (%#)", (options, message) => {
    expect(messages(run({ ...copying, ...options }))).toContain(message);
  });
});

describe("constructors", () => {
  const step = (digit) => `
        BSTART.STD RET
        ld.pcr  [value], ->t
        slli    t#1, 4, ->t
        addi    t#1, ${digit}, ->t
        sd.pcr  t#1, [value]
        setc.tgt ra`;
  const source = (last = step(3)) => `
        .globl  main
main:   BSTART.STD RET
        ld.pcr  [value], ->a0
        setc.tgt ra
one:    ${step(1)}
two:    ${step(2)}
three:  ${last}
        BSTOP
        .data
value:  .quad   0
        .section .init_array
        .quad   two, 0, three
        .section .preinit_array
        .quad   one`;
  const programOf = (last) => [{ name: "a.s", contents: source(last) }];
  const files = programOf();

  it("run in order before a call, and are not counted", () => {
    const { executable } = link({ files });
    for (const program of [files, [{ name: "a.out", contents: executable }]]) {
      expect(
        run({ files: program, call: "main", sanitize: true }),
      ).toMatchObject({ returned: 0x123n, blocks: 1, diagnostics: [] });
    }
  });

  it("leave the data of a call alone", () => {
    const load = { value: BigInt64Array.of(7n) };
    expect(run({ files, call: "main", load }).returned).toBe(7n);
  });

  it("end the run if they trap", () => {
    const files = programOf("BSTART.STD; ldi [zero, 0], ->a0; ret");
    expect(run({ files, call: "main" }).ending).toBe("trap");
  });

  it("may change loaded data that they have read", () => {
    const load = { value: BigInt64Array.of(7n) };
    const result = run({
      files,
      load,
      expect: { value: BigInt64Array.of(0x7123n) },
    });
    expect(result.diagnostics).toEqual([]);
  });
});

describe("data that start-up code overwrites", () => {
  const reading = (offset) => ({
    files: [
      {
        name: "a.s",
        contents: `.globl main; main: BSTART.STD; lwi [sp, -${offset}], ->a0; ret`,
      },
    ],
    load: { [`sp-${offset}`]: words(42) },
  });

  it("is refused", () => {
    expect(messages(run(reading(8)))).toEqual([
      "option: cannot load `sp-8`: the start-up code overwrites its byte 0 before `main` runs",
    ]);
  });

  it("arrives when it lies lower, or when `main` is called", () => {
    expect(run(reading(12)).status).toBe(42);
    expect(run({ ...reading(8), call: "main" }).returned).toBe(42n);
  });
});
