/** One cause gives one diagnostic, with its cure, however often the code repeats it. */
import { describe, expect, it } from "vitest";
import { assemble, check } from "../src/index.ts";

const source = (lines) => ({ name: "a.s", contents: lines.join("\n") });
const inSource = (lines) => check({ files: [source(lines)] }).diagnostics;

/** As compiled code is: with no lines. */
function inObject(lines) {
  const { object } = assemble({ file: source(lines), check: false });
  return check({ files: [{ name: "a.o", contents: object }] }).diagnostics;
}

const thrice = (lines) => ["f:", ...lines, ...lines, ...lines];

const mixedProduct = [
  "TLOAD.ND2NZ <LB0:64, LB1:16, BF16>, [a0], ->T<2KB>",
  "TLOAD.ND2ZN <LB0:16, LB1:32, E2M1x2>, [a1], ->T<512B>",
  "TMATMUL <M:16, N:16, K:64, BF16>, T#2, T#1, ->ACC<1KB>",
];

const scalesInRows = [
  "TLOAD.ND2NZ <LB0:128, LB1:16, E4M3>, [a0], ->T<2KB>",
  "TLOAD <LB0:4, LB1:16, LB2:16, U8>, [a0], ->T<256B>",
  "TLOAD.ND2ZN <LB0:16, LB1:128, E4M3>, [a1], ->T<2KB>",
  "TLOAD <LB0:16, LB1:4, U8>, [a0], ->T<256B>",
  "TMATMULMX <M:16, N:16, K:128, E4M3>, T#4, T#3, T#2, T#1, ->ACC<1KB>",
];

describe("a mistake in unrolled code", () => {
  it("is reported once in an object, with its cure and the other places", () => {
    const [only, ...others] = inObject(thrice(mixedProduct));

    expect(others).toEqual([]);
    expect(only.code).toBe("tile-type");
    expect(only.help).toMatch(/no B\.DATR.*E2M1x2/);
    expect(only.notes.at(-1)).toMatch(/in 2 more places: f\+0x\w+, f\+0x\w+$/);
  });

  it("is reported once for a line that `.rept` repeats", () => {
    const [only, ...others] = inSource([".rept 5", ...mixedProduct, ".endr"]);

    expect(others).toEqual([]);
    expect(only.notes.at(-1)).toBe("the same mistake is in 4 more places");
  });

  it("is reported at each line that is written out, and at each call of a macro", () => {
    const macro = [".macro step", ...mixedProduct, ".endm", "step", "step"];

    expect(inSource(thrice(mixedProduct))).toHaveLength(3);
    expect(inSource(macro)).toHaveLength(2);
  });

  it("stays apart from a mistake with another cause", () => {
    const found = inObject(thrice([...mixedProduct, ...scalesInRows]));

    expect(found.map(({ code }) => code)).toEqual(["tile-type", "tile-layout"]);
    expect(found[1].help).toContain("ND2ZZ");
    expect(found[1].notes.at(-1)).toContain("in 5 more places");
  });
});

it("suggests B.DATR where a body made a right matrix that is too small", () => {
  const [left, , product] = mixedProduct;
  const body = [".section .text.body", "body: BSTOP"];

  expect(
    inSource([left, "VPAR body, ->T<512B>", product, ...body]),
  ).toMatchObject([
    { code: "tile-shape", help: expect.stringContaining("no B.DATR") },
  ]);
});

it.each([1, 5])("suggests LB2 where gathers pack rows of %i", (columns) => {
  const gather = (rows) => [
    `TLOAD <LB0:${columns}, LB1:${rows}, U32>, [a0], ->T<256B>`,
    `MGATHER <LB0:${columns}, LB1:${rows}, FP32>, T#1, [a1], ->T<256B>`,
    `TSTORE <LB0:${columns}, LB1:${rows}, LB2:8, FP32>, T#1, [a2]`,
  ];

  expect(inObject([...gather(8), ...gather(3)])).toMatchObject([
    { code: "tile-shape", help: expect.stringContaining("the same lb2") },
  ]);
});
