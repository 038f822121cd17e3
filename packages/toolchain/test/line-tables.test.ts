import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Image } from "@linx/blocks";
import { LineTable } from "@linx/disassembler";
import { readElf } from "@linx/elf";
import { caseCount } from "@linx/test-support/sizes";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  assemble,
  check,
  disassemble,
  formatDiagnostic,
  link,
  run,
} from "../src/index.ts";

const texts = {
  "main.s": `.include "lib/twice.inc"
    .globl _start
    _start: BSTART.STD FALL
    twice a0
    .include "lib/step.inc"
    BSTART.STD DIRECT, other
    .space 400

    .section .text.cold
    cold: BSTART.STD FALL`,
  "lib/twice.inc": `.macro twice r
    addi \\r, 1, ->\\r
    c.movr \\r, ->t
    .endm`,
  "lib/step.inc": "# one step\n\n twice a1\n ldi [zero, 0], ->a0",
  "other.s": `${"\n".repeat(299)}.globl other\nother: BSTART.STD DIRECT, other`,
};
const include = (name) => texts[name] && { name, contents: texts[name] };
const options = { include, debugInfo: true };

/** Worked out from the sizes of the instructions: a symbol, an offset from it, a file and a line. */
const expected = [
  ["_start", 0, "main.s", 3],
  ["_start", 4, "lib/twice.inc", 2],
  ["_start", 8, "lib/twice.inc", 3],
  ["_start", 10, "lib/twice.inc", 2],
  ["_start", 14, "lib/twice.inc", 3],
  ["_start", 16, "lib/step.inc", 4],
  ["_start", 20, "main.s", 6],
  ["_start", 26, "main.s", 7],
  ["cold", 0, "main.s", 10],
  ["other", 0, "other.s", 301],
];

function built({ object, executable, diagnostics }) {
  expect(diagnostics).toEqual([]);
  return object ?? executable;
}

const objects = ["main.s", "other.s"].map((name) => ({
  name: name.replace(".s", ".o"),
  contents: built(assemble({ file: include(name), ...options })),
}));
const program = {
  name: "program",
  contents: built(link({ files: objects, runtime: false })),
};

function open(bytes) {
  const { file } = readElf(bytes);
  const image = new Image(file);
  const addressOf = (symbol, offset = 0) =>
    image.symbols.find(({ name }) => name === symbol).address + offset;
  return { file, addressOf, table: new LineTable(file, image) };
}

/** What a GNU tool prints of an executable. It must not complain. */
function gnu(skip, bytes, tool, ...words) {
  skip(
    !/GNU/.test(spawnSync(tool, ["--version"]).stdout),
    `GNU ${tool} is not installed`,
  );

  const cwd = mkdtempSync(join(tmpdir(), "linx-lines-"));
  writeFileSync(join(cwd, "a.out"), bytes);
  const env = { ...process.env, LC_ALL: "C" };
  const { stdout, stderr } = spawnSync(tool, words, {
    cwd,
    env,
    encoding: "utf8",
  });
  rmSync(cwd, { recursive: true });

  expect(stderr).toBe("");
  return stdout;
}

function decodedRows(skip, bytes) {
  const text = gnu(
    skip,
    bytes,
    "readelf",
    "-W",
    "--debug-dump=decodedline",
    "a.out",
  );
  return [...text.matchAll(/^(\S+) +(\d+) +(0x\w+) .*?(x?)$/gm)].map(
    ([, file, line, address, mark]) => [
      file,
      Number(line),
      Number(address),
      mark === "x",
    ],
  );
}

describe("the line table of source", () => {
  const { addressOf, table } = open(program.contents);

  it("follows includes and macros, in an object and after linking", () => {
    const rowsOf = ({ table }) =>
      table.lines.map(({ address, file, line }) => [address, file, line]);
    const placed = ({ addressOf }, rows) =>
      rows
        .map(([symbol, offset, ...place]) => [
          addressOf(symbol, offset),
          ...place,
        ])
        .sort(([a], [b]) => a - b);

    const object = open(objects[0].contents);
    expect(rowsOf(object)).toEqual(placed(object, expected.slice(0, -1)));
    expect(rowsOf({ table })).toEqual(placed({ addressOf }, expected));
  });

  it("is the same when the linker is given the source", () => {
    const files = ["main.s", "other.s"].map(include);
    expect(
      open(built(link({ files, ...options, runtime: false }))).table.lines,
    ).toEqual(table.lines);
  });

  it("leads from any byte to its line", () => {
    expect(table.lineAt(addressOf("_start", 19))).toMatchObject({
      file: "lib/step.inc",
      line: 4,
    });
    expect(table.lineAt(addressOf("_start", -1))).toBeUndefined();
  });

  it("is decoded by readelf", ({ skip }) => {
    const rows = decodedRows(skip, program.contents);
    const rowsAt = (offset) =>
      rows
        .filter((row) => row[2] === addressOf("_start", offset))
        .map(([file, line]) => `${file}:${line}`);
    expect(rowsAt(10)).toEqual(["main.s:5", "step.inc:3", "twice.inc:2"]);
    expect(rowsAt(14)).toEqual(["step.inc:3", "twice.inc:3"]);

    // The last row at an address is that of the code itself.
    expect(rows.filter((row, at) => row[2] !== rows[at + 1]?.[2])).toEqual(
      expected.map(([symbol, offset, file, line]) => [
        file.replace("lib/", ""),
        line,
        addressOf(symbol, offset),
        true,
      ]),
    );
  });

  it("is found by addr2line", ({ skip }) => {
    const addresses = expected.map(([symbol, offset]) =>
      addressOf(symbol, offset + 1).toString(16),
    );
    const places = gnu(skip, program.contents, "addr2line", ...addresses)
      .trim()
      .split("\n");
    expect(places.map((place) => place.replace(/^(\.\/)+/, ""))).toEqual(
      expected.map(([, , file, line]) => `${file}:${line}`),
    );
  });

  it("is written only on request", () => {
    const { file } = open(built(assemble({ file: include("other.s") })));
    expect(file.sections.map(({ name }) => name)).toEqual([".text"]);
  });

  it("gives a trap in an executable or an object its file and line", () => {
    for (const files of [[program], objects]) {
      const [trap] = run({ files, runtime: false }).diagnostics;
      expect(trap.labels[0].location.source).toEqual({
        file: "lib/step.inc",
        line: 4,
      });
      expect(formatDiagnostic(trap)).toContain(
        `--> lib/step.inc:4 (${files[0].name}: _start+0x10)`,
      );
    }
  });

  it("gives a finding in an object its file and line", () => {
    const file = {
      name: "f.s",
      contents: "f: BSTART.STD FALL\n\n BSTART.STD RET",
    };
    const contents = built(assemble({ file, debugInfo: true, check: false }));
    const [finding] = check({ files: [{ name: "f.o", contents }] }).diagnostics;
    expect(finding.labels[0].location).toMatchObject({
      file: "f.o",
      source: { file: "f.s", line: 3 },
    });
  });

  it("goes into the listing, with the text of each line that can be had", () => {
    const notesOf = (show, include) =>
      disassemble({ file: objects[1], show, include }).text.match(/^#.*/gm);
    const text = "# other: BSTART.STD DIRECT, other";

    expect(notesOf(["lines"], include)).toEqual(["# other.s:301"]);
    expect(notesOf(["source"], include)).toEqual([text]);
    expect(notesOf(["source", "lines"], include)).toEqual([
      "# other.s:301",
      text,
    ]);
    expect(notesOf(["source"])).toEqual(["# other.s:301"]);
  });

  it("when damaged, costs no more than a warning", () => {
    const changes = fc.array(
      fc.tuple(fc.nat(), fc.constantFrom(0, 1, 0x7f, 0x80, 0xff)),
      { minLength: 1, maxLength: 4 },
    );
    const messages = new Set();
    const property = fc.property(
      fc.constantFrom(objects[0], program),
      changes,
      ({ name, contents }, changes) => {
        const file = { name, contents: contents.slice() };
        const { bytes } = readElf(file.contents).file.sections.find(
          ({ name }) => name === ".debug_line",
        );
        for (const [at, byte] of changes) bytes[at % bytes.length] = byte;

        const { text, diagnostics } = disassemble({
          file,
          show: ["source"],
          include,
        });
        expect(text).toContain("ldi [zero, 0], ->a0");
        for (const { severity, message } of diagnostics)
          messages.add(`${severity}: ${message}`);
      },
    );
    fc.assert(property, { seed: 56, numRuns: caseCount(30, 150) });

    expect(messages).toContain(
      "warning: the line table cannot be read: it is cut short",
    );
    for (const message of messages)
      expect(message).toMatch(/^warning: the line table/);
  });
});

describe("the line table of a compiler", () => {
  const contents = `
    .file "sum.c"
    .file 0 "/src" "sum.c" md5 0x0123456789abcdef0123456789abcdef
    .file 3 "/usr/include/limits.h" source "int x;\\n"
    .cfi_sections .debug_frame
    .globl _start
    _start:
    .loc 0 7 0
    .cfi_startproc
    FENTRY [ra ~ s0], sp!, 16
    .cfi_def_cfa_offset 16
    .cfi_offset ra, -8
    .cfi_offset 11, -16
    .loc 0 9 12 prologue_end view -0
    .loc 3 1000 3 is_stmt 0 discriminator 300 view .LVU1
    BSTART.STD COND, .Lfar
    .loc 0 0 0
    setc.eq a0, a1
    .space 200000
    .loc 0 2 epilogue_begin basic_block is_stmt 1 isa 0
    .Lfar: FRET.STK [ra ~ s0], sp!, 16
    .cfi_endproc
    .section .debug_line, "", @progbits
    .Lline_table_start0:
    .data
    .byte .LVU1`;
  const file = { name: "sum.s", contents };
  const executable = built(
    link({ files: [file], runtime: false, debugInfo: true }),
  );
  const { addressOf, table } = open(executable);
  const start = addressOf("_start");

  // The branch grows to 6 bytes.
  const far = 4 + 6 + 4 + 200000;

  it("comes from `.loc`, and not from the assembly source", () => {
    expect(table.lines).toEqual([
      {
        address: start,
        end: start + 4,
        file: "/src/sum.c",
        line: 7,
        isStatement: true,
      },
      {
        address: start + 4,
        end: start + 10,
        file: "/usr/include/limits.h",
        line: 1000,
        isStatement: false,
      },
      {
        address: start + far,
        end: start + far + 4,
        file: "/src/sum.c",
        line: 2,
        isStatement: true,
      },
    ]);
  });

  it("is decoded by readelf, with its options", ({ skip }) => {
    expect(decodedRows(skip, executable)).toEqual([
      ["sum.c", 7, start, true],
      ["sum.c", 9, start + 4, true],
      ["limits.h", 1000, start + 4, false],
      ["sum.c", 0, start + 10, false],
      ["sum.c", 2, start + far, true],
    ]);
    expect(
      gnu(skip, executable, "readelf", "--debug-dump=rawline", "a.out"),
    ).toMatch(
      /column to 12.*prologue_end.*Discriminator to 300.*epilogue_begin.*basic block/s,
    );
  });

  it("numbers the views of one address", () => {
    const { sections } = open(executable).file;
    expect([...sections.find(({ name }) => name === ".data").bytes]).toEqual([
      1,
    ]);
  });
});
