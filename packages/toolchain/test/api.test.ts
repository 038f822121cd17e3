import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import * as schemas from "../src/accepted-options.ts";
import * as linx from "../src/index.ts";

const exitWith = (load) => `
        .globl _start
_start: BSTART.SYS
        ${load}
        addi zero, 93, ->a7
        acrc 1
        BSTOP
        .data
count:  .word 1
next:   .word 2
`;
const file = { name: "count.s", contents: exitWith("lw.pcr [count], ->a0") };
const messages = ({ diagnostics }) =>
  diagnostics.map(({ code, message }) => `${code}: ${message}`);

it("exports these names, which no release may take away", () => {
  expect(Object.keys(linx).sort()).toEqual([
    "assemble",
    "check",
    "disassemble",
    "formatDiagnostic",
    "link",
    "run",
  ]);
});

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const page = read("../../../docs/reference/library.md");

it("exports the types that the docs list, and no others", () => {
  const exported = read("../src/index.ts").match(
    /(?<=^export[^;]*)\b[A-Z]\w+/gm,
  );
  const listed = page.split("## Types")[1].match(/(?<=`)[A-Z]\w+/g);
  expect(exported.sort()).toEqual(listed.sort());
});

it.each([
  ["assemble", schemas.assembleSchema],
  ["check", schemas.checkSchema],
  ["disassemble", schemas.disassembleSchema],
  ["link", schemas.linkSchema],
  ["run", schemas.runSchema],
])(
  "%s takes the options that the docs give it, and no others",
  (name, taken) => {
    const documented = [...page.matchAll(/^\| (.*?) \| ([`\w ]+) \|/gm)]
      .filter(([, , functions]) => functions.includes(`\`${name}\``))
      .flatMap(([, options]) => options.match(/(?<=(?:^|, )`)\w+/g));
    const options = Object.keys(taken).filter((key) => !/^files?$/.test(key));
    expect(options.sort()).toEqual(documented.sort());
  },
);

it("gives diagnostics this shape, which no release may break", () => {
  const contents = "  BSTART.STD RET\n  BSTOP\n";
  expect(
    linx.check({ files: [{ name: "ret.s", contents }] }).diagnostics,
  ).toEqual([
    {
      severity: "error",
      code: "A17",
      message: expect.any(String),
      help: expect.any(String),
      labels: [
        {
          location: {
            file: "ret.s",
            line: 1,
            column: 3,
            length: 14,
            excerpt: "  BSTART.STD RET",
          },
          message: expect.any(String),
        },
        {
          location: {
            file: "ret.s",
            line: 2,
            column: 3,
            length: 5,
            excerpt: "  BSTOP",
          },
          message: expect.any(String),
        },
      ],
    },
  ]);
});

it("names the symbol and the instruction where there is no source", () => {
  const contents = "f: BSTART.STD\n c.movi 1, ->a0\n acrc 1\n BSTOP";
  const { object } = linx.assemble({
    file: { name: "f.s", contents },
    check: false,
  });
  const [{ labels }] = linx.check({
    files: [{ name: "f.o", contents: object }],
  }).diagnostics;
  expect(labels[0].location).toEqual({
    file: "f.o",
    symbol: "f+0x6",
    excerpt: "acrc SCT_SYS",
  });
});

it("gives the same object for a file with a byte-order mark, CRLF and no last newline", () => {
  const saved = `\ufeff${file.contents.trimEnd().replaceAll("\n", "\r\n")}`;
  for (const contents of [saved, new TextEncoder().encode(saved)]) {
    expect(linx.assemble({ file: { ...file, contents } })).toEqual(
      linx.assemble({ file }),
    );
  }
});

it("disassembles an object with its labels and relocations", () => {
  const { object } = linx.assemble({ file });
  const { text } = linx.disassemble({
    file: { name: "count.o", contents: object },
  });
  expect(text).toMatch(/_start:\n +0: +81100000 +BSTART.SYS FALL\n/);
  expect(text).toMatch(
    /hl\.lw\.pcr .* # R_LinxV5_Load_Symbol_Target_29 count\n/,
  );
});

describe("run", () => {
  it("counts what was committed: here a loop of three instructions, three times", () => {
    const contents =
      ".globl _start\n_start: BSTART.STD DIRECT, _start\n addi a0, 1, ->a0\n BSTOP";
    const result = linx.run({
      files: [{ name: "loop.s", contents }],
      maxBlocks: 3,
    });
    expect(result).toMatchObject({
      ending: "limit",
      status: undefined,
      blocks: 3,
      instructions: 9,
    });
  });

  it("stops a body that never ends, when there is a limit", () => {
    const contents =
      ".globl _start\n_start: BSTART.MPAR\n B.TEXT body\nbody: j body";
    const result = linx.run({
      files: [{ name: "spin.s", contents }],
      maxBlocks: 3,
    });
    expect(result.ending).toBe("limit");
  });

  it("writes data over a symbol", () => {
    expect(linx.run({ files: [file] }).status).toBe(1);
    expect(
      linx.run({ files: [file], set: { count: Int32Array.of(42) } }).status,
    ).toBe(42);
  });

  it.each([
    [
      { set: { count: Int32Array.of(1, 2) } },
      "cannot set `count`: it has 4 bytes, and the value has 8",
    ],
    [
      { set: { nothing: Int32Array.of(1) } },
      "cannot set `nothing`: the program has no such symbol",
    ],
    [
      { set: { _start: Int32Array.of(1) } },
      "cannot set `_start`: it is not data",
    ],
    [{ lanes: 48 }, "the number of lanes is a power of two up to 64, not 48"],
    [
      { schedule: "random" },
      "a schedule is `forward`, `reverse` or `random:SEED` with a seed of up to 9 digits, not `random`",
    ],
    [{ allow: ["A99"] }, "there is no rule `A99` to allow"],
  ])("refuses %o", (options, message) => {
    const result = linx.run({ files: [file], ...options });
    expect(result.ending).toBe("error");
    expect(messages(result)).toEqual([`option: ${message}`]);
  });

  it("runs a block whose rule is allowed", () => {
    const files = [
      { name: "std.s", contents: file.contents.replace(".SYS", ".STD") },
    ];
    expect(linx.run({ files }).ending).toBe("error");
    expect(linx.run({ files, check: false }).ending).toBe("trap");
    expect(linx.run({ files, allow: ["A4"] }).status).toBe(1);
  });

  it("shows the number of lanes in LCFR", () => {
    const contents = exitWith("ssrget LCFR, ->t\n bxu t#1, 16, 4, ->a0");
    expect(
      linx.run({ files: [{ name: "lcfr.s", contents }], lanes: 8 }).status,
    ).toBe(3);
  });
});

describe("an option of the wrong sort is a diagnostic", () => {
  const files = [file];

  it.each([
    [linx.run, { files, save: { count: null } }, "save.count"],
    [linx.run, { files, stdin: 3 }, "stdin"],
    [linx.run, { files, onDiagnostic: true }, "onDiagnostic"],
    [linx.run, { files: [{ name: "a.s" }] }, "files[0].contents"],
    [linx.link, { files, symbols: { N: 1.5 } }, "symbols.N"],
    [linx.link, { files, symbols: { N: 2n ** 64n } }, "symbols.N"],
    [linx.link, { files, symbols: new Map([["N", 1]]) }, "symbols"],
    [linx.run, { files, sanitize: "no" }, "sanitize"],
    [
      linx.run,
      { files, expect: new Map([["count", Int32Array.of(2)]]) },
      "expect",
    ],
    [linx.run, { files, load: Promise.resolve({}) }, "load"],
    [linx.run, { files, arguments: [[1, 2]] }, "arguments[0]"],
    [
      linx.run,
      { files: [{ ...file, wholeArchive: 1 }] },
      "files[0].wholeArchive",
    ],
    [linx.link, { files, scripts: file }, "scripts"],
    [linx.check, { files, allow: "A14" }, "allow"],
    [linx.check, undefined, "files"],
    [linx.assemble, {}, "file"],
    [linx.disassemble, { file, show: "code" }, "show"],
  ])("row %#", (tool, options, culprit) => {
    expect(messages(tool(options))).toEqual([
      expect.stringContaining(`option: \`${culprit}\` must be `),
    ]);
  });

  it("but null is as good as none", () => {
    expect(linx.run({ files, lanes: null, load: null }).status).toBe(1);
  });
});

// biome-ignore format: a table
it.each([
  [linx.run,         { files: [file], expected: {} },                          "expected",        "`expect`"],
  [linx.run,         { files: [file], sanitise: true },                        "sanitise",        "`sanitize`"],
  [linx.run,         { files: [file], expectations: {} },                      "expectations",    "`expect`"],
  [linx.run,         { files: [file], save: { count: { dtype: "i32" } } },     "save.count.dtype", "`type`"],
  [linx.run,         { files: [file], expect: { count: { values: [1], atol: 1 } } }, "expect.count.atol", "type, shape"],
  [linx.link,        { files: [{ ...file, wholearchive: true }] },             "files[0].wholearchive", "`wholeArchive`"],
  [linx.check,       { files: [file], check: false },                          "check",           "allow, strict"],
  [linx.assemble,    { file, isDraft: true },                                  "isDraft",         "listing"],
  [linx.disassemble, { file, shows: [] },                                      "shows",           "`show`"],
])("refuses an unknown option, and names the nearest: row %#", (tool, options, name, help) => {
  expect(tool(options).diagnostics).toMatchObject([
    {
      code: "option",
      message: `this function has no option \`${name}\``,
      help: expect.stringContaining(help),
    },
  ]);
});

it("refuses what a run could only drop", () => {
  const { executable: contents } = linx.link({ files: [file] });
  const files = [{ name: "count", contents }];

  expect(linx.run({ files, symbols: {}, arguments: ["a"] }).status).toBe(1);
  expect(messages(linx.run({ files, symbols: { N: 1 } }))).toEqual([
    expect.stringContaining("`N` cannot be defined"),
  ]);
  expect(
    messages(linx.run({ files, bareMetal: true, arguments: ["a"] })),
  ).toEqual([expect.stringContaining("has no arguments")]);
});
