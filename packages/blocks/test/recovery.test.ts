import { assemble } from "@linx/assembler";
import { SourceFile } from "@linx/diagnostics";
import { describe, expect, it } from "vitest";
import {
  bodyAddressOf,
  Image,
  recover,
  returnPointOf,
  skipPadding,
} from "../src/index.ts";

function recovered(text, dialect = "manual") {
  const source = new SourceFile("test.s", text);
  const { object, diagnostics } = assemble(source, { dialect });
  expect(diagnostics).toEqual([]);

  const image = new Image(object);
  return { image, ...recover(image) };
}

/** Each block as `label: kind branch`, and each body as `label: mnemonics`. */
function outline(text, dialect) {
  const { image, blocks, bodies } = recovered(text, dialect);
  const kindOf = ({ header, kind, branch }) =>
    header ? `${kind.name} ${branch}` : "stray";
  const mnemonicsOf = ({ steps }) =>
    [...steps.values()].map((step) => step.instruction.form.mnemonic).join(" ");

  return {
    blocks: blocks.map((at) => `${image.nameOf(at.address)}: ${kindOf(at)}`),
    bodies: bodies.map(
      (at) => `${image.nameOf(at.address)}: ${mnemonicsOf(at)}`,
    ),
  };
}

describe("a block", () => {
  it("ends at the next header, at a template, or after its BSTOP", () => {
    const { blocks } = recovered(`
      BSTART.STD
      addi zero, 1, ->a0
      C.BSTART.FP
      FENTRY [ra ~ s0], sp!, 16
      BSTART.SYS
      C.BSTOP`);

    const sizes = blocks.map(({ address, end }) => end - address);
    expect(sizes).toEqual([4 + 4, 2, 4, 4 + 2]);
  });

  it("is a whole template, which returns or falls through", () => {
    const { blocks } = outline(`
      a: FEXIT [ra ~ s0], sp!, 16
      b: FRET.STK [ra ~ s0], sp!, 16`);

    expect(blocks).toEqual(["a: template FALL", "b: template RET"]);
  });

  it("with a short header is a call exactly if a setret comes next", () => {
    const { blocks } = outline(`
      a: C.BSTART CALL, b
         c.setret b
      b: C.BSTART DIRECT, a`);

    expect(blocks).toEqual(["a: STD CALL", "b: STD DIRECT"]);
  });

  it("knows its target and its return point", () => {
    const { image, blocks } = recovered(`
      a: BSTART.STD CALL, c, ra=b
      b: BSTART.STD
      c: BSTART.STD`);

    expect(image.nameOf(blocks[0].target)).toBe("c");
    expect(image.nameOf(returnPointOf(image, blocks[0]).address)).toBe("b");
  });

  it("has no target or body while another file may supply it", () => {
    const { image, blocks } = recovered(`
      .weak overridable
      overridable:
      BSTART.STD DIRECT, elsewhere
      BSTART.STD DIRECT, overridable
      BSTART.MPAR
      B.TEXT elsewhere`);

    expect(blocks[0].target).toBeUndefined();
    expect(blocks[1].target).toBeUndefined();
    expect(bodyAddressOf(image, blocks[2])).toBeUndefined();
  });

  it("is cut short by bits that are no instruction, and the next is still found", () => {
    const { blocks } = recovered(`
      BSTART.STD
      .quad -1
      addi zero, 1, ->a0
      BSTART.SYS`);

    expect(blocks).toMatchObject([
      { kind: { name: "STD" }, isCutShort: true },
      { kind: { name: "SYS" }, isCutShort: false },
    ]);
  });

  it("is not made of padding or data", () => {
    const { blocks } = outline(`
      a: BSTART.STD DIRECT, b
         C.BSTOP
         .p2align 4
         .quad -1
      b: BSTART.STD`);

    expect(blocks).toEqual(["a: STD DIRECT", "b: STD FALL"]);
  });

  it("may be landed on at its header, and not at its instructions", () => {
    const { blocks, branchTargets } = recovered(`
      BSTART.STD
      addi zero, 1, ->a0`);

    expect(branchTargets.has(blocks[0].address)).toBe(true);
    expect(branchTargets.has(blocks[0].instructions[0].address)).toBe(false);
  });

  it("may be landed on at each instruction of the padding before it", () => {
    const { image, blocks, branchTargets } = recovered(`
      FENTRY [ra ~ ra], sp!, 8
      .rept 3
      BSTOP
      .endr
      .rept 3
      C.BSTOP
      .endr
      BSTART.STD`);
    const [{ end }, last] = blocks;
    const offsets = Array.from({ length: 18 }, (_, at) => at);

    expect(offsets.filter((at) => branchTargets.has(end + at))).toEqual([
      0, 4, 8, 12, 14, 16,
    ]);
    expect(skipPadding(image, end)).toBe(last.address);
  });
});

describe("a body", () => {
  const lanes = "v.addi lc0.uh, 1, ->vt.w\n BSTOP";

  it("extends as far as its branches lead, and no further", () => {
    const text = `
      a: BSTART.MPAR
         B.TEXT b
      b: b.z 1f
         BSTOP
      1: ${lanes}
      c: addi zero, 1, ->a0`;

    expect(outline(text)).toEqual({
      blocks: ["a: MPAR FALL", "c: stray"],
      bodies: ["b: b.z BSTOP v.addi BSTOP"],
    });
  });

  it("is found once, however many headers in other sections name it", () => {
    const { bodies } = outline(`
      BSTART.MPAR
      B.TEXT b
      BSTART.VSEQ
      B.TEXT b
      .section .text.kernels
      b: ${lanes}`);

    expect(bodies).toEqual(["b: v.addi BSTOP"]);
  });

  it.each([".globl b", ".section .text.body"])(
    "needs no header after `%s`",
    (directive) => {
      expect(outline(`${directive}\n b: ${lanes}`)).toEqual({
        blocks: [],
        bodies: ["b: v.addi BSTOP"],
      });
    },
  );

  it("is not what an entry point names", () => {
    expect(outline(`.globl main\n main: ${lanes}`)).toEqual({
      blocks: ["main: stray"],
      bodies: [],
    });
  });

  it("is not exported scalar code, in a dialect whose functions may lack a header", () => {
    expect(outline(".globl f\n f: addi zero, 1, ->a0", "llvm")).toEqual({
      blocks: ["f: stray"],
      bodies: [],
    });
  });
});
