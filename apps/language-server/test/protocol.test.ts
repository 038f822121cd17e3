import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { startEditor } from "./editor.ts";

const editor = await startEditor("--stdio");
const { open } = editor;
afterAll(() => editor.stop());

const kernel = `
.equ N, 64
.globl scale
scale:  BSTART.MPAR VS8
        B.DIM zero, N, ->lb0
        B.IOR [s0, s1], []
        B.TEXT body
.Lagain: BSTART.MPAR VS8
        B.DIM zero, N, ->lb0
        B.IOR [a3, s1], []
        B.TEXT body
        BSTART.STD RET
        setc.tgt ra
        BSTOP
body:   v.lwi [ri0.ud, lc0<<2, 0], ->vt.w
        v.lwi [ri1.ud, lc0<<2, 4], ->vt.w
        v.fadd vt#2.fs, vt#1.fs, ->vt.w
        v.swi vt#1.uw, [ri1.ud, lc0<<2, 0]
        BSTOP
.data
table:  .word N
`;

const codesOf = (diagnostics) => diagnostics.map(({ code }) => code);
const hoverAt = async (file, marked) =>
  (await file.at(marked, "hover"))?.contents.value;
const linesDefining = async (file, marked) =>
  (await file.at(marked, "definition")).map(file.lineOf);
const offeredAt = async (file, marked) =>
  (await file.at(marked, "completion")).items.map(({ label }) => label);
const everything = {
  start: { line: 0, character: 0 },
  end: { line: 999, character: 0 },
};

describe("diagnostics", () => {
  it("follow each edit, and go when the document closes", async () => {
    const file = await open(kernel);
    expect(file.diagnostics).toEqual([]);

    const [unbound, ...more] = await file.replace("[a3, s1]", "[a3]");
    expect([unbound.code, ...more]).toEqual(["A10.1"]);
    expect(file.lineOf(unbound)).toContain("ri1.ud, lc0<<2, 4");
    expect(file.lineOf(unbound.relatedInformation[0].location)).toContain(
      ".Lagain",
    );
    expect(await file.close()).toEqual([]);
  });

  it("move with their lines when an edit changes no byte", async () => {
    const file = await open("1: BSTART.STD COND, 1b");
    const [{ code, range }] = await file.replace("1:", "# 循环\n1:");
    expect([code, range.start.line]).toEqual(["A14", 1]);
  });

  it("mark the call of a macro, and relate the line of an included file", async () => {
    editor.write("bump.inc", ".macro bump r\n  addi \\r, 1, ->nowhere\n.endm");
    const file = await open('.include "bump.inc"\nBSTART.STD\n  bump a0\n');
    const [error] = file.diagnostics;
    expect(file.textOf(error)).toBe("bump a0");
    expect(error.relatedInformation[0].location).toMatchObject({
      uri: editor.uriOf("bump.inc"),
      range: { start: { line: 1 } },
    });
  });

  it("follow an included file that is edited and not saved", async () => {
    const included = await open(".equ STEP, 1", "step.inc");
    const file = await open(
      '.include "step.inc"\nBSTART.STD\naddi a0, STEP, ->a0',
    );
    expect(file.diagnostics).toEqual([]);

    const published = file.published();
    await included.replace("1", "99999");
    expect((await published).map(file.textOf)).toEqual(["STEP"]);
  });

  it("count UTF-16 code units, whatever the line ends", async () => {
    const file = await open(
      "# 加一\r\nBSTART.STD\r\n/* 𠮷 */ adi a0, 1, ->a0\r\n",
    );
    expect(file.diagnostics.map(({ range }) => range)).toEqual([
      { start: { line: 2, character: 9 }, end: { line: 2, character: 12 } },
    ]);
  });

  it("take the flags of the command", async () => {
    const other = await startEditor("--allow", "A14", "--defsym", "K=1");
    const text = "1: BSTART.STD COND, 1b\naddi a0, K, ->a0";
    expect((await other.open(text)).diagnostics).toEqual([]);
    expect(await other.stop()).toBe(0);
  });

  it("say that a file for the C preprocessor is not checked", async () => {
    const { diagnostics } = await open("#define A 1\n", "defines.S");
    expect(diagnostics).toMatchObject([{ code: "preprocessor", severity: 2 }]);
  });

  const examples = join(import.meta.dirname, "../../../fixtures/examples");
  it("find nothing in the examples", async () => {
    for (const name of readdirSync(examples)) {
      const file = await open(readFileSync(join(examples, name), "utf8"));
      expect(file.diagnostics, name).toEqual([]);
      await file.close();
    }
  });
});

describe("half-typed code", () => {
  it("hides no mistake of another block", async () => {
    const file = await open("BSTART.STD\naddi a0,\n1: BSTART.STD COND, 1b\n");
    expect(codesOf(file.diagnostics)).toEqual(["syntax", "A14"]);
  });

  it.each([
    ["B.IOR [s0, s1], []", "B.IOR [s0,"],
    ["scale:  BSTART.MPAR VS8", "scale:  BSTART.MP"],
    ["v.lwi [ri0.ud, lc0<<2, 0], ->vt.w", "v.lwi [ri0"],
    ["B.TEXT body", "B.TEXT .Lbo"],
    ["setc.tgt ra", "setc.t"],
  ])("is one error in place of `%s`", async (whole, half) => {
    const file = await open(kernel.replace(whole, half));
    expect(file.diagnostics.map(file.lineOf)).toEqual([
      expect.stringContaining(half),
    ]);
  });

  it("is one error in the midst of many blocks and sections", async () => {
    const loop = (condition) => `1: BSTART.STD COND, 1b\n${condition}\n`;
    const sound = loop("setc.ne a0, zero").repeat(9);
    const file = await open(
      [sound, loop("setc."), sound, ".section .text.cold", sound, loop("")]
        .concat(".text", sound, loop("setc.l"), sound)
        .join("\n"),
    );
    expect(codesOf(file.diagnostics).sort()).toEqual([
      "A14",
      "instruction",
      "instruction",
    ]);
  });

  it("leads from the bad line and from later ones, but not across it", async () => {
    const file = await open(`BSTART.STD
      addi a0, 1, ->t
      add t#1,
      addi a0, 2, ->t
      sub t#1, t#2, ->a0`);
    expect(await linesDefining(file, "add |t#1")).toEqual(["addi a0, 1, ->t"]);
    expect(await linesDefining(file, "sub |t#1")).toEqual(["addi a0, 2, ->t"]);
    expect(await linesDefining(file, "|t#2")).toEqual([]);
    expect(await hoverAt(file, "|t#2")).toContain("error");
  });

  it("keeps what comes before an unclosed macro", async () => {
    const file = await open(`${kernel}.macro more\n`);
    expect(codesOf(file.diagnostics)).toEqual(["directive"]);
    expect(await hoverAt(file, "|ri0")).toContain("ri0 = s0");
  });
});

describe("relative registers", () => {
  it("lead to the instruction of a body", async () => {
    const file = await open(kernel);
    expect(await linesDefining(file, "vt#|2")).toEqual([
      "body:   v.lwi [ri0.ud, lc0<<2, 0], ->vt.w",
    ]);
    expect(await hoverAt(file, "vt#1.u|w")).toContain("17: v.fadd");
  });

  it("lead to each producer where paths join, around a loop too", async () => {
    const file = await open(`BSTART.STD
      addi a0, 1, ->t
      addi a0, 2, ->u
   1: BSTART.STD COND, 1b
      setc.ne t#1, zero
      addi a0, 3, ->t`);
    expect(await linesDefining(file, "|t#1")).toEqual([
      "addi a0, 1, ->t",
      "addi a0, 3, ->t",
    ]);
  });

  it("lead to the blocks that made a tile or ACC", async () => {
    const file = await open(`.globl f
   f: TLOAD.ND2NZ <LB0:16, LB1:16, FP16>, [a0], ->U<512B>
      TLOAD.ND2ZN <LB0:16, LB1:16, FP16>, [a1], ->U<512B>
      TMATMUL <M:16, N:16, K:16, FP16>, U#2.reuse, U#1.reuse, ->ACC<1KB>
      BSTART.STD COND, 1f
      addi a0, 1, ->u
      setc.eq a2, zero
      TMATMUL.ACC <M:16, N:16, K:16, FP16>, U#2, U#1, ACC, ->ACC<1KB>
   1: ACCCVT NZ2ND, <Row:16, Col:16, FP32>, ACC, ->T<1KB>
      TSTORE <LB0:16, LB1:16, FP32>, T#2, [a2]`);
    const firstWords = async (marked) =>
      (await linesDefining(file, marked)).map((line) => /T\S+/.exec(line)[0]);
    expect(await firstWords("|U#2, U#1")).toEqual(["TLOAD.ND2NZ"]);
    expect(await firstWords("|ACC, ->T")).toEqual(["TMATMUL", "TMATMUL.ACC"]);
    expect(await hoverAt(file, "|T#2")).toContain("caller");
  });

  it("lead into a macro, and out of it for each call", async () => {
    const file = await open(`.macro twice
      add t#1, t#1, ->t
      .endm
      BSTART.STD
      addi a0, 1, ->t
      twice
      twice`);
    expect(await linesDefining(file, "add |t#1")).toEqual([
      "addi a0, 1, ->t",
      "add t#1, t#1, ->t",
    ]);
  });

  it("count from where a macro uses them, if they are its arguments", async () => {
    const file = await open(`.macro use value, tile
      BSTART.STD
      addi t#2, 7, ->t
      add \\value, zero, ->a0
      TSTORE <LB0:16, LB1:16, FP32>, \\tile, [a2]
      .endm
      TLOAD <LB0:16, LB1:16, FP32>, [a0], ->U<1KB>
      BSTART.STD
      addi a0, 1, ->t
      addi a0, 2, ->t
      use t#2, U#1`);
    expect(await linesDefining(file, "use |t#2")).toEqual(["addi a0, 2, ->t"]);
    expect(await hoverAt(file, "|U#1")).toContain("7: TLOAD");
  });

  it("say that an IND block may bring another value", async () => {
    const file = await open(`BSTART.STD IND
      setc.tgt a0
      BSTART.STD
      addi a0, 2, ->t
      addi t#1, 3, ->t
      BSTART.STD
      add t#1, zero, ->a0`);
    expect(await hoverAt(file, "add |t#1")).toMatch(/5: addi.*computed/s);
    expect(await hoverAt(file, "addi |t#1")).not.toContain("computed");
  });
});

describe("formals", () => {
  it("show what each header binds, once where they agree", async () => {
    const file = await open(kernel);
    const hints = await file.ask("inlayHint", { range: everything });
    expect(hints.map(({ position, label }) => [position, label])).toEqual([
      [file.find("ri0.ud|"), "= s0 | a3"],
      [file.find("v.lwi [ri1.ud|"), "= s1"],
      [file.find("uw, [ri1.ud|"), "= s1"],
    ]);
    expect(await linesDefining(file, "|ri0")).toEqual([
      "B.IOR [s0, s1], []",
      "B.IOR [a3, s1], []",
    ]);
  });

  const farBody = "far: v.lwi [ri0.ud, lc0<<2, 0], ->vt.w\nBSTOP\n";
  it.each([
    ["names the body's symbol", "far.s", ".globl far\n", ""],
    ["includes the body", "far.inc", "", '.include "far.inc"'],
  ])("are bound by an open file that %s", async (_, name, exports, include) => {
    const body = await open(exports + farBody, name);
    const refreshed = editor.hintsRefreshed();
    const header = await open(`MPAR far, <LB0:8>, [s3]\nret\n${include}`);
    await refreshed;

    const hints = await body.ask("inlayHint", { range: everything });
    expect(hints.map(({ label }) => label)).toEqual(["= s3"]);
    expect(await body.at("|ri0", "definition")).toMatchObject([
      { uri: header.uri },
    ]);
    expect(await hoverAt(header, "|far")).toContain("far: v.lwi");
    await Promise.all([body.close(), header.close()]);
  });

  it("include tiles, scratch, outputs and bounds", async () => {
    const file = await open(`
      VPAR body, <LB0:a0+2>, U#3, ->S<1KB>, [a2]
body: v.lwi.local [ta, lc0<<2, 0], ->vt.w
      v.swi.local vt#1.uw, [ts, lc0<<2, 0]
      v.rdadd lb0.uh, ->ro0.d
      BSTOP`);
    const hints = await file.ask("inlayHint", { range: everything });
    expect(hints.map(({ label }) => label)).toEqual([
      "= U#3",
      "= S<1KB>",
      "= a0+2",
      "= a2",
    ]);
  });
});

describe("hover", () => {
  it("gives an instruction's bytes, syntax, bits and meaning", async () => {
    const file = await open("BSTART.STD\naddi zero, 0, ->zero");
    const text = await hoverAt(file, "ad|di");
    for (const part of ["15 00 00 00", "addi SrcL", "0010101", "RegDst ="])
      expect(text).toContain(part);
  });

  it("explains the operation that a header selects", async () => {
    const file = await open("BSTART.TMA TSTORE, FP32");
    expect(await hoverAt(file, "|TSTORE")).toContain("TSTORE <LB0");
  });

  it("gives a symbol's definition, and nothing in a comment", async () => {
    const file = await open(`${kernel}# about N`);
    expect(await hoverAt(file, ".word |N")).toContain(".equ N, 64");
    expect(await hoverAt(file, "about |N")).toBeUndefined();
  });
});

describe("completion", () => {
  const words = ["addi", "fadd", "acrc", "setc.eq", "v.fadd", "BSTART.STD"];
  it.each([
    ["BSTART.STD", "addi BSTART.STD"],
    ["1: BSTART.STD COND, 1b", "addi setc.eq BSTART.STD"],
    ["BSTART.FP", "addi fadd BSTART.STD"],
    ["BSTART.SYS", "addi acrc BSTART.STD"],
    ["BSTART.MPAR VS8", "BSTART.STD"],
    ["MPAR b, <LB0:1>\nb: addi zero, 0, ->t", "addi v.fadd"],
    ["MPAR b, <LB0:1>\nb:", "addi v.fadd"],
    ["MPAR b, <LB0:1>\nBSTART.SYS\n.section .text.b\nb:", "addi v.fadd"],
    ["BSTART.STD DIRECT, b\nb: BSTART.SYS", "addi acrc BSTART.STD"],
  ])("fits the block after `%s`", async (start, wanted) => {
    const offered = await offeredAt(await open(`${start}\n  q`), "  q|");
    expect(words.filter((word) => offered.includes(word)).join(" ")).toBe(
      wanted,
    );
  });

  it("offers a vector block only its tiles, and suffixes after their stem", async () => {
    const file = await open("VPAR b, <LB0:1>\nb: v.lwi.\nBSTOP");
    const offered = await offeredAt(file, "v.lwi.|");
    expect(offered).toContain("v.lwi.local");
    expect(offered).not.toContain("v.lwi");
  });

  it("offers a body with no header in sight what some body admits", async () => {
    const file = await open(".globl b\nb: addi zero, 0, ->t\n  q\nBSTOP");
    const offered = await offeredAt(file, "  q|");
    const wanted = ["v.fadd", "c.add", "setc.eq", "acrc"];
    expect(wanted.filter((word) => offered.includes(word))).toEqual(["v.fadd"]);
  });

  it("offers operands, symbols and directives, and nothing in a comment", async () => {
    const file = await open(`${kernel}.p2 # so`);
    expect(await offeredAt(file, "v.fadd vt#2.|")).toContain("vt#2.fh");
    expect(await offeredAt(file, "B.TEXT b|")).toContain("body");
    expect(await offeredAt(file, "v.fadd vt#2.fs, vt#1.fs, ->|")).toContain(
      "vu",
    );
    expect(await offeredAt(file, ".p2|")).toContain(".p2align");
    expect(await offeredAt(file, "# so|")).toEqual([]);
  });

  it("documents the item that is chosen", async () => {
    const file = await open("BSTART.STD\nmu");
    const { items } = await file.at("mu|", "completion");
    const item = await editor.connection.sendRequest(
      "completionItem/resolve",
      items.find(({ label }) => label === "mul"),
    );
    expect(file.textOf(item.textEdit)).toBe("mu");
    expect(item.documentation.value).toContain("mul SrcL, SrcR");
  });
});

describe("names", () => {
  const context = { includeDeclaration: false };
  const renamed = async (file, marked, newName) =>
    (await file.at(marked, "rename", { newName })).changes;

  it("lead to their definitions and references", async () => {
    const file = await open(kernel);
    expect(await linesDefining(file, "zero, |N")).toEqual([".equ N, 64"]);
    const uses = await file.at("|body:", "references", { context });
    expect(uses.map(({ range }) => range.start.line)).toEqual([6, 10]);
  });

  it("include numeric labels, macros and parameters", async () => {
    const file = await open(`.macro go to
      BSTART.STD DIRECT, \\to
      .endm
      1: go 1f
      1: GO 1b`);
    expect(await linesDefining(file, "|1f")).toEqual(["1: GO 1b"]);
    expect(await linesDefining(file, "|1b")).toEqual(["1: GO 1b"]);
    expect(await linesDefining(file, "|GO")).toEqual([".macro go to"]);
    expect(await linesDefining(file, "\\|to")).toEqual([".macro go to"]);
  });

  it("are renamed, and keywords and registers of their spelling are not", async () => {
    const file = await open(`.equ N, 16
      TMATMUL <M:16, N:N, K:16, FP16>, T#2, T#1, ->ACC<1KB>
      ACCCVT NZ2ND, <Row:16, Col:16, FP32>, ACC, ->N<1KB> # N
      BSTART.STD DIRECT, RET
 RET: BSTART.STD RET`);
    const startsOf = (changes) => changes[file.uri].map((at) => at.range.start);
    expect(startsOf(await renamed(file, ".equ |N", "WIDTH"))).toEqual(
      [".equ |N", "N:|N"].map(file.find),
    );
    expect(startsOf(await renamed(file, "|RET:", "done"))).toEqual(
      ["DIRECT, |RET", "|RET:"].map(file.find),
    );
  });

  it("are renamed in the open files that share them", async () => {
    const home = await open(".globl shared\nshared: .word 0");
    const user = await open(".dword shared");
    await open("shared: .word 1");
    const changes = await renamed(user, "|shared", "common");
    expect(Object.keys(changes).sort()).toEqual([home.uri, user.uri].sort());
  });

  it("are not renamed to what would break", async () => {
    const file = await open(kernel);
    expect(await file.at("|table", "prepareRename")).toBeDefined();
    await expect(file.at("|s0", "prepareRename")).rejects.toThrow("symbol");
    await expect(renamed(file, "|table", "body")).rejects.toThrow("in use");
    await expect(renamed(file, "|table", "a0")).rejects.toThrow("register");
    await expect(renamed(file, "|table", "a b")).rejects.toThrow("not a name");
  });

  it("make an outline", async () => {
    const symbols = await (await open(kernel)).ask("documentSymbol");
    const rowOf = ({ name, detail, range, children }) => [
      `${detail} ${name} ${range.start.line}-${range.end.line}`,
      ...children.flatMap(rowOf),
    ];
    expect(symbols.map(rowOf)).toEqual([
      ["constant N 1-1"],
      ["code scale 3-13", "code .Lagain 7-13"],
      ["body body 14-19"],
      ["data table 20-20"],
    ]);
  });
});

it("colours each word by what it is", async () => {
  const text = "f: BSTART.STD FALL /* 一\r\n二 */; addi t#1, 4, ->a0 # 𠮷\r\n";
  const { data } = await (await open(text)).ask("semanticTokens/full");
  const { tokenTypes } = editor.capabilities.semanticTokensProvider.legend;

  const tokens = [];
  for (let at = 0, line = 0, column = 0; at < data.length; at += 5) {
    const [down, right, length, type] = data.slice(at);
    line += down;
    column = down > 0 ? right : column + right;
    const word = text.split("\r\n")[line].slice(column, column + length);
    tokens.push(`${word} ${tokenTypes[type]}`);
  }
  expect(tokens).toEqual([
    "f namespace",
    "BSTART.STD keyword",
    "FALL enumMember",
    "/* 一 comment",
    "二 */ comment",
    "addi function",
    "t#1 type",
    "4 number",
    "a0 variable",
    "# 𠮷 comment",
  ]);
});
