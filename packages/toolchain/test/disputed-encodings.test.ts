/** Encodings that other Linx tools have read in more than one way. */
import { Image, readBlock } from "@linx/blocks";
import { readElf } from "@linx/elf";
import { describe, expect, it } from "vitest";
import { assemble, check, disassemble, run } from "../src/index.ts";

const fileOf = (contents) => ({ name: "t.s", contents });

function objectOf(source, dialect) {
  const { object, diagnostics } = assemble({
    file: fileOf(source),
    dialect,
    check: false,
  });
  expect(diagnostics).toEqual([]);
  return object;
}

function sourceOf(contents) {
  return disassemble({ file: { name: "t.o", contents }, show: ["assembly"] })
    .text;
}

const codeOf = (object) => readElf(object).file.sections[0].bytes;

function returned(source, engine, options) {
  const result = run({
    files: [fileOf(`.globl f\n${source}`)],
    call: "f",
    engine,
    ...options,
  });
  expect(result.diagnostics).toEqual([]);
  return result;
}

describe.each([
  [0x02001181, "MPAR", "TADD"],
  [0x02009181, "MSEQ", "TSUB"],
  [0x02021181, "VPAR", "TMAX"],
  [0x02029181, "VSEQ", "TMIN"],
])("the word %d", (word, kind, operation) => {
  function blockOf(rest, dialect) {
    const image = new Image(
      readElf(objectOf(`.insn ${word}\n${rest}`, dialect)).file,
    );
    return readBlock(image, image.sections[0].address);
  }

  it.each(["manual", "llvm"])(
    `with a body is a ${kind} header in %s`,
    (dialect) => {
      expect(blockOf("B.TEXT 1f; 1: BSTOP", dialect).kind.name).toBe(kind);
    },
  );

  it(`with no body is still ${kind} in manual, and in llvm an FP64 ${operation}`, () => {
    expect(blockOf("", "manual").kind.name).toBe(kind);
    expect(blockOf("", "llvm")).toMatchObject({
      kind: { name: "TEPL" },
      tileFunction: { operation: { name: operation }, type: { name: "FP64" } },
    });
  });
});

it.each(["manual", "llvm"])(
  "a reserved TMA function prints as text that assembles in %s, and is then reported",
  (dialect) => {
    const object = objectOf("BSTART.TMA 3, FP32", dialect);
    const source = sourceOf(object);

    expect(source).toContain("BSTART.TMA 3, FP32");
    expect(codeOf(objectOf(source))).toEqual(codeOf(object));
    expect(check({ files: [fileOf(source)] }).diagnostics).toMatchObject([
      { code: "tile-operation" },
    ]);
  },
);

it("a lane access keeps `.local` and `lc0` apart, in all four pairs", () => {
  const lines = ["v.lwi", "v.lwi.local"].flatMap((name) =>
    ["", " lc0<<2,"].map((term) => `${name} [ri0.ud,${term} 0], ->vt.w`),
  );
  const objects = lines.map((line) => objectOf(line));

  expect(new Set(objects.map((object) => codeOf(object).join())).size).toBe(4);
  for (const [index, line] of lines.entries())
    expect(sourceOf(objects[index])).toContain(line);
});

describe.each(["reference", "fast"])("on the %s engine", (engine) => {
  it.each([
    ["", [5, 5, 5, 5]],
    ["lc0<<2,", [5, 6, 7, 8]],
  ])(
    "a lane's address has lc0 only if the access says so: [base, %s 0]",
    (term, expected) => {
      const source = `
      f:  BSTART.MSEQ
          C.B.DIMI 4, ->lb0
          B.IOR [a0, a1], []
          B.TEXT body
          BSTART.STD RET
          setc.tgt ra
          BSTOP
      body:
          v.lwi [ri0.ud, ${term} 0], ->vt.w
          v.swi vt#1.uw, [ri1.ud, lc0<<2, 0]
          BSTOP
          .data
          .size x, 16; x: .word 5, 6, 7, 8
          .size y, 16; y: .zero 16`;
      const options = { arguments: ["x", "y"], save: { y: { type: "i32" } } };
      expect([...returned(source, engine, options).saved.y.values]).toEqual(
        expected,
      );
    },
  );

  it.each([
    ["BSTART.CALL", 2],
    ["HL.BSTART.CALL", 4],
  ])(
    "%s returns to where its field says, past the next block",
    (mnemonic, headerSize) => {
      const source = `
      f:    FENTRY [ra ~ ra], sp!, 16
      call: ${mnemonic} callee, back, ->ra
            BSTART.STD FALL
            addi zero, 0, ->a0
      back: FRET.STK [ra ~ ra], sp!, 16
      callee: BSTART.STD RET
            setc.tgt ra
            addtpc %tpcrel_hi(call), ->t
            addi t#1, %tpcrel_lo(call), ->t
            sub ra, t#1, ->a0`;

      // The field is bits 10 to 6 of the last halfword, which follows the header.
      const [low, high] = codeOf(objectOf(source)).subarray(4 + headerSize);
      const field = (((high << 8) | low) >> 6) & 31;
      expect(field).toBe((2 + 4 + 4) / 2);
      expect(returned(source, engine).returned).toBe(
        BigInt(headerSize + 2 * field),
      );
    },
  );

  const pageOffsets = [0, 0x7fe, 0x800, 0xffa, 0xffe];

  it.each(pageOffsets)(
    "addtpc and addi at page offset %i give the address of a symbol before or after them",
    (offset) => {
      const labels = (side) =>
        [0, 1, 0x7ff, 0x800, 0xfff].map((at) => ({ name: `${side}${at}`, at }));
      const page = (side) => `
      .p2align 12
      ${labels(side)
        .map(({ name, at }) => `${name} = . + ${at}`)
        .join("\n")}
      .space 4096`;
      const names = [...labels("before"), ...labels("after")].map(
        ({ name }) => name,
      );

      // Each bit of the result tells of one symbol, whose address is also stored as data.
      const comparisons = names.map(
        (name) => `
      BSTART.STD DIRECT, 1f
      BSTOP
      .p2align 12
      .space ${(offset + 4096 - 4) % 4096}
      1: BSTART.STD FALL
      addtpc %tpcrel_hi(${name}), ->t
      addi t#1, %tpcrel_lo(${name}), ->t
      ld.pcr [${name}.address], ->t
      cmp.eq t#1, t#2, ->t
      add t#1, a0<<1, ->a0`,
      );
      const source = `
      ${page("before")}
      f: ${comparisons.join("\n")}
      BSTART.STD RET
      setc.tgt ra
      BSTOP
      ${page("after")}
      .data
      ${names.map((name) => `${name}.address: .quad ${name}`).join("\n")}`;
      expect(returned(source, engine, { arguments: [0] }).returned).toBe(
        0b11111_11111n,
      );
    },
  );

  const badEnds = [0, 1, 24, 25, 26, 27, 28, 29, 30, 31];

  it.each(badEnds)(
    "FENTRY with %i at either end of its range is reported, and traps",
    (end) => {
      // Bits 19 to 15 are the first register, and bits 24 to 20 the last. The frame has 256 bytes.
      const fentry = (first, last) => 0x40000041 | (first << 15) | (last << 20);
      const program = (word) =>
        fileOf(`.globl f\nf: .insn ${word}\n BSTART.STD RET; setc.tgt ra`);
      expect(check({ files: [program(fentry(10, 12))] }).diagnostics).toEqual(
        [],
      );

      for (const word of [fentry(end, 12), fentry(10, end)]) {
        const files = [program(word)];
        const error = {
          severity: "error",
          labels: [{ location: { line: 2 } }],
        };
        expect(check({ files }).diagnostics).toMatchObject([error]);
        expect(
          run({ files, call: "f", engine, check: false, maxBlocks: 9 }).ending,
        ).toBe("trap");
      }
    },
  );
});

it("a loop bound takes a register, and a negative one is refused with its range", () => {
  expect(sourceOf(objectOf("MPAR body, <LB0:a0>"))).toContain(
    "C.B.DIM a0, ->lb0",
  );

  const { diagnostics } = assemble({ file: fileOf("B.DIM zero, -1, ->lb0") });
  expect(diagnostics).toMatchObject([
    {
      message: expect.stringMatching(/from 0 to 131071, not -1/),
      labels: [{ location: { column: 13, length: 2 } }],
    },
  ]);
});

it.each([
  ["B.IOT last, ->u<>", "<>"],
  ["B.IOT last, ->u<3KB>", "3KB"],
])(
  "%s is refused at its size, with the sizes that there are",
  (line, culprit) => {
    const { diagnostics } = assemble({ file: fileOf(line) });
    const location = {
      column: line.indexOf(culprit) + 1,
      length: culprit.length,
    };

    expect(diagnostics).toMatchObject([
      { code: "operand", labels: [{ location }] },
    ]);
    expect(diagnostics[0].message).toMatch(/32B.*512KB/);
  },
);
