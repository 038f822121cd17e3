/** What existing builds ask of a linker, seen by running the programs. */
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readElf, writeArchive } from "@linx/elf";
import { describe, expect, it } from "vitest";
import { assemble, check, disassemble, link, run } from "../src/index.ts";

const file = (name, contents) => ({ name, contents });
const object = (name, contents, options) =>
  file(
    name,
    assemble({ file: file(`${name}.s`, contents), ...options }).object,
  );
const archive = (name, members, isThin) =>
  file(
    name,
    writeArchive(
      members.map(({ name, contents }) => ({ name, bytes: contents })),
      isThin,
    ).bytes,
  );

const define = (name) => `\n.globl ${name}\n${name}:`;
const returns = (name, value) =>
  `${define(name)} BSTART; addi zero, ${value}, ->a0; ret\n`;
const reads = (name) =>
  `${define("main")} BSTART; la ${name}, ->a0; ldi [a0, 0], ->a0; ret\n`;
const jumps = (name, target) =>
  `${define(name)} BSTART.STD DIRECT, ${target}\n BSTOP\n`;

function statusOf(files, options) {
  const { status, diagnostics } = run({ files, ...options });
  expect(diagnostics).toEqual([]);
  return status;
}

it("gives a common symbol the data that an archive defines for it", () => {
  const main = object("main.o", `.comm total, 8, 8\n${reads("total")}`);
  const weak = object("weak.o", ".data; .weak total; total: .quad 1");
  const strong = object(
    "strong.o",
    `.data; .balign 8 ${define("total")} .quad 33`,
  );
  expect(statusOf([main, archive("l.a", [weak, strong])])).toBe(33);
  expect(statusOf([main, archive("l.a", [weak])])).toBe(0);
});

it("wraps references, and leaves definitions alone", () => {
  const wrapper = `${define("__wrap_f")} BSTART.STD DIRECT, __real_f; addi zero, 30, ->a1; BSTOP`;
  const files = [
    object(
      "main.o",
      `${define("main")} BSTART.STD DIRECT, f; addi zero, 0, ->a1; BSTOP`,
    ),
    object("wrapper.o", wrapper),
    archive("l.a", [
      object("f.o", `${define("f")} BSTART; addi a1, 4, ->a0; ret`),
    ]),
  ];
  expect(statusOf(files, { wrap: ["f"] })).toBe(34);
  const { diagnostics } = link({ files: [files[0], files[2]], wrap: ["f"] });
  expect(diagnostics[0].message).toContain("undefined symbol `__wrap_f`");
});

it("finds the members of a thin archive from its folder", () => {
  const member = object("../objects/main.o", returns("main", 5));
  const thin = archive("lib/thin.a", [member], true);
  const include = (path) =>
    path === "lib/../objects/main.o" ? member : undefined;
  expect(statusOf([thin], { include })).toBe(5);
  expect(disassemble({ file: thin, include }).text).toContain("main:");
  expect(check({ files: [thin] }).diagnostics[0].message).toContain(
    "../objects/main.o is not found",
  );
});

describe("a relocatable link", () => {
  const group = (value) =>
    `.section .text.g, "axG", @progbits, g, comdat\n${returns("g", value)}`;
  const files = [
    object(
      "a.o",
      `${jumps("main", "f")} .comm c, 8, 8\n.data; own: .quad own, c, later; ${group(1)}`,
      { debugInfo: true },
    ),
    object(
      "b.o",
      `${jumps("f", "g")} .comm c, 24, 4\n.data; .weak none; own: .quad own, none; ${group(2)}`,
      { debugInfo: true },
    ),
  ];
  const later = object("later.o", `.data ${define("later")} .quad 1`);

  it("gives an object that links to the same program", () => {
    const joined = file("ab.o", link({ files, relocatable: true }).object);
    const contentsOf = (files) =>
      readElf(link({ files }).executable).file.sections;
    expect(contentsOf([joined, later])).toEqual(contentsOf([...files, later]));
    expect(statusOf([joined, later])).toBe(1);
  });

  it("refuses two definitions, and what only an executable has", () => {
    const messageOf = (options) =>
      link({ files, relocatable: true, ...options }).diagnostics[0].message;
    expect(messageOf({ files: [later, later] })).toContain("defined in both");
    expect(messageOf({ gcSections: true })).toContain(
      "has no removal of unused",
    );
  });
});

describe("data with a load address", () => {
  const scripts = [
    file(
      "rom.ld",
      `MEMORY { ROM (rx) : o = 0x10000, l = 4K  RAM (w) : o = 0x20000, l = 4K }
      SECTIONS { .text : { *(.text*) . = ALIGN(8); } > ROM .data : { *(.data) } > RAM AT> ROM }
      stored = LOADADDR(.data);`,
    ),
  ];
  const reading = (name) => [
    file("a.s", `${reads(name)} .data; .balign 8; x: .quad 77`),
  ];

  it("is at both of its addresses under Linux", () => {
    expect(statusOf(reading("stored"), { scripts })).toBe(77);
    expect(statusOf(reading("x"), { scripts })).toBe(77);
  });

  it("is only at its load address on bare metal", () => {
    const exitsWith = (name) =>
      `${define("_start")} BSTART; la ${name}, ->a0; ldi [a0, 0], ->a0; lui 0x10000, ->a1; swi a0, [a1, 4]
      1: BSTART.STD DIRECT, 1b; BSTOP\n.data; .balign 8; x: .quad 77`;
    const seenAt = (name) =>
      statusOf([file("a.s", exitsWith(name))], { scripts, bareMetal: true });
    expect([seenAt("stored"), seenAt("x")]).toEqual([77, 0]);
  });

  it("follows the code in a flat image", () => {
    const flat = (outputFormat) =>
      link({ files: reading("x"), scripts, outputFormat }).executable;
    const binary = flat("binary");
    expect(binary.length).toBeLessThan(4096);
    expect([...binary.slice(-8)]).toEqual([77, 0, 0, 0, 0, 0, 0, 0]);
    expect(`${Buffer.from(flat("verilog"))}`).toContain(
      `@000${(0x10000 + binary.length - 8).toString(16).toUpperCase()}\r\n4D 00`,
    );
  });
});

it("lets a program write the data, and not the code, of a section that holds both", () => {
  const scripts = [
    file("a.ld", "SECTIONS { .all 0x10000 : { *(.text .data) } }"),
  ];
  const storing = (name) => [
    file(
      "a.s",
      `${define("main")} BSTART; la ${name}, ->a1; addi zero, 9, ->a0; sbi a0, [a1, 0]; lbui [a1, 0], ->a0; ret\n.data; x: .byte 1`,
    ),
  ];
  expect(statusOf(storing("x"), { scripts })).toBe(9);
  expect(run({ files: storing("main"), scripts }).diagnostics).toMatchObject([
    { severity: "error", code: "memory" },
  ]);
});

it("gives the hash of the program as its build ID", () => {
  const buildId = (contents) =>
    createHash("md5").update(Buffer.concat(contents)).digest();
  const { executable } = link({
    files: [file("a.s", returns("main", 1))],
    buildId,
  });
  const { sections, segments } = readElf(executable).file;
  const id = sections
    .find(({ name }) => name === ".note.gnu.build-id")
    .bytes.subarray(16);
  const written = Buffer.from(id);
  id.fill(0);
  expect(written).toEqual(buildId(segments.map(({ bytes }) => bytes)));
});

it("runs a program that has lost its symbols, and so the marks of its data", ({
  skip,
}) => {
  const input = link({
    files: [file("a.s", `${returns("main", 6)} BSTOP; .word -1`)],
  }).executable;
  const { error, stdout } = spawnSync("llvm-strip", ["-", "-o", "-"], {
    input,
  });
  skip(Boolean(error), "llvm-strip is not installed");
  expect(statusOf([file("stripped", stdout)])).toBe(6);
});
