import { readFileSync } from "node:fs";
import { readElf } from "@linx/elf";
import { describe, expect, it } from "vitest";
import { assemble, check, disassemble, link, run } from "../src/index.ts";

const file = (name) => ({
  name,
  contents: readFileSync(new URL(`format-1/${name}`, import.meta.url)),
});
const [main, kernels] = [file("main.o"), file("kernels.a")];

/** Today's build of a source, whose function is named with `_now`. Its bytes are those of the old one. */
const today = (name) => ({
  name: `${name}.s`,
  contents: `${file(`${name}.s`).contents}`.replaceAll(
    new RegExp(`\\b${name}\\b`, "g"),
    `${name}_now`,
  ),
});

/** The sources derive the old results. Today `srl` fills with zeros, and eight pairs are 8 bytes. */
const results = {
  main: 30n,
  shift: 0xffffn,
  packed: 0x33221100n,
  shift_now: 0xffn,
  packed_now: 0x7766554433221100n,
};

function expectResults(files, names) {
  for (const engine of ["fast", "reference"]) {
    for (const call of names) {
      const { returned, diagnostics } = run({ files, call, engine });
      expect(diagnostics).toEqual([]);
      expect({ call, returned }).toEqual({ call, returned: results[call] });
    }
  }
}

function linked(files, options) {
  const { executable, diagnostics } = link({ files, ...options });
  expect(diagnostics).toEqual([]);
  return { name: "a.out", contents: Buffer.from(executable) };
}

function withoutSectionTable({ name, contents }) {
  return {
    name,
    contents: Buffer.from(contents).fill(0, 40, 48).fill(0, 60, 64),
  };
}

describe("a file of format 1", () => {
  it.each(["manual.elf", "stripped.elf", "llvm.elf", "main.o", "llvm.o"])(
    "runs: %s",
    (name) => {
      expect(check({ files: [file(name)] }).diagnostics).toEqual([]);
      expect(run({ files: [file(name)] }).status).toBe(30);
    },
  );

  it("keeps its rulings in an executable and in an archive", () => {
    expectResults([file("manual.elf")], ["shift", "packed"]);
    expectResults([kernels], ["shift", "packed"]);
  });

  it("keeps them beside the same bytes of today, which keep theirs", () => {
    const files = [
      today("packed"),
      main,
      today("shift"),
      { ...kernels, wholeArchive: true },
    ];
    expectResults([linked(files)], Object.keys(results));
  });

  it("keeps them in one run with the same tile block of today", () => {
    const both = `
        .globl  both
both:   FENTRY  [ra ~ s0], sp!, 16
        BSTART.STD CALL, packed
        setret  1f
1:      BSTART.STD CALL, packed_now
        setret  2f
        addi    a0, 0, ->s0
2:      BSTART.STD
        sub     a0, s0, ->a0
        FRET.STK [ra ~ s0], sp!, 16`;
    const files = [
      { name: "both.s", contents: both },
      today("packed"),
      kernels,
    ];
    expect(run({ files, call: "both" }).returned).toBe(
      results.packed_now - results.packed,
    );
  });

  it("links at a high address, stripped even of its section table", () => {
    const scripts = [
      {
        name: "a.ld",
        contents: "SECTIONS { .text 0x80000000 : { *(.text*) } }",
      },
    ];
    for (const options of [{}, { scripts }]) {
      const program = withoutSectionTable(
        linked([main], { ...options, strip: true }),
      );
      // With the table go the marks on the data among the code, which a check needs.
      expect(run({ files: [program], check: false }).status).toBe(30);
    }
  });

  it("links into a `linxv5` program", () => {
    const files = [today("shift"), main];
    const program = linked(files, { dialect: "linxv5" });
    expect(readElf(program.contents).file.dialect).toBe("linxv5");
    expect(run({ files: [program] }).status).toBe(30);
  });

  it("gets a warning in a flat image, which has no note", () => {
    const { diagnostics } = link({ files: [main], outputFormat: "binary" });
    expect(diagnostics).toMatchObject([
      { severity: "warning", code: "dialect" },
    ]);
  });

  it("is listed with its relocations and lines", () => {
    const { text } = disassemble({ file: main, show: ["lines"] });
    expect(text).toContain(
      "addtpc %tpcrel_hi(page), ->a2  # R_LINX_PCREL_HI20 page",
    );
    expect(text).toContain("main.s:6");
    expect(
      disassemble({ file: linked([main]), show: ["lines"] }).text,
    ).toContain("main.s:6");
  });

  describe("as source", () => {
    const sourceOf = (name) =>
      disassemble({ file: file(name), show: ["assembly"] });

    it("means the same if there is no warning", () => {
      const { text, diagnostics } = sourceOf("paired.o");
      expect(diagnostics).toEqual([]);
      const files = [{ name: "a.s", contents: text }];
      expect(run({ files, call: "paired" }).returned).toBe(7n);
    });

    it.each([
      ["main.o", ["addtpc 0, ->a2", "addtpc 1, ->t"]],
      ["shift.o", ["v.srli"]],
      ["packed.o", ["TLOAD", "TSTORE"]],
    ])(
      "has a warning for each instruction that would change: %s",
      (name, culprits) => {
        expect(
          sourceOf(name).diagnostics.map(({ message }) => message),
        ).toEqual(culprits.map((text) => expect.stringContaining(text)));
      },
    );
  });
});

describe("format 2", () => {
  it.each([
    ["manual", 261],
    ["linxv5", 261],
    ["llvm", 233],
  ])("gives %s the machine %i", (dialect, machine) => {
    const bytes = Buffer.from(
      assemble({ file: file("paired.s"), dialect }).object,
    );
    expect(bytes.readUInt16LE(18)).toBe(machine);
    expect(bytes.includes(`Linx\0\0\0\0\x02\0\0\0${dialect}\0`)).toBe(true);
  });

  it("is that of a link of old objects", () => {
    const { contents } = linked([main]);
    expect(contents.readUInt16LE(18)).toBe(261);
    expect(contents.includes("Linx\0\0\0\0\x02\0\0\0manual\0")).toBe(true);
  });

  it("lets no source choose the retired dialect", () => {
    const { dialect } = readElf(main.contents).file;
    const [{ message, help }] = assemble({
      file: file("paired.s"),
      dialect,
    }).diagnostics;
    expect(message).toContain("there is no dialect");
    expect(help).toBe("the dialects are manual, linxv5, llvm");
  });
});
