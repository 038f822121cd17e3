import fc from "fast-check";
import { expect, test } from "vitest";
import { readElf, readLines, writeLines } from "../src/index.ts";
import { isInstalled, outputOf } from "./binutils.ts";

function sectionOf(name, bytes, address = 0) {
  const flags = { execute: name === ".text" };
  return { name, flags, address, size: bytes.length, bytes, relocations: [] };
}

function linesOf(table, code = sectionOf(".text", new Uint8Array(64), 0x1000)) {
  const sections = [code, sectionOf(".debug_line", Uint8Array.from(table))];
  return summaryOf({ kind: "executable", sections });
}

function summaryOf(file) {
  const { ranges, damage } = readLines(file);
  const rows = ranges.map(
    ({ start, end, file, line }) => `${start}-${end} ${file}:${line}`,
  );
  return damage ? [...rows, damage] : rows;
}

const text = (string) => [...Buffer.from(`${string}\0`)];
const measured = (bytes) => [bytes.length, 0, 0, 0, ...bytes];

/** Version 4, written by hand from the standard. Addresses count halfwords. */
function unit({
  version = 4,
  lineRange = 14,
  address = [0, 0x10],
  file = 2,
} = {}) {
  // biome-ignore format: a line for each part
  return measured([
    version, 0,
    ...measured([
      2, 1, 1, -5, lineRange, 13,
      0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1,
      ...text("lib"), 0,
      ...text("a.c"), 0, 0, 0, ...text("b.h"), 1, 0, 0, 0,
    ]),
    0, 9, 2, ...address, 0, 0, 0, 0, 0, 0,
    3, 0xe4, 0, 1,       // 100 lines on, and a row
    13 + 14 * 2 + 5 - 3, // 2 halfwords on and 3 lines back, and a row
    4, file, 8, 1,       // another file, (255 - 13) / 14 halfwords on, and a row
    0, 3, 0x80, 1, 2,    // an opcode of some vendor
    9, 6, 0, 0, 1, 1,    // 6 bytes on, and the end
  ]);
}
const rows = ["0-4 a.c:101", "4-38 a.c:98", "38-44 lib/b.h:98"];

test("reads a table of version 4", () => {
  expect(linesOf(unit())).toEqual(rows);
});

test("passes over the lines of code that is not in the file", () => {
  expect(linesOf([...unit({ address: [0, 0] }), ...unit()])).toEqual(rows);
});

test.each([
  [unit({ version: 6 }), "DWARF version 6 is not supported"],
  [unit({ lineRange: 0 }), "its line range is zero"],
  [unit({ file: 3 }), "it has no file 3"],
  [unit().slice(0, -1), "it is cut short"],
  [[0xff, 0xff, 0xff, 0xff], "64-bit DWARF is not supported"],
])("keeps what comes before damage, and names it: %#", (damaged, reason) => {
  expect(linesOf([...unit(), ...damaged])).toEqual([...rows, reason]);
});

test.for([4, 5])(
  "reads the version %i that GNU as writes in an object",
  (version, { skip }) => {
    skip(
      !isInstalled("as") || process.platform !== "linux",
      "GNU as is not installed",
    );

    // Four bytes for each line, whatever the host's instructions are.
    const source = `
    .file 1 "/src/a.c"
    .file 2 "/usr/include/b.h"
    .loc 1 10; .loc 1 10; .long 0
    .loc 2 700; .loc 2 700; .skip 1000
    .loc 1 3; .loc 1 3; .long 0\n`;
    const files = [{ name: "in.s", bytes: source }];
    const bytes = outputOf(
      ["as", `--gdwarf-${version}`, "in.s", "-o", "output"],
      files,
    );
    new DataView(bytes.buffer).setUint16(18, 233, true);

    expect(summaryOf(readElf(bytes).file)).toEqual([
      "0-4 /src/a.c:10",
      "4-1004 /usr/include/b.h:700",
      "1004-1008 /src/a.c:3",
    ]);
  },
);

test("reads back what it writes", () => {
  const upTo = (max) =>
    fc.oneof(fc.integer({ min: 1, max: 20 }), fc.integer({ min: 1, max }));
  const step = fc.record({
    size: upTo(100_000),
    line: upTo(2 ** 31),
    file: fc.nat(1),
  });
  const files = [
    { directory: "/src", name: "a.c" },
    { directory: "lib", name: "b.h" },
  ];
  const paths = ["/src/a.c", "/src/lib/b.h"];

  const property = fc.property(fc.array(step), (steps) => {
    let size = 0;
    const rows = steps.map((each) => {
      size += each.size;
      return {
        ...each,
        offset: size - each.size,
        column: 0,
        isStatement: true,
      };
    });
    const { bytes } = writeLines({
      directory: "/src",
      files,
      sequences: [{ size, rows }],
    });

    expect(linesOf(bytes, { ...sectionOf(".text", []), size })).toEqual(
      rows.map(
        ({ offset, size, file, line }) =>
          `${offset}-${offset + size} ${paths[file]}:${line}`,
      ),
    );
  });
  fc.assert(property, { seed: 56 });
});
