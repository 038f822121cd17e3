/** Mistakes that kernel authors really make, and what the trap must tell them. */
import { describe, expect, it } from "vitest";
import { build, engines, exit, run } from "../scalar/programs.ts";
import { arena } from "../scalar/random.ts";

/** `blocks` gives each block a name. The trap's marks come back as those names. */
function trapOf(blocks, engine) {
  const names = Object.keys(blocks);
  const program = build(`
    BSTART.STD
    lui ${arena.start >> 12}, ->a0
    ${names.map((name) => `${name}: ${blocks[name]}`).join("\n")}
    ${exit}`);
  const { ending } = run(program, { engine });
  expect(ending.kind).toBe("trap");

  const { code, message, marks, notes = [], help = "" } = ending.finding;
  const labels = marks.map(([, label = ""]) => label);
  return {
    code,
    message,
    help,
    text: [message, ...labels, ...notes, help].join("\n"),
    marked: marks.map(([address]) =>
      names.findLast((name) => program.symbols.get(name) <= address),
    ),
  };
}

const setting = (registers) =>
  Object.entries(registers).reduce(
    (block, [name, value]) => `${block}; addi zero, ${value}, ->${name}`,
    "BSTART.STD",
  );

const left = "TLOAD.ND2NZ <LB0:64, LB1:64, FP16>, [a0], ->T<8KB>";
const right = "TLOAD.ND2ZN <LB0:64, LB1:64, FP16>, [a0], ->T<8KB>";
const product = "TMATMUL <M:64, N:64, K:64, FP16>, T#2, T#1, ->ACC<16KB>";

describe.each(engines)("on the %s engine", (engine) => {
  it.each(["64", "a1"])(
    "a product with M:%s says how large an accumulator it needs",
    (m) => {
      const blocks = {
        setUp: setting({ a1: 64 }),
        left,
        right,
        product: `TMATMUL <M:${m}, N:64, K:64, FP16>, T#2, T#1, ->ACC<8KB>`,
      };

      expect(trapOf(blocks, engine)).toMatchObject({
        code: "A9.10",
        message:
          "this 64x64 product needs a 16 KB accumulator and was given 8 KB",
        marked: ["product"],
      });
    },
  );

  it.each([
    ["left", "A9.8", "ND2NZ"],
    ["right", "A9.9", "ND2ZN"],
  ])(
    "a %s matrix that lies by rows is shown with its TLOAD, and the cure",
    (side, code, cure) => {
      const blocks = { left, right, product };
      blocks[side] = blocks[side].replace(cure, "NORM");
      const trap = trapOf(blocks, engine);

      expect(trap.code).toBe(code);
      expect(trap.marked[0]).toBe("product");
      expect(trap.marked.at(-1)).toBe(side);
      expect(trap.help).toContain(cure);
    },
  );

  it("a square left matrix in too large a tile is told its extent", () => {
    const blocks = { left: left.replace("8KB", "16KB"), right, product };
    const trap = trapOf(blocks, engine);

    expect(trap).toMatchObject({ code: "A9.8", marked: ["product", "left"] });
    expect(trap.help).toContain("64x64");
  });

  it("a widening TCVT into a tile of the source's size shows how many rows fit", () => {
    const trap = trapOf(
      {
        load: "TLOAD <LB0:512, LB1:2, LB2:1024, FP16>, [a0], ->T<4KB>",
        widen: "TCVT <LB0:512, LB1:2, LB2:1024, FP16, FP32>, T#1, ->T<4KB>",
      },
      engine,
    );

    expect(trap).toMatchObject({ code: "tile-shape", marked: ["widen"] });
    for (const part of [/\b1 row\b/, /\b1024\b/, /FP32/, /4 KB/, /8 KB/])
      expect(trap.text).toMatch(part);
  });

  it.each([
    ["too many valid columns", [40, 16, 32], /40.*32/],
    ["too many valid rows", [24, 33, 32], /33.*32|32.*33/],
    ["part of a fractal", [24, 16, 24], /fractal/],
  ])(
    "a TLOAD with %s in registers shows that one fault, and every value",
    (_, [a1, a2, a3], fault) => {
      const trap = trapOf(
        {
          setUp: setting({ a1, a2, a3 }),
          load: "TLOAD.ND2NZ <LB0:a1, LB1:a2, LB2:a3, FP16>, [a0], ->T<2KB>",
        },
        engine,
      );

      expect(trap).toMatchObject({ code: "tile-shape", marked: ["load"] });
      expect(trap.message).toMatch(fault);
      for (const [at, value] of [a1, a2, a3].entries())
        expect(trap.text).toMatch(new RegExp(`lb${at}\\W+(is )?${value}\\b`));
      for (const part of [/FP16/, /2 KB/, /block .*0x[0-9a-f]+/])
        expect(trap.text).toMatch(part);
    },
  );

  it("a full matrix where TROWEXPANDMUL takes a column is shown with its producer", () => {
    const trap = trapOf(
      {
        load: "TLOAD <LB0:32, LB1:16, FP32>, [a0], ->T<2KB>",
        producer: "TEXP <LB0:32, LB1:16, FP32>, T#1.reuse, ->U<2KB>",
        scale: "TROWEXPANDMUL <LB0:32, LB1:16, FP32>, T#1, U#1, ->T<2KB>",
      },
      engine,
    );

    expect(trap).toMatchObject({
      code: "tile-shape",
      marked: ["scale", "producer"],
    });
    for (const part of [/u#1/i, /16x32/, /16x1\b|one column|1 column/])
      expect(trap.text).toMatch(part);
  });
});
