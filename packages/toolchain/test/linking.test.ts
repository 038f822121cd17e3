/** What the linker does to whole programs, seen by running them. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readElf, writeArchive } from "@linx/elf";
import { describe, expect, it } from "vitest";
import { assemble, check, link, run } from "../src/index.ts";

const sources = (...texts) =>
  texts.map((contents, index) => ({ name: `${index}.s`, contents }));
const fixture = (name) => ({
  name,
  contents: readFileSync(join(import.meta.dirname, "../../../fixtures", name)),
});

const section = (name) => `\n.section ${name}\n`;
const define = (name) => `\n.globl ${name}\n${name}:`;
const start = `${define("_start")} BSTART.STD\n addi zero, 0, ->a0\n`;
const add = (amount) => `BSTART.STD\n addi a0, ${amount}, ->a0\n`;
const back = "BSTART.STD RET\n setc.tgt ra\n BSTOP\n";
/** It ends in a loop, so nothing that follows can be reached. */
const exit = `BSTART.SYS\n addi zero, 93, ->a7\n acrc 1\n BSTOP\n9: BSTART.STD DIRECT, 9b\n BSTOP\n`;

/** Adds 0 + 1 + 2 + 3 to a0. */
const header = (body) =>
  `BSTART.MPAR VS8\n B.DIM zero, 4, ->lb0\n B.IOR [], [a1]\n B.TEXT ${body}
   BSTART.STD\n add a0, a1, ->a0\n addi zero, 0, ->a1\n`;
const body = (name, marks = "") =>
  `${section(`.text.body.${name}`)}${define(name)} ${marks}\n v.rdadd lc0.uh, ->ro0.d\n BSTOP\n`;

/** The address of each symbol. */
function addresses(options) {
  const { executable, diagnostics } = link(options);
  expect(diagnostics).toEqual([]);
  const { symbols } = readElf(executable).file;
  return Object.fromEntries(
    symbols.map(({ name, value }) => [name, Number(value)]),
  );
}

function statusOf(options) {
  const { status, diagnostics } = run({ maxBlocks: 1000, ...options });
  expect(diagnostics).toEqual([]);
  return status;
}

describe("gcSections", () => {
  const collected = (...texts) => ({
    files: sources(...texts),
    gcSections: true,
  });

  it("follows B.TEXT, and drops what only dead code uses", () => {
    const options = collected(
      `${start}${header("used")}${exit}
       ${section(".text.dead")}dead: ${header("unused")} BSTART.STD DIRECT, missing\n BSTOP`,
      body("unused") + body("used"),
    );
    expect(statusOf(options)).toBe(6);

    const { used, unused, dead } = addresses(options);
    expect([typeof used, unused, dead]).toEqual([
      "number",
      undefined,
      undefined,
    ]);
  });

  it.each([
    ["a block that falls through", add(1)],
    [
      "a branch that is not taken",
      "BSTART.STD COND, _start\n setc.ne a0, a0\n addi a0, 1, ->a0",
    ],
    [
      "a branch to the end",
      `BSTART.STD DIRECT, 1f\n addi a0, 1, ->a0\n${back}1:`,
    ],
    [
      "a call that returns",
      `BSTART.STD CALL, f, ra=1f\n BSTOP\n1:${section('.f, "ax"')}f: ${add(1)}${back}`,
    ],
    [
      "a label at the end",
      `BSTART.STD DIRECT, last\n addi a0, 1, ->a0\n BSTOP\n.weak last\nlast:`,
    ],
  ])("keeps the section that follows %s", (_, ending) => {
    const options = collected(
      start + ending,
      "",
      `${add(10)}${section(".text.next")}${exit}${section(".text.dead")}dead: ${back}`,
    );
    expect(statusOf(options)).toBe(11);
    expect(addresses(options).dead).toBeUndefined();
  });

  it("keeps a COMDAT group whole", () => {
    const group = (name, flags) =>
      section(`${name}, "${flags}G", @progbits, f, comdat`);
    const { f, table } = addresses(
      collected(
        `${start}BSTART.STD DIRECT, f\n BSTOP`,
        `${group(".text.f", "ax")}${define("f")} ${exit}${group(".data.f", "aw")}table: .word 1`,
      ),
    );
    expect([f, table]).not.toContain(undefined);
  });
});

describe("identical bodies", () => {
  const kernels = (extra = "", marks = "") =>
    sources(
      start + header("a") + header("b") + exit + extra,
      body("a"),
      body("b", marks),
    );

  it("are stored once, unless that is turned off", () => {
    const files = kernels();
    const [folded, apart] = [true, false].map((fold) =>
      addresses({ files, fold }),
    );
    expect(folded.b).toBe(folded.a);
    expect(apart.b).toBeGreaterThan(apart.a);
    expect(statusOf({ files })).toBe(12);
  });

  it.each([
    ["its address is taken", kernels(".data\n.dword b")],
    ["it allows a rule", kernels("", ".allow A10.5")],
  ])("stay apart if one differs in that %s", (_, files) => {
    const { a, b } = addresses({ files });
    expect(b).toBeGreaterThan(a);
  });

  it("stay apart if they refer to different data", () => {
    const reader = (name) =>
      `${section(`.text.body.${name}`)}${define(name)} addtpc %tpcrel_hi(own), ->t\n BSTOP\n.data\nown: .word 1`;
    const files = sources(
      start + header("a") + header("b") + exit,
      reader("a"),
      reader("b"),
    );
    const { a, b } = addresses({ files, check: false });
    expect(b).toBeGreaterThan(a);
  });
});

describe("in a program with more code than B.TEXT spans", () => {
  const filler = `.section .text.filler, "ax", @nobits\n.skip 33 << 20`;
  const jump = "BSTART.STD DIRECT, far\n BSTOP";

  it("each body moves to its header, and not into a fall from one file to the next", () => {
    const files = sources(
      start + header("a") + body("a"),
      jump,
      filler,
      `${back}${section(".text.far")}${define("far")} ${header("b")}${exit}${body("b")}`,
    );
    expect(statusOf({ files, check: false })).toBe(12);
  });

  it("a body that cannot be near all its headers is an error that says by how much", () => {
    const script = `SECTIONS { .text 0 : { *(.text) } .text.body 0x2000100 : { *(.text.body.*) } }`;
    const { diagnostics } = link({
      files: sources(
        `${define("_start")} BSTART.MPAR VS8\n B.TEXT a\n${exit}${body("a")}`,
      ),
      scripts: [{ name: "far.ld", contents: script }],
    });
    // B.TEXT is at 4, and reaches 0x2000000 - 2 beyond that.
    expect(diagnostics[0].message).toContain(
      `is ${0x100 - 4 + 2} bytes too far`,
    );
  });
});

describe("an archive", () => {
  const objectOf = (contents) =>
    assemble({ file: { name: "member.s", contents }, check: false }).object;
  const archive = (texts, fields) => ({
    name: "lib.a",
    contents: writeArchive(
      Object.entries(texts).map(([name, text]) => ({
        name,
        bytes: objectOf(text),
      })),
    ).bytes,
    ...fields,
  });
  const members = {
    "sum.o": body("sum"),
    "main.o": `${define("main")} BSTART.STD\n addi zero, 0, ->a0\n addi zero, 0, ->a1\n${header("sum")}${back}`,
    "bad.o": `${define("bad")} BSTART.STD RET\n BSTOP`,
  };
  const summary = ({ diagnostics }) =>
    diagnostics.map(({ code, labels }) => `${code} ${labels[0].location.file}`);

  it("gives only the members that are needed, in any order", () => {
    const files = [archive(members)];
    expect(statusOf({ files })).toBe(6);
    expect(link({ files, map: true }).map).toMatch(
      /^lib\.a\(main\.o\), for main\nlib\.a\(sum\.o\), for sum$/m,
    );
  });

  it("gives them all if it is whole, and has them all checked", () => {
    const whole = archive(members, { wholeArchive: true });
    expect(summary(link({ files: [whole] }))).toEqual(["A17 lib.a(bad.o)"]);
    expect(summary(check({ files: [archive(members)] }))).toEqual([
      "A17 lib.a(bad.o)",
    ]);
  });

  it("shows a check the body that a header needs", () => {
    const files = [
      ...sources("BSTART.MPAR VS8\n B.TEXT sum\n"),
      archive({ "sum.o": body("sum") }),
    ];
    const apart = check({ files: files.slice(0, 1) });
    expect([summary(apart).length, summary(check({ files })).length]).toEqual([
      0, 1,
    ]);
  });

  it("overrules the runtime library, even a part that is linked already", () => {
    const main = `${define("main")} BSTART.STD DIRECT, late\n BSTOP`;
    const files = [
      ...sources(main),
      archive({
        "late.o": `${define("late")} BSTART.STD DIRECT, abort\n BSTOP`,
        "abort.o": `${define("abort")} BSTART.STD\n addi zero, 7, ->a0\n${exit}`,
      }),
    ];
    expect(statusOf({ files })).toBe(7);
  });

  it.each([
    [".globl", true],
    [".weak", false],
  ])("replaces a compiled body with a `%s` one: %s", (binding, isTaken) => {
    const name = "_Z6tripleIfEvPT_S1_";
    const text = `${binding} ${name}; ${name}: v.swi.local lc0.uh, [to, lc0<<2, 0]; BSTOP`;
    const files = [fixture("compiled/triple.s"), archive({ "hand.o": text })];
    const { map } = link({ files, map: true });
    expect(map.includes(`lib.a(hand.o), for ${name}`)).toBe(isTaken);
  });

  it("names a member that is for another machine", () => {
    const file = archive({ "main.o": members["main.o"] });
    const machine = Buffer.from(file.contents).indexOf("\x7fELF") + 18;
    file.contents.set([62, 0], machine);

    const result = link({ files: [file] });
    expect(summary(result)).toEqual(["input lib.a(main.o)"]);
    expect(result.diagnostics[0].message).toContain("x86-64");
  });
});

describe.each(
  Object.entries({
    "one region, with constants among the code": `ENTRY(_start)
      MEMORY { SRAM (rwx) : ORIGIN = 0x90000000, LENGTH = 1M }
      SECTIONS { .text : { *(.text .text.* .rodata .rodata.*) } > SRAM  .data : { *(.data) } > SRAM }`,
    "bodies first, at address zero": `SECTIONS { .text.body 0 : { *(.text.body*) } .text : { *(.text*) } }`,
    "code above the data, beyond 32 bits": `SECTIONS { .data 0x100000000 : { *(.data .bss) }
      .tables : { KEEP(*(SORT_BY_INIT_PRIORITY(.init_array*))) }
      .text ALIGN(1M) : { *(.text*) . += 64K; } }`,
  }),
)("laid out with %s", (_, contents) => {
  const scripts = [{ name: "board.ld", contents }];

  it.each([
    ["examples/saxpy.s", []],
    ["runtime/constructor-priorities.s", ["runtime/parts/more-constructors.s"]],
  ])("%s runs as it does without a script", (name, others) => {
    const files = [name, ...others].map(fixture);
    const { stdout, status } = run({ files });
    const { executable } = link({ files, scripts, gcSections: true });

    for (const engine of ["reference", "fast"]) {
      const result = run({ files: [{ name, contents: executable }], engine });
      expect(result).toMatchObject({ stdout, status, diagnostics: [] });
    }
  });
});

it("says why it cannot run a layout that is too wide", () => {
  const contents =
    "SECTIONS { .text 0 : { *(.text) } .data 0x80000000 : { *(.data) } }";
  const { ending, diagnostics } = run({
    files: sources(`${start}${exit}.data\n.word 1`),
    scripts: [{ name: "wide.ld", contents }],
  });
  expect([ending, diagnostics[0].message]).toEqual([
    "error",
    expect.stringContaining("at most 1 GiB"),
  ]);
});

describe("`.ctors` under a script", () => {
  const files = [fixture("runtime/old-constructors.s")];
  const under = (contents) =>
    run({
      files,
      scripts: [
        {
          name: "a.ld",
          contents: `SECTIONS { .text 0x40000000 : { *(.text*) } ${contents} }`,
        },
      ],
    });

  it("is called if the script leaves it out, or has it in the array", () => {
    const array = `.init_array : {
      *(SORT_BY_INIT_PRIORITY(.init_array.*) SORT_BY_INIT_PRIORITY(.ctors.*)) *(.init_array .ctors) }`;
    for (const contents of ["", array])
      expect(under(contents).stdout.replaceAll("\n", "")).toBe("123456789");
  });

  it("is refused where nothing could find it", () => {
    expect(under(".ctors : { *(.ctors) }").diagnostics).toMatchObject([
      { severity: "error", code: "script" },
    ]);
  });

  it("is left to a program that labels it", () => {
    expect(under(".ctors : { __CTOR_LIST__ = .; *(.ctors) }")).toMatchObject({
      stdout: "1\n2\n3\n6\n7\n8\n9\n",
      diagnostics: [],
    });
  });
});

it.each([
  [".init_array\n.word _start", ["section"]],
  [".dtors\n.word _start", ["section"]],
  ['.init_array, "w"\n.quad _start', ["section"]],
  [".dtors\n.quad _start", []],
])("a list of functions is loaded, and holds addresses: %j", (list, codes) => {
  const files = sources(`${start}${exit}.section ${list}`);
  expect(link({ files }).diagnostics.map(({ code }) => code)).toEqual(codes);
});

it.each([
  [".section .init; BSTART; BSTOP", ["nothing calls the code in `.init`"]],
  [".section .fini; BSTART; BSTOP", ["nothing calls the code in `.fini`"]],
  [".section .init; setup: ret; .section .init_array; .quad setup", []],
  [".section .init", []],
])("the runtime does not call `%s`", (text, messages) => {
  const contents = `.globl main; main: ret; ${text}`;
  const { diagnostics } = link({ files: [{ name: "a.s", contents }] });
  expect(diagnostics.map(({ message }) => message)).toEqual(messages);
});
