import { caseCount } from "@linx/test-support/sizes";
import fc from "fast-check";
import { expect, test } from "vitest";
import { data, input, linked, local, relocate, section } from "./objects.ts";

const strings = (text, fields) =>
  section(".rodata.str", "aMS", Buffer.from(text), { entrySize: 1, ...fields });
const startOf = (home) => local("", home, 0, { type: "section" });

/** An input with a table of pointers, each `[symbol, addend]`, under the label `name`. */
function pointing(name, home, pointers, isForeign = true) {
  const table = data(8 * pointers.length);
  for (const [index, [symbol, addend]] of pointers.entries())
    relocate(table, 8 * index, 5, symbol, addend);
  const { object } = input(name, [home, table], [local(name, table)]);
  return { name, object: { ...object, isForeign } };
}

function follow({ read, value }, name, index, length) {
  const address = Number(read(value(name) + 8 * index, 8));
  const bytes = Array.from({ length }, (_, at) =>
    Number(read(address + at, 1)),
  );
  return { address, text: Buffer.from(bytes).toString() };
}

const constantsOf = ({ executable }) =>
  Buffer.from(executable.sections[0].bytes).toString();

test("each string is stored once, and every pointer finds its own", () => {
  const anyFiles = fc.array(
    fc.array(fc.stringMatching(/^[ab]{0,3}$/), { minLength: 1 }),
    { minLength: 1 },
  );
  fc.assert(
    fc.property(anyFiles, (files) => {
      const result = linked(
        files.map((words, number) => {
          const home = strings(words.map((word) => `${word}\0`).join(""));
          const pointers = words.map((_, index) => [
            startOf(home),
            words.slice(0, index).join("").length + index,
          ]);
          return pointing(`f${number}`, home, pointers);
        }),
      );

      expect(constantsOf(result)).toBe(
        `${[...new Set(files.flat())].join("\0")}\0`,
      );
      for (const [number, words] of files.entries()) {
        for (const [index, word] of words.entries())
          expect(
            follow(result, `f${number}`, index, word.length + 1).text,
          ).toBe(`${word}\0`);
      }
    }),
    { seed: 233, numRuns: caseCount(10, 40) },
  );
});

test("an addend to a label moves from that label, wherever it has gone", () => {
  const home = strings("new\0old\0");
  const result = linked([
    input("a.o", [strings("old\0")]),
    pointing("b", home, [[local("word", home, 0), 4]]),
  ]);
  expect(constantsOf(result)).toBe("old\0new\0");
  expect(follow(result, "b", 0, 0).address).toBe(result.value("word") + 4);
  expect(result.symbol("word").section.name).toBe(".rodata");
});

test("wide strings end in a whole zero entry, and constants have a fixed size", () => {
  const twice = (make) => linked([1, 2].map((n) => input(`${n}.o`, [make()])));
  const wide = twice(() => strings("a\0\0b\0\0a\0\0b\0\0", { entrySize: 2 }));
  const fixed = twice(() =>
    section(".rodata.cst2", "aM", Buffer.from("abcdab"), { entrySize: 2 }),
  );
  expect([wide, fixed].map(constantsOf)).toEqual(["a\0\0b\0\0", "abcd"]);
});

test("a string is as aligned as it was", () => {
  const home = strings("bc\0\0bc\0", { alignment: 4 });
  const result = linked([
    input("a.o", [strings("a\0bc\0", { alignment: 4 })]),
    pointing("b", home, [[startOf(home), 4]]),
  ]);
  const { address, text } = follow(result, "b", 0, 3);
  expect([address % 4, text]).toEqual([0, "bc\0"]);
});

test.each([
  ["a pointer into a string", "x\0x\0", (home) => [startOf(home), 3]],
  ["a label at the end", "x\0x\0", (home) => [local("end", home, 4), 0]],
  [
    "a label over two strings",
    "x\0x\0",
    (home) => [local("all", home, 0, { size: 4 }), 0],
  ],
  ["an unended string", "x\0x\0x", (home) => [startOf(home), 0]],
])("a section with %s stays whole", (_, text, pointerInto) => {
  const home = strings(text);
  expect(constantsOf(linked([pointing("a", home, [pointerInto(home)])]))).toBe(
    text,
  );
});

test("in an object with the Linx note, an offset from the section keeps it whole", () => {
  const home = strings("x\0y\0x\0");
  const result = linked([pointing("a", home, [[startOf(home), 4]], false)]);
  expect(constantsOf(result)).toBe("x\0y\0x\0");
});

test("a `.L` label of a string stays out of the executable", () => {
  const home = strings("x\0");
  const result = linked([pointing("a", home, [[local(".Lx", home), 1]])]);
  expect(result.symbol(".Lx")).toBeUndefined();
});
