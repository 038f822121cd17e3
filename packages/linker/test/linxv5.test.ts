import { readElf, writeElf } from "@linx/elf";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { link } from "../src/index.ts";
import {
  data,
  failure,
  global,
  input,
  linked,
  local,
  relocate,
  section,
  text,
  weak,
} from "./objects.ts";

const partial = { partial: true };
const [high20, high32, addSub32] = [2, 44, [16, 17]];
const compiled = (name, sections, symbols) =>
  input(name, sections, symbols, "linxv5");
const asRead = ({ name, object }) => ({
  name,
  object: readElf(writeElf(object)).file,
});
const bytesOf = (value, size) =>
  Array.from({ length: size }, (_, at) =>
    Number((value >> BigInt(8 * at)) & 255n),
  );

const added = (word) => ((word >> 12n) & 1n ? -1n : 1n) * (word >> 20n);
const loaded = (word) => BigInt.asIntN(12, word >> 20n);
const stored = (word) =>
  BigInt.asIntN(12, (word >> 25n) | (((word >> 7n) & 31n) << 7n));

// The type, the opcode, where the main word starts, and what that word adds to its register.
// biome-ignore format: a table
const lowParts = [
  [3,  0x15n, 0, added],  [26, 0x15n, 4, added],
  [10, 0x29n, 0, loaded], [27, 0x29n, 4, loaded],
  [11, 0x59n, 0, stored], [28, 0x59n, 4, stored],
];

describe("a high part and its low parts", () => {
  test.each(lowParts)(
    "add up to the target with type %i, before or after the high part",
    (type, opcode, main, offsetIn) => {
      const distances = fc
        .tuple(
          fc.integer({ min: -100_000, max: 100_000 }),
          fc.constantFrom(0, 1, 0x7ff, 0x800, 0x801, 0xfff),
        )
        .map(([pages, rest]) => pages * 4096 + rest);
      const property = fc.property(
        distances,
        fc.boolean(),
        (distance, isRead) => {
          const low = bytesOf(opcode << BigInt(8 * main), 10);
          const code = text([...low, 7, 0, 0, 0, ...low]);
          const label = local("", code, 10);
          relocate(code, 0, type, label);
          relocate(code, 10, high20, global("here", code, 10), distance);
          relocate(code, 14, type, label);

          const file = compiled("a.o", [code]);
          const { read, value, executable } = linked([
            isRead ? asRead(file) : file,
          ]);
          const here = value("here");
          const pages = BigInt.asIntN(20, read(here, 4) >> 12n);
          for (const at of [here - 10, here + 4])
            expect(pages * 4096n + offsetIn(read(at + main, 4))).toBe(
              BigInt(distance),
            );
          expect(executable.symbols.map(({ name }) => name)).not.toContain("");
        },
      );
      fc.assert(property, { seed: 14, numRuns: 40 });
    },
  );

  test("reach 8 TiB with hl.addtpc", () => {
    const code = text(6);
    relocate(code, 0, high32, global("here", code), 0x789_abcd_e800);
    const { read, value } = linked([compiled("a.o", [code])]);
    expect(read(value("here"), 6)).toBe((0xabcdfn << 28n) | (0x789n << 4n));
  });

  test("are both left open if the target is missing", () => {
    const code = relocate(text(8), 0, high20, global("missing"));
    relocate(code, 4, 3, local("", code));
    const { unresolved, addressOf } = linked([compiled("a.o", [code])]);
    expect(unresolved).toEqual(new Set([addressOf(code), addressOf(code) + 4]));
  });

  test("are refused if the label is on no high part", () => {
    const code = text(8);
    relocate(code, 4, 3, local("", code, 2));
    expect(failure([compiled("a.o", [code])], partial).message).toContain(
      "R_LinxV5_TPCREL_LO12_I against `.text+0x2` has no high part",
    );
  });
});

test.each([
  [1, 12],
  [2, 14],
  [4, 16],
  [8, 18],
])("ADD and SUB of %i bytes add a distance in place", (size, add) => {
  const table = data([...bytesOf(-3n, size), 0xaa]);
  relocate(table, 0, add, local("end", table, 1), 9);
  relocate(table, 0, add + 1, local("start", table));
  const { read, addressOf } = linked([compiled("a.o", [table])]);
  expect(read(addressOf(table), size)).toBe(7n);
  expect(read(addressOf(table) + size, 1)).toBe(0xaan);
});

test.each([0, 6, 7, 49])("the hint %i changes nothing", (type) => {
  const code = relocate(text([1, 2]), 0, type, undefined, 2);
  const { read, addressOf } = linked([compiled("a.o", [code])]);
  expect(read(addressOf(code), 2)).toBe(0x0201n);
});

test("a thread-pointer relocation is refused by name", () => {
  const code = relocate(text(4), 0, 34, global("x", "absolute"));
  expect(failure([compiled("a.o", [code])], partial).message).toContain(
    "R_LinxV5_TPREL_HI20",
  );
});

/** A header that asks for the scratch of the weak body `f`, as a template gives it to each object. */
function withTemplate(name, bytes) {
  const body = section(".text.f", "ax", 8, { group: "f" });
  const sizes = section(".stack_size", "a", bytesOf(BigInt(bytes), 4));
  const header = relocate(text(4), 0, 48, global("f_stack_size", sizes));
  const frames = section(".eh_frame", "a", 8);
  relocate(frames, 0, 20, local("", body));
  relocate(frames, 4, addSub32[0], local("", body, 8));
  relocate(frames, 4, addSub32[1], local("", body));
  const file = compiled(name, [header, body, sizes, frames], [weak("f", body)]);
  return { file, header, frames };
}

describe("a body's scratch", () => {
  test.each([
    [0, 0n],
    [1, 1n],
    [32, 1n],
    [33, 2n],
    [512, 5n],
    [512 * 1024, 15n],
  ])("of %i bytes has the code %i", (bytes, code) => {
    const { file, header } = withTemplate("a.o", bytes);
    const { read, addressOf } = linked([file]);
    expect(read(addressOf(header), 4)).toBe(code << 15n);
  });

  test("is at most 512 KB", () => {
    const { file } = withTemplate("a.o", 512 * 1024 + 1);
    expect(failure([file], partial).message).toContain("512 KB");
  });

  test("comes with the copy of the body that is kept, which alone has a length in .eh_frame", () => {
    const copies = [withTemplate("a.o", 64), withTemplate("b.o", 512)];
    const { read, addressOf } = linked(copies.map(({ file }) => file));
    expect(
      copies.map(({ header }) => read(addressOf(header), 4) >> 15n),
    ).toEqual([2n, 2n]);
    expect(copies.map(({ frames }) => read(addressOf(frames) + 4, 4))).toEqual([
      8n,
      0n,
    ]);
  });

  test("is that of a strong body that replaces it", () => {
    const { file, header } = withTemplate("a.o", 64);
    const [body, size] = [text(2), data([0, 1, 0, 0])];
    const own = input(
      "own.o",
      [body, size],
      [global("f", body), global("f_stack_size", size)],
    );
    const { read, addressOf } = linked([file, own]);
    expect(read(addressOf(header), 4) >> 15n).toBe(4n);
  });
});

test("the runtime is made for the dialect that a member of an archive brings", () => {
  const [user, table] = [data(8), data(8)];
  relocate(user, 0, 5, global("f"));
  relocate(table, 0, 5, global("g"));
  const member = (name, file) => ({ defines: [name], load: () => file });
  const runtime = (dialect) => [
    member(
      "g",
      input(`${dialect}.o`, [data(1)], [global("g", "absolute")], dialect),
    ),
  ];
  const { executable, placements } = link([input("a.o", [user])], {
    ...partial,
    library: [member("f", compiled("f.o", [table], [global("f", table)]))],
    runtime,
  });
  expect(executable.dialect).toBe("linxv5");
  expect(placements.map(({ input }) => input.name)).toEqual([
    "a.o",
    "f.o",
    "linxv5.o",
  ]);
});
