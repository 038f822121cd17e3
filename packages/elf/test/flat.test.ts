import { expect, test } from "vitest";
import { writeBinary, writeElf, writeVerilog } from "../src/index.ts";
import { isInstalled, outputOf } from "./binutils.ts";
import { sampleExecutable } from "./models.ts";

/** An executable with a section of these bytes at each address. */
function holding(...parts) {
  const flags = { alloc: true, write: false, execute: false };
  const placed = parts.map(([address, content]) => {
    const bytes = new Uint8Array(content);
    return { address, bytes, size: bytes.length };
  });
  return {
    ...sampleExecutable(),
    programHeaders: undefined,
    symbols: [],
    segments: placed.map((part) => ({ ...part, ...flags })),
    sections: placed.map((part, index) => ({
      ...part,
      name: `.s${index}`,
      type: "progbits",
      flags,
      alignment: 1,
      relocations: [],
    })),
  };
}

const counting = Array.from({ length: 17 }, (_, index) => 0xe0 + index);

test("a flat binary starts at the first byte, and has zeros in its gaps", () => {
  expect(writeBinary(holding([0x100, [1, 2]], [0x105, [3]])).bytes).toEqual(
    Uint8Array.of(1, 2, 0, 0, 0, 3),
  );
});

test("Verilog hex has an address for each section, and 16 bytes a line", () => {
  const { bytes } = writeVerilog(holding([0x100, counting], [2 ** 40, [10]]));
  expect(new TextDecoder().decode(bytes).split("\r\n")).toEqual([
    "@00000100",
    "E0 E1 E2 E3 E4 E5 E6 E7 E8 E9 EA EB EC ED EE EF",
    "F0",
    "@0000010000000000",
    "0A",
    "",
  ]);
});

test("a gigantic file is refused", () => {
  expect(writeBinary(holding([0, [1]], [2 ** 31, [2]])).error).toMatch(
    /0x0 to 0x80000001 .* 256 MiB/,
  );
  expect(writeVerilog(holding([0, 2 ** 27])).error).toContain("256 MiB");
});

test.for([
  ["binary", writeBinary],
  ["verilog", writeVerilog],
])("GNU objcopy gives the same %s", ([format, write], { skip }) => {
  skip(!isInstalled("objcopy"), "objcopy is not installed");

  const command = `objcopy -I elf64-little -O ${format} input output`;
  const models = [sampleExecutable(), holding([0, counting], [0x2001, [1]])];
  for (const model of models) {
    const files = [{ name: "input", bytes: writeElf(model) }];
    expect(write(model).bytes).toEqual(outputOf(command.split(" "), files));
  }
});
