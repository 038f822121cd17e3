import { expect, it } from "vitest";
import { disassemble } from "../src/index.ts";

it("lists blocks apart, names their targets, and shows data and unknown bits as bytes", () => {
  // C.BSTART COND to itself, c.setc.eq a0, a1, C.BSTART.STD RET, a reserved header, then data.
  const bytes = Uint8Array.of(
    0x04,
    0x00,
    0xa6,
    0x18,
    0x00,
    0x38,
    0x00,
    0x10,
    0x68,
    0x69,
    0x00,
  );
  const flags = { alloc: true, write: false, execute: true };
  const section = {
    name: ".text",
    type: "progbits",
    flags,
    address: 0,
    alignment: 2,
    size: 11,
    bytes,
    relocations: [],
  };
  const symbol = (name, value) => ({
    name,
    value,
    section,
    binding: "local",
    type: "none",
    size: 0,
  });
  const symbols = [symbol("loop", 0n), symbol("$d", 8n)];

  expect(
    disassemble({
      kind: "object",
      dialect: "manual",
      sections: [section],
      symbols,
    }),
  ).toBe(`\
Dialect: manual

Disassembly of section .text:

loop:
       0:  0400              C.BSTART COND, loop
       2:  a618              c.setc.eq a0, a1

       4:  0038              C.BSTART.STD RET
       6:  0010              .byte 0x0, 0x10
       8:  686900            .byte 0x68, 0x69, 0x0
`);
});
