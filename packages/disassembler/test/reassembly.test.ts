import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readElf, writeElf } from "@linx/elf";
import { encode } from "@linx/encoder";
import { instructionSet, storeBits } from "@linx/isa";
import { caseCount, sized } from "@linx/test-support/sizes";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { assembled, disassembled } from "./tools.ts";

const hexOf = (bytes) => Buffer.from(bytes).toString("hex");

function sourceOf(bytes) {
  const { text, problems } = disassembled(bytes, ["assembly"]);
  expect(problems).toEqual([]);
  return text;
}

function objectOf(text, options) {
  const { object, diagnostics } = assembled(text, options);
  expect(diagnostics, text).toEqual([]);
  return object;
}

/** All that an object says, but for the order of its symbols. */
function meaningOf(bytes, isListed = () => true) {
  const { dialect, sections, symbols } = readElf(bytes).file;
  const flat = (symbol) =>
    symbol && { ...symbol, section: symbol.section.name ?? symbol.section };
  return {
    dialect,
    sections: sections.map((section) => ({
      ...section,
      bytes: hexOf(section.bytes),
      relocations: [...section.relocations].map((each) => ({
        ...each,
        symbol: flat(each.symbol),
      })),
    })),
    symbols: symbols
      .filter(isListed)
      .map(flat)
      .sort(
        (a, b) => a.name.localeCompare(b.name) || Number(a.value - b.value),
      ),
  };
}

/** The source, once it is known to give the same object. */
function roundTrip(source, options) {
  const object = objectOf(source, options);
  const text = sourceOf(object);
  expect(meaningOf(objectOf(text, options))).toEqual(meaningOf(object));
  return text;
}

const examples = join(import.meta.dirname, "../../../fixtures/examples");

describe.each(readdirSync(examples))("%s", (name) => {
  const contents = readFileSync(join(examples, name), "utf8");

  it("comes back as the same object, with every instruction spelled out", () => {
    expect(roundTrip(contents, { debugInfo: true })).not.toContain(".insn");
  });
});

it("keeps every sort of section and symbol", () => {
  roundTrip(String.raw`
    .file "a \"b\".c"
    .ident "by hand"
    .globl entry, limit, used
    .weak spare, absent
    .hidden entry
    .type entry, @function
    .allow A14
    entry: BSTART.STD COND, spare
    spare: addtpc absent@got, ->t
    inside = . - 2
    beyond = . + 100
    .byte 1
    .p2align 2
    BSTART CALL, entry, ra=1f
    1: .quad entry + 2
    .size entry, . - entry
    limit = -1
    .comm shared, 24, 8
    .lcomm own, 3
    .section .text.twice, "axG", @progbits, twice, comdat
    twice: lw.pcr [.Ltext + 1], ->a0
    .section "odd name", "aMS", @progbits, 1
    .Ltext: .asciz "tab\t, quote\", 汉字"
    .section .init_array
    .quad entry, 1b
    .long entry - ., absent - 4
    .section .tbss
    counter: .zero 8`);
});

it("prints a low part with the label of its addtpc, and keeps the hints", () => {
  const text = roundTrip(`
    addtpc x + 8, ->t
    addtpc y@got, ->t
    swi.u t#1, [t#2, %tpcrel_lo(x + 8)]
    .reloc . - 4, R_LinxV5_RELAX, 0
    addi t#1, y@got, ->a0
    .data
    .reloc ., R_LinxV5_ADD32, x
    .reloc ., R_LinxV5_SUB32, y
    .word 0`);
  expect(text).toMatch(/(\S+):\n +addtpc %tpcrel_hi\(x\+0x8\)/);
  expect(text).toMatch(/addi t#1, %tpcrel_lo\(\.L/);
});

it("prints a scalar store by the name that draws no warning", () => {
  expect(roundTrip("l.swi ri0.uw, [ri1.ud, 0]")).toContain("l.swi");
});

it("prints a short header as CALL where a setret follows", () => {
  expect(
    roundTrip(
      "f: C.BSTART CALL, f\n c.setret 1f, ->ra\n 1: C.BSTART DIRECT, f",
    ),
  ).toMatch(/C.BSTART CALL, f\n.*C.BSTART DIRECT, f\n/s);
});

it("keeps a relocation that the assembler would resolve, or grow the header for", () => {
  const text = roundTrip(`
    .globl f
    f: .reloc ., R_LINX_HL_BSTART30_PCREL, f
    HL.BSTART.STD DIRECT, .
    .reloc ., R_LINX_CBSTART12_PCREL, elsewhere + 2
    C.BSTART COND, .`);
  expect(text.match(/\.reloc/g)).toHaveLength(2);
});

describe.each(["manual", "llvm"])("in the %s dialect", (dialect) => {
  const { forms } = instructionSet(dialect);
  const numbers = fc.array(fc.oneof(fc.nat(3), fc.noBias(fc.nat())), {
    minLength: 16,
    maxLength: 16,
  });

  /** Any bits at all in the fields, so also those that are reserved or have a twin. */
  function bitsOf(form, values) {
    const fields = [...form.layout.fields.values()].map(
      ({ name, width }, index) => [
        name,
        values[index % values.length] % 2 ** width,
      ],
    );
    const bytes = new Uint8Array(form.layout.size);
    storeBits(bytes, 0, bytes.length, encode(form, Object.fromEntries(fields)));
    return bytes;
  }

  const section = (name, bytes, flags) => ({
    name,
    type: "progbits",
    flags: { alloc: true, write: false, execute: false, ...flags },
    address: 0,
    alignment: 2,
    size: bytes.length,
    bytes,
    relocations: [],
  });
  const symbol = (name, home, value, binding = "local") => ({
    name,
    binding,
    type: "none",
    visibility: "default",
    section: home,
    value: BigInt(value),
    size: 0,
  });

  it("every form comes back, whatever its fields hold", () => {
    const samples = fc.sample(numbers, { seed: 56, numRuns: 997 });
    const pieces = forms.flatMap((form, index) =>
      sized([0], [0, 1, 2, 3]).map((run) =>
        bitsOf(form, samples[(4 * index + run) % samples.length]),
      ),
    );
    const sections = [
      section(".text", Buffer.concat(pieces), { execute: true }),
    ];
    const object = writeElf({ kind: "object", dialect, sections, symbols: [] });
    expect(meaningOf(objectOf(sourceOf(object)))).toEqual(meaningOf(object));
  });

  // Forms with a target get more than their share, and mostly a relocation that suits them.
  const types = instructionSet(dialect).dialect.relocations;
  const kinds = types.all();
  const suited = (form) =>
    kinds.filter(({ role }) =>
      JSON.stringify(form.syntax).includes(`:"${role}"`),
    );
  const withTargets = forms.filter((form) => suited(form).length > 0);
  const reference = fc.option(
    fc.record({
      kind: fc.nat(),
      target: fc.nat(),
      addend: fc.integer({ min: -4, max: 12 }),
    }),
    { freq: 2 },
  );
  const anyPiece = fc.record({
    form: fc.oneof(
      fc.constantFrom(...forms),
      fc.constantFrom(...withTargets),
      fc.constant(undefined),
    ),
    values: fc.oneof(numbers, fc.constant([0])),
    label: fc.constantFrom(undefined, "local", "global", "weak"),
    reference,
  });

  /** A piece with no form is data. */
  function objectFrom(pieces) {
    const parts = pieces.map(({ form, values }) =>
      form
        ? bitsOf(form, values)
        : Uint8Array.from({ length: 8 }, (_, index) => values[index] ?? 0),
    );
    const bytes = Buffer.concat([...parts, new Uint8Array(8)]);
    const sections = [
      section(".text", bytes, { execute: true }),
      section(".rodata", bytes),
    ];
    const offsets = parts.map(
      (_, index) => Buffer.concat(parts.slice(0, index)).length,
    );

    const targets = [
      symbol("outside", "undefined", 0, "global"),
      ...sections.map((each) => ({
        ...symbol(each.name, each, 0),
        type: "section",
      })),
      ...pieces.flatMap(({ label, values }, index) =>
        label
          ? symbol(
              `s${index}`,
              sections[index % 2],
              offsets[index] + (values[0] % 3),
              label,
            )
          : [],
      ),
    ];
    const mappings = [...pieces, { form: true }].flatMap(({ form }, index) =>
      !form === (index > 0 && !pieces[index - 1].form)
        ? []
        : symbol(
            form ? "$x" : "$d",
            sections[0],
            offsets[index] ?? bytes.length - 8,
          ),
    );

    for (const [index, { form, reference }] of pieces.entries()) {
      if (!reference) continue;
      const likely = form
        ? suited(form)
        : ["data64", "data32", "distance32"].map((role) => types.forRole(role));
      const choices = [...likely, kinds[reference.kind % kinds.length]];
      const type = choices[reference.kind % choices.length];
      const target = targets[reference.target % targets.length];
      if (type.throughGot && target.type === "section") continue;

      for (const { relocations } of sections)
        relocations.push({
          offset: offsets[index],
          type: type.number,
          symbol: target,
          addend: BigInt(reference.addend),
        });
    }
    return writeElf({
      kind: "object",
      dialect,
      sections,
      symbols: [...targets, ...mappings],
    });
  }

  it("any mixture of code, data, symbols and relocations comes back", () => {
    const isListed = ({ type }) => type !== "section";
    const property = fc.property(
      fc.array(anyPiece, { maxLength: 12 }),
      (pieces) => {
        const object = objectFrom(pieces);
        const again = objectOf(sourceOf(object));
        expect(meaningOf(again, isListed)).toEqual(meaningOf(object, isListed));
      },
    );
    fc.assert(property, {
      seed: 56,
      numRuns: caseCount(20, 100),
    });
  });
});
