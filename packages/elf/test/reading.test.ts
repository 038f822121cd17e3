import { caseCount } from "@linx/test-support/sizes";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { isElf, readElf, writeElf } from "../src/index.ts";
import { listed, sampleExecutable, sampleObject } from "./models.ts";

// The offsets in this file are those of the System V ABI's ELF64 structures.
function edited(model, edit) {
  const bytes = Buffer.from(writeElf(model));
  edit(bytes);
  return readElf(bytes);
}

/** Where the header of the first section of this type starts. */
function headerOf(bytes, type) {
  let at = bytes.readUInt32LE(40);
  while (bytes.readUInt32LE(at + 4) !== type) at += 64;
  return at;
}

const contentsOf = (bytes, type) =>
  bytes.readUInt32LE(headerOf(bytes, type) + 24);
const [PROGBITS, SYMTAB, RELA, NOTE, GROUP] = [1, 2, 4, 7, 17];

test("isElf looks at the first four bytes", () => {
  expect(isElf(Buffer.from("\x7fELF"))).toBe(true);
  expect(isElf(Buffer.from("\x7fEL"))).toBe(false);
  expect(isElf(Buffer.from("BSTART.STD"))).toBe(false);
});

describe("accepts", () => {
  test("a file without our note, as the dialect of its machine", () => {
    const { file } = edited(sampleObject(), (b) =>
      b.writeUInt32LE(0, headerOf(b, NOTE) + 4),
    );
    expect(listed(file)).toEqual({
      ...sampleObject(),
      dialect: "linxv5",
      isForeign: true,
    });
  });

  test("two tables of relocations for one section", () => {
    const { file } = edited(sampleObject(), (b) => {
      const first = headerOf(b, RELA);
      b.writeUInt32LE(b.readUInt32LE(first + 44), first + 64 + 44);
    });
    const offsetsOf = ({ relocations }) =>
      Array.from(relocations, ({ offset }) => offset);
    const [first, second] = sampleObject()
      .sections.map(offsetsOf)
      .filter(({ length }) => length > 0);
    expect(offsetsOf(file.sections[0])).toEqual([...first, ...second]);
  });

  test("a static position-independent executable, at its link address", () => {
    const { file } = edited(sampleExecutable(), (b) => b.writeUInt16LE(3, 16));
    expect(file.kind).toBe("executable");
    expect(file.segments.map(({ address }) => address)).toEqual([
      0x4000_0000, 0x4000_1000, 0x4000_2000,
    ]);
  });

  test("an executable without section headers, which keeps its dialect", () => {
    const { file } = edited(sampleExecutable(), (b) =>
      b.fill(0, 40, 48).fill(0, 58, 64),
    );
    expect(file).toMatchObject({
      dialect: "manual",
      sections: [],
      symbols: [],
      entry: 0x4000_1002,
    });
    expect(file.segments[1].bytes).toEqual(Uint8Array.of(1, 2, 3, 4));
  });
});

describe("names the cause", () => {
  // biome-ignore format: a table
  test.each([
    [/not an ELF file/, (b) => b.write("#!")],
    [/32-bit/, (b) => b.writeUInt8(1, 4)],
    [/big-endian/, (b) => b.writeUInt8(2, 5)],
    [/ELF version 2/, (b) => b.writeUInt8(2, 6)],
    [/type 4 is neither/, (b) => b.writeUInt16LE(4, 16)],
    [/for x86-64 \(machine 62\)/, (b) => b.writeUInt16LE(62, 18)],
    [/machine 4660/, (b) => b.writeUInt16LE(0x1234, 18)],
    [/section headers of 40 bytes/, (b) => b.writeUInt16LE(40, 58)],
    [/truncated: the section table/, (b) => b.writeUInt16LE(60_000, 60)],
    [/string table is missing/, (b) => b.writeUInt16LE(999, 62)],
    [/name runs outside/, (b) => b.writeUInt32LE(9999, headerOf(b, PROGBITS))],
    [/truncated: section \d/, (b) => b.writeBigUInt64LE(1n << 50n, headerOf(b, PROGBITS) + 32)],
    [/sections overlap/, (b) => b.fill(0, headerOf(b, PROGBITS) + 24, headerOf(b, PROGBITS) + 32).writeUInt32LE(b.length, headerOf(b, PROGBITS) + 32)],
    [/alignment 3/, (b) => b.writeUInt8(3, headerOf(b, PROGBITS) + 48)],
    [/24-byte symbols/, (b) => b.writeUInt8(16, headerOf(b, SYMTAB) + 56)],
    [/symbol 3 \(main\) has no section/, (b) => b.writeUInt16LE(500, contentsOf(b, SYMTAB) + 3 * 24 + 6)],
    [/main has type 10/, (b) => b.writeUInt8(0x1a, contentsOf(b, SYMTAB) + 3 * 24 + 4)],
    [/missing symbol, 77/, (b) => b.writeUInt32LE(77, contentsOf(b, RELA) + 12)],
    [/applies to no section/, (b) => b.writeUInt32LE(77, headerOf(b, RELA) + 44)],
    [/REL relocations/, (b) => b.writeUInt32LE(9, headerOf(b, RELA) + 4)],
    [/missing section, 77/, (b) => b.writeUInt32LE(77, contentsOf(b, GROUP) + 4)],
    [/format version 3 is newer/, (b) => b.writeUInt32LE(3, contentsOf(b, NOTE) + 20)],
    [/unknown dialect "annual"/, (b) => b.write("annual", contentsOf(b, NOTE) + 24)],
    [/note is cut short/, (b) => b.writeUInt32LE(99, contentsOf(b, NOTE) + 4)],
  ])("in an object: %s", (cause, edit) => {
    expect(edited(sampleObject(), edit).error).toMatch(cause);
  });

  // biome-ignore format: a table
  test.each([
    [/dynamically linked.*interpreter/, (b) => b.writeUInt32LE(3, 64)],
    [/entry .* 0x20000000000000, beyond .* 2\^53/, (b) => b.writeBigUInt64LE(1n << 53n, 24)],
    [/address .* 0xffffffff80000000, beyond/, (b) => b.writeBigInt64LE(-(1n << 31n), 64 + 16)],
    [/ends beyond .* 2\^53/, (b) => b.writeBigUInt64LE((1n << 53n) - 1n, 64 + 16)],
    [/overlaps another/, (b) => b.writeUInt32LE(0x2000, 64 + 40)],
    [/larger in the file/, (b) => b.writeUInt32LE(1, 64 + 40)],
    [/no segment/, (b) => b.writeUInt16LE(0, 56)],
  ])("in an executable: %s", (cause, edit) => {
    expect(edited(sampleExecutable(), edit).error).toMatch(cause);
  });

  test("wherever a file is cut", () => {
    const bytes = writeElf(sampleObject());
    for (let length = 4; length < bytes.length; length++) {
      expect(readElf(bytes.subarray(0, length)).error).toMatch(/^truncated/);
    }
  });
});

test.each([
  ["object", sampleObject],
  ["executable", sampleExecutable],
])(
  "a damaged %s gives a message, or views of the input and nothing larger",
  (_, make) => {
    const original = writeElf(make());
    const place = fc.oneof(
      fc.nat(320),
      fc.nat(1100).map((back) => original.length - 1 - back),
    );
    const byte = fc.oneof(fc.nat(255), fc.constantFrom(0, 1, 0x7f, 0x80, 0xff));
    const damage = fc.array(
      fc.tuple(place, byte, fc.constantFrom(1, 1, 2, 4, 8)),
      { minLength: 1, maxLength: 4 },
    );

    const outcomes = new Set();
    fc.assert(
      fc.property(damage, (edits) => {
        const bytes = original.slice();
        for (const [at, value, length] of edits)
          bytes.fill(value, at, at + length);

        const { file, error } = readElf(bytes);
        outcomes.add(file ? "read" : "refused");
        if (!file) return error.length > 0;

        const parts = [...file.sections, ...(file.segments ?? [])];
        return parts.every((part) => part.bytes.buffer === bytes.buffer);
      }),
      { seed: 233, numRuns: caseCount(300, 3000) },
    );
    expect(outcomes).toEqual(new Set(["read", "refused"]));
  },
);

test("an executable whose code sections overlap is refused", () => {
  const model = sampleExecutable();
  const text = model.sections.find(({ flags }) => flags.execute);
  const sections = [...model.sections, { ...text, name: ".text.body" }];

  expect(readElf(writeElf({ ...model, sections })).error).toMatch(
    /the code of \.text\.body overlaps that of \.text/,
  );
});
