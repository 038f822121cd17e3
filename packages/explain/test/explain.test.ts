import { allRules, instructionSet } from "@linx/isa";
import { describe, expect, it } from "vitest";
import { topicsOf } from "../src/explain.ts";
import {
  explain,
  explanationText,
  objectionToAllowing,
  whyUnexplained,
} from "../src/index.ts";

const formOf = (name, dialect?) => explain(name, dialect)[0].forms[0];
const textOf = (name) => explain(name).map(explanationText).join("\n");

describe.each(["manual", "llvm"])("in the %s dialect", (dialect) => {
  const isa = instructionSet(dialect);
  const explained = topicsOf(isa).map((name) => ({
    name,
    explanations: explain(name.toUpperCase(), dialect),
  }));
  const forms = explained
    .flatMap(({ explanations }) => explanations)
    .flatMap((explanation) => explanation.forms ?? []);

  it("explains every mnemonic, operation and code, in any case", () => {
    for (const { name, explanations } of explained) {
      expect(explanations.length, name).toBeGreaterThan(0);
      expect(explanations.map(explanationText).join(""), name).not.toMatch(
        /undefined\b(?!-)|\[object/,
      );
    }
    expect(forms.length).toBeGreaterThanOrEqual(isa.forms.length);
  });

  it("draws each bit of each form once", () => {
    for (const { bits, size, syntax } of forms) {
      const starts = bits.map(({ high }) => high + 1);
      const ends = bits.map(({ low }) => low);
      expect([...starts, 0], syntax[0]).toEqual([8 * size, ...ends]);
    }
  });

  it("gives each form a block, and names in its meaning only its own operands", () => {
    for (const { syntax, meaning, places } of forms) {
      const code = meaning.code.join("\n");
      const names = code.match(/\b(Src\w+|Reg\w+|imm\w*|shamt|label)\b/g) ?? [];

      expect(places.blocks, syntax[0]).not.toEqual([]);
      expect(code, syntax[0]).not.toMatch(/\b(s\d|ri\d|vt|zero|trap)\b/);
      for (const name of names) expect(syntax.join()).toContain(name);
    }
  });
});

describe("an instruction", () => {
  // biome-ignore format: a table
  it.each([
    ["addi",        "addi SrcL, imm, ->RegDst",               ["RegDst = SrcL + imm"]],
    ["subw",        "subw SrcL, SrcR{<<shamt}, ->RegDst",     ["RegDst = sext32(SrcL - (SrcR << shamt))"]],
    ["lui",         "lui imm, ->RegDst",                      ["RegDst = imm << 12"]],
    ["addtpc",      "addtpc imm, ->RegDst",                   ["RegDst = pc + (imm << 12)"]],
    ["bic",         "bic SrcL, imms, imml, ->RegDst",         ["RegDst = SrcL & ~field(imms, imml)"]],
    ["lhui",        "lhui [SrcL, imm], ->RegDst",             ["RegDst = memory16[SrcL + imm]"]],
    ["sw",          "sw SrcD, [SrcL, SrcR<<2]",               ["memory32[SrcL + (SrcR << 2)] = SrcD"]],
    ["b.ltu",       "b.ltu SrcL, SrcR, label",                ["if SrcL <u SrcR: goto label"]],
    ["fcvtz.fs2sw", "fcvtz.suffix SrcL, ->RegDst",            ["RegDst = convert.fp32.s32.towardZero(SrcL)"]],
    ["v.mov",       "v.mov SrcL, ->RegDst",                   ["for each lane, active or not:", "  RegDst = SrcL"]],
    ["v.fmadd",     "v.fmadd SrcL, SrcR, SrcD, ->RegDst, {rm}, {nosat | sat}, {vlen=vlen}",
      ["for each active lane:", "  RegDst = fma.fp64(SrcL, SrcR, SrcD)"]],
  ])("%s has its syntax and its meaning", (name, syntax, code) => {
    expect(formOf(name)).toMatchObject({ syntax: [syntax], meaning: { code } });
  });

  it("has the meaning of its dialect", () => {
    expect(formOf("addtpc", "llvm").meaning.code).toEqual([
      "RegDst = page(pc) + (imm << 12)",
    ]);
    expect(formOf("csel").meaning.code).toEqual([
      "RegDst = SrcD ? SrcL : SrcR",
    ]);
    expect(formOf("csel", "llvm").meaning.code).toEqual([
      "RegDst = SrcD ? SrcR : SrcL",
    ]);
  });

  it("is shown with operands that suit its suffix", () => {
    const { code, notes } = formOf("v.fcvt.fp322fp16").meaning;

    expect(code.join()).toContain("convert.fp32.fp16(");
    expect(code.join()).not.toContain("trap");
    expect(notes[0]).toContain("SrcL.fs, RegDst.h");
  });

  it("names the second source of a convert only where the types have room for it", () => {
    const codeOf = (name) => formOf(name).meaning.code.join();

    expect(codeOf("v.fcvt.fp322fp16x2")).toContain("SrcR");
    expect(codeOf("v.fcvt.fp322fp16")).not.toContain("SrcR");
  });

  it("says what its numbers may be", () => {
    expect(formOf("lwi").operands).toContainEqual({
      name: "imm",
      takes: "-8192 to 8188, in steps of 4",
    });
  });

  it("has its bits drawn as fields", () => {
    expect(textOf("addi")).toContain(
      [
        "   31 20 19 15 14 12 11   7 6     0",
        "  +-----+-----+-----+------+-------+",
        "  | imm |SrcL | 000 |RegDst|0010101|",
      ].join("\n"),
    );
  });

  it("says what an intrinsic does", () => {
    expect(textOf("mcopy")).toContain("copyMemory(to, from, count) copies");
  });

  // biome-ignore format: a table
  it.each([
    ["add",        "STD SYS FP VSEQ VPAR MPAR MSEQ"],
    ["c.add",      "STD SYS FP"],
    ["lwi",        "STD SYS FP MPAR MSEQ"],
    ["fadd",       "FP"],
    ["acrc",       "SYS"],
    ["j",          "VSEQ VPAR MPAR MSEQ"],
    ["v.lw",       "MPAR MSEQ"],
    ["v.lw.local", "VSEQ VPAR MPAR MSEQ"],
    ["B.TEXT",     "VSEQ VPAR MPAR MSEQ"],
  ])("%s is admitted by %s", (name, blocks) => {
    expect(formOf(name).places.blocks.join(" ")).toBe(blocks);
  });
});

describe("a tile operation", () => {
  it("has its selector among the fixed bits of its header", () => {
    const [{ bits, block }] = explain("tmatmul.acc");

    expect(block).toBe("CUBE");
    expect(bits.map(({ label }) => label)).toEqual([
      "DataType",
      ["00", "00010", "00110", "001000110000001"].join(""),
    ]);
  });

  it("has its meaning in terms of its sources", () => {
    expect(explain("TROWEXPANDSUB")[0].meaning.code.at(-1).trim()).toBe(
      "out[i, j] = sub(a[i, j], column[i, 0])",
    );
  });

  it.each(["TMATMUL.ACC", "TGEMVMX.ACC", "ACCCVT"])(
    "%s has ACC among its inputs",
    (name) => {
      expect(explain(name)[0].syntax).toContain(", ACC, ");
    },
  );

  it("is found with its layout, and says when the dialect lacks it", () => {
    expect(explain("TLOAD.ND2NZ")).toMatchObject([{ name: "TLOAD" }]);
    expect(textOf("TGATHER")).toMatch(/no selector in\s+manual/);
  });
});

it("gives a rule its reason, its kinds and both examples", () => {
  const { reason, wrong, right } = allRules()["A6.8"];
  const text = textOf("a6.8").replace(/\s+/g, " ");

  expect(text).toContain(reason);
  expect(text).toContain("Kind: static");
  expect(text).toContain(`Wrong: ${wrong.join(" ")} Right: ${right.join(" ")}`);
});

it("gives both meanings of a name that has two", () => {
  expect(explain("assert").map(({ kind }) => kind)).toEqual([
    "instruction",
    "code",
  ]);
});

it.each([
  ["v.fmdad", "`v.fmadd`"],
  ["TMATMLU", "`TMATMUL`"],
  ["tile_shape", "`tile-shape`"],
  ["fadd.wrong", "`fadd`"],
])("suggests for %s %s", (name, suggestion) => {
  expect(explain(name)).toEqual([]);
  expect(whyUnexplained(name).help).toContain(suggestion);
});

it("suggests the other dialect, or nothing", () => {
  expect(whyUnexplained("v.mov", "llvm").help).toContain("--dialect manual");
  for (const name of ["", "constructor", "q".repeat(100_000)])
    expect(whyUnexplained(name).help).toBeUndefined();
});

it.each([
  ["a14", /did you mean `A14`/],
  ["tile-shap", /did you mean `tile-shape`/],
  ["B12", /allow A10\.4/],
  ["B1", /no program can break/],
  ["syntax", /code of the tools/],
])("says why %s cannot be allowed", (name, reason) => {
  expect(Object.values(objectionToAllowing(name)).join()).toMatch(reason);
});
