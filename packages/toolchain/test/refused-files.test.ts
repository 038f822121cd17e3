import { readElf, writeArchive, writeElf } from "@linx/elf";
import { describe, expect, it } from "vitest";
import { assemble, check, disassemble, link, run } from "../src/index.ts";

const program = (request, more = "") => ({
  name: "a.s",
  contents: `.globl _start\n_start: BSTART.SYS FALL\n addi zero, 94, ->x1\n acrc ${request}\n BSTOP\n${more}`,
});
const binary = (contents) => ({ name: "a", contents });
const messagesOf = ({ diagnostics }) =>
  diagnostics.map(({ message }) => message);

describe("a file of a later edition", () => {
  const note = (json) => `
    .section .note.pto.isa, "a"
    .balign 4
    .word 4, ${json.length}, 1
    .asciz "PTO"
    .ascii ${JSON.stringify(json)}
    .balign 4`;
  const marked = (json) => program(1, note(json));
  const later = marked('{"encoding_abi":"x","release":"0.58.3"}');
  const refusal = [expect.stringContaining("built for PTO ISA v0.58.3")];

  it("is refused by every function", () => {
    const { object } = assemble({ file: later });
    const { executable } = link({ files: [later] });
    for (const file of [binary(object), binary(executable)]) {
      for (const tool of [run, check, link])
        expect(messagesOf(tool({ files: [file] }))).toEqual(refusal);
      expect(messagesOf(disassemble({ file }))).toEqual(refusal);
    }
    expect([writeArchive([{ name: "a.o", bytes: object }]).error]).toEqual(
      refusal,
    );
  });

  it("is known by its note segment alone", () => {
    const bytes = Buffer.from(link({ files: [later] }).executable);
    const noteHeader = 64 + 56 * (bytes.readUInt16LE(56) - 1);
    bytes.writeUInt32LE(bytes.indexOf("PTO\0") - 12, noteHeader + 8); // p_offset
    bytes.writeUInt32LE(56, noteHeader + 32); // p_filesz
    bytes.fill(0, 40, 48).fill(0, 60, 64); // no section table
    expect([readElf(bytes).error]).toEqual(refusal);
  });

  it("is refused if its note names no release, and not if it names ours", () => {
    const read = (json) => readElf(assemble({ file: marked(json) }).object);
    expect(read("{}").error).toContain("a later edition");
    expect(read('{"release":"0.56.5"}').file.kind).toBe("object");
  });
});

it("an image too large to load is not run, but is checked and listed", () => {
  const { file } = readElf(link({ files: [program(1)] }).executable);
  const huge = {
    address: 0x7200_0000,
    size: 2 ** 36,
    bytes: new Uint8Array(),
    write: true,
    execute: false,
  };
  const image = binary(
    writeElf({ ...file, segments: [...file.segments, huge] }),
  );

  expect(messagesOf(run({ files: [image] }))).toEqual([
    expect.stringContaining("its segment at 0x72000000 takes 64 GiB"),
  ]);
  expect(check({ files: [image] }).diagnostics).toEqual([]);
  expect(disassemble({ file: image }).text).toContain("acrc");
});

it.each([0, 3])("`acrc %i` traps, and says how a program exits", (request) => {
  const { ending, diagnostics } = run({
    files: [program(request)],
    dialect: "linxv5",
  });
  expect(ending).toBe("trap");
  expect(diagnostics.at(-1).notes.join()).toContain("`acrc 1`, with 94 in x1");
});
