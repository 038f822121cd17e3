import { expect, it } from "vitest";
import { disassemble } from "../src/index.ts";

function sectionOf(name, hex, more = {}) {
  const bytes = Uint8Array.from(Buffer.from(hex.replaceAll(" ", ""), "hex"));
  const flags = {
    alloc: true,
    write: false,
    execute: name.startsWith(".text"),
  };
  const size = bytes.length;
  return {
    name,
    type: "progbits",
    flags,
    address: 0,
    alignment: 2,
    size,
    bytes,
    relocations: [],
    ...more,
  };
}

function symbolOf(name, section, value = 0) {
  return {
    name,
    section,
    value: BigInt(value),
    binding: "local",
    type: "none",
    size: 0,
  };
}

function printed(sections, symbols, shown, kind = "object") {
  const file = { kind, dialect: "manual", sections, symbols };
  return disassemble({ name: "t.o", file, bytes: new Uint8Array() }, shown);
}

/** Without the lines that name the file and its dialect. */
const listingOf = (...parts) =>
  printed(...parts)
    .text.split("\n")
    .slice(3)
    .join("\n");

it("lists blocks apart, names their targets, and tells data from unknown bits", () => {
  // C.BSTART COND to itself, c.setc.eq a0, a1, C.BSTART.STD RET, a reserved header, then data.
  const text = sectionOf(".text", "0400 a618 0038 0010 686900");
  const symbols = [
    symbolOf("loop", text),
    symbolOf("$d", text, 8),
    symbolOf("end", text, 10),
  ];

  expect(listingOf([text], symbols)).toBe(`\
Disassembly of section .text:

loop:
       0:  0400              C.BSTART COND, loop
       2:  a618                c.setc.eq a0, a1

       4:  0038              C.BSTART.STD RET
       6:  0010                .insn 0x1000  # not an instruction

       8:  6869              .byte 0x68, 0x69

end:
       a:  00                .byte 0x0
`);
});

it("shows which header uses which body, both ways", () => {
  // BSTART.MPAR VS16 and a B.TEXT, three times, and a BSTOP for a body.
  const text = sectionOf(".text", "81110002 03000000".repeat(3));
  const bodies = sectionOf(".text.body", "01000000");
  const [near, far] = [symbolOf("near", bodies), symbolOf("far", "undefined")];
  for (const [index, symbol] of [near, near, far].entries())
    text.relocations.push({
      offset: 8 * index + 4,
      type: 29,
      symbol,
      addend: 0n,
    });

  expect(listingOf([text, bodies], [symbolOf("f", text), near, far])).toBe(`\
Disassembly of section .text:

f:
       0:  81110002          BSTART.MPAR VS16  # body near (.text.body+0x0)
       4:  03000000            B.TEXT near  # R_LinxV5_BTEXT near

       8:  81110002          BSTART.MPAR VS16  # body near (.text.body+0x0)
       c:  03000000            B.TEXT near  # R_LinxV5_BTEXT near

      10:  81110002          BSTART.MPAR VS16  # body far, left to the linker
      14:  03000000            B.TEXT far  # R_LinxV5_BTEXT far

Disassembly of section .text.body:

# body of the header f (.text+0x0)
# body of the header f+0x8 (.text+0x8)
near:
       0:  01000000            BSTOP
`);
});

it("names the data that an executable reads", () => {
  // lw.pcr has its distance, here 0x104, from bit 15 on.
  const text = sectionOf(".text", "39218200", { address: 0x1000 });
  const data = sectionOf(".data", "00".repeat(8), { address: 0x1100 });
  const symbols = [symbolOf("table", data, 0x1100)];
  expect(listingOf([text, data], symbols, [], "executable")).toContain(
    "1000:  39218200            lw.pcr [table+0x4], ->a0",
  );
});

it("lists relocations as GNU objdump does, and those of code only once", () => {
  const symbol = symbolOf("x", "undefined");
  const text = sectionOf(".text", "07010000", {
    relocations: [{ offset: 0, type: 2, symbol, addend: 0n }],
  });
  const data = sectionOf(".data", "00".repeat(8), {
    relocations: [{ offset: 4, type: 4, symbol, addend: -16n }],
  });

  expect(listingOf([text, data], [], ["relocations"])).toBe(`\
RELOCATION RECORDS FOR [.text]:
OFFSET           TYPE              VALUE
0000000000000000 R_LinxV5_TPCREL_HI20  x

RELOCATION RECORDS FOR [.data]:
OFFSET           TYPE              VALUE
0000000000000004 R_LinxV5_32       x-0x0000000000000010
`);
  expect(
    listingOf([text, data], [], ["relocations", "code"]).match(/R_LinxV5_\w+/g),
  ).toEqual(["R_LinxV5_32", "R_LinxV5_TPCREL_HI20"]);
});

it("keeps a name from driving the terminal", () => {
  const text = sectionOf(".text", "0000");
  expect(listingOf([text], [symbolOf("\x1b[2Jname", text)])).toContain(
    "\ufffd[2Jname:",
  );
});

it("refuses more code than it can print", () => {
  const text = sectionOf(".text", "", {
    bytes: new Uint8Array(2 ** 23 + 1024),
  });
  expect(printed([text], [])).toEqual({
    problems: [
      "at most 8 MiB of code can be printed, and the file has 8193 KB",
    ],
  });
});
