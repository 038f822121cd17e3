import { SourceFile } from "@linx/diagnostics";
import { expect, test } from "vitest";
import { link } from "../src/index.ts";
import {
  global,
  input,
  linked,
  local,
  relocate,
  section,
  start,
  text,
} from "./objects.ts";

/** `.debug_info` holds the address of `f` plus 2, and then an offset in `.debug_str`. */
function described(name, code, sectionName = ".debug_info") {
  const names = section(".debug_str", "", [1, 2, 3], { alignment: 8 });
  const info = section(sectionName, "", 12);
  relocate(info, 0, 5, local("f", code), 2);
  relocate(info, 8, 4, local("", names, 0, { type: "section" }), 1);
  return input(name, [code, names, info]);
}

function entriesOf({ executable }, name = ".debug_info") {
  const { bytes } = executable.sections.find((each) => each.name === name);
  const view = Buffer.from(bytes);
  return Array.from({ length: bytes.length / 12 }, (_, index) => [
    Number(view.readBigInt64LE(12 * index)),
    view.readUInt32LE(12 * index + 8),
  ]);
}

test("they are joined with no padding, relocated, and take no memory", () => {
  const [a, b] = [text(4), text(4)];
  const result = linked([described("a.o", a), described("b.o", b)]);
  expect(entriesOf(result)).toEqual([
    [result.addressOf(a) + 2, 1],
    [result.addressOf(b) + 2, 4],
  ]);
  expect(result.executable.sections.at(-1).flags.alloc).toBe(false);
  expect(result.executable.segments).toHaveLength(2);
});

test.each([
  [".debug_line", -1],
  [".debug_ranges", -2],
])("%s keeps no code alive, and has the tombstone %i for it", (name, mark) => {
  const table = section(".rodata", "a", 4);
  const result = linked([start(), described("a.o", table, name)], {
    gcSections: true,
  });
  expect(entriesOf(result, name)).toEqual([[mark, 1]]);
});

test("a second copy of a COMDAT group has a tombstone", () => {
  const [a, b] = [1, 2].map(() => text(4, { group: "f" }));
  const result = linked([described("a.o", a), described("b.o", b)]);
  expect(entriesOf(result)[1]).toEqual([-1, 4]);
});

test("an undefined symbol in them is no error", () => {
  const info = relocate(section(".debug_info", "", 12), 0, 5, global("gone"));
  const result = linked([start(), input("a.o", [info])], { partial: false });
  expect(entriesOf(result)).toEqual([[-1, 0]]);
});

test("a script may discard them", () => {
  const scripts = [new SourceFile("a.ld", "/DISCARD/ : { *(.debug*) }")];
  const { executable } = linked([described("a.o", text(4))], { scripts });
  expect(executable.sections.map(({ name }) => name)).toEqual([".text"]);
});

test.each([
  ["compressed", (info) => Object.assign(info.flags, { compressed: true })],
  ["R_LinxV5_TPREL_HI20", (info) => relocate(info, 0, 34)],
])(
  "those that are of no use (%s) are left out with a warning",
  (cause, spoil) => {
    const info = section(".debug_info", "", 12);
    spoil(info);

    const { executable, diagnostics } = link([start(), input("a.o", [info])]);
    expect(executable.sections).toHaveLength(1);
    expect(diagnostics).toMatchObject([
      { severity: "warning", message: expect.stringContaining(cause) },
    ]);
  },
);
