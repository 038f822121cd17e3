/** `disassemble` on what the other public functions write. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readElf, writeElf } from "@linx/elf";
import { describe, expect, it } from "vitest";
import { assemble, disassemble, link } from "../src/index.ts";

function sourceOf(contents) {
  const file = { name: "in.o", contents };
  const { text, diagnostics } = disassemble({ file, show: ["assembly"] });
  expect(diagnostics).toEqual([]);
  return text;
}

function objectOf(contents, options = { check: false }) {
  const file = { name: "in.s", contents };
  const { object, diagnostics } = assemble({ file, ...options });
  expect(diagnostics, contents).toEqual([]);
  return object;
}

function codeOf(bytes) {
  return readElf(bytes)
    .file.sections.filter(({ flags, size }) => flags.execute && size > 0)
    .map(({ name, bytes }) => [name, Buffer.from(bytes).toString("hex")]);
}

const examples = join(import.meta.dirname, "../../../fixtures/examples");

describe.each(readdirSync(examples))("%s", (name) => {
  const contents = readFileSync(join(examples, name), "utf8");

  it("comes back as source that passes the checks", () => {
    const options = { debugInfo: true };
    expect(
      objectOf(sourceOf(objectOf(contents, options)), options),
    ).toBeDefined();
  });

  it("comes back from its executable as the same code", () => {
    const { executable } = link({ files: [{ name, contents }], check: false });
    expect(codeOf(objectOf(sourceOf(executable)))).toEqual(codeOf(executable));
  });
});

it("names the target of a pair, in an object and in an executable", () => {
  const contents = `.globl main
    main: BSTART.STD RET
    addtpc x + 4, ->t; addtpc x + 0x804, ->a1; addi zero, 1, ->t
    swi.u t#1, [t#2, %tpcrel_lo(x + 4)]; addi a1, %tpcrel_lo(x + 0x804), ->a1
    addi a1, 1, ->a0; setc.tgt ra
    .bss; x: .zero 4096`;
  const listingOf = (contents) =>
    disassemble({ file: { name: "in", contents } }).text;
  expect(listingOf(objectOf(contents))).toContain(
    "[t#2, %tpcrel_lo(x+0x4)]  # R_LinxV5_TPCREL_LO12_S .text+0x4",
  );

  const { executable } = link({ files: [{ name: "in.s", contents }] });
  expect(listingOf(executable).match(/# x\+\w+/g)).toEqual([
    "# x+0x4",
    "# x+0x804",
  ]);
});

it("warns of what source cannot say", () => {
  const { file } = readElf(objectOf(".globl name\n name: .quad name"));
  file.symbols.find(({ name }) => name === "name").name = "a name";
  const [relocation] = file.sections[0].relocations;
  file.sections[0].relocations = [{ ...relocation, type: 34 }];

  const contents = writeElf(file);
  const { text, diagnostics } = disassemble({
    file: { name: "in.o", contents },
    show: ["assembly"],
  });
  expect(text).toContain("a_name:");
  expect(diagnostics).toMatchObject([
    { severity: "warning", message: 'the symbol "a name" is renamed "a_name"' },
    {
      severity: "warning",
      message: 'the R_LinxV5_TPREL_HI20 at 0x0 in ".text" is left out',
    },
  ]);
});
