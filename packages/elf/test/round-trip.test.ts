import { caseCount } from "@linx/test-support/sizes";
import fc from "fast-check";
import { expect, test } from "vitest";
import { NamePool, readElf, writeElf } from "../src/index.ts";
import {
  anyExecutable,
  anyObject,
  listed,
  sampleExecutable,
  sampleObject,
  section,
  symbol,
} from "./models.ts";

test.each([
  ["an object", sampleObject],
  ["an executable that maps its headers", sampleExecutable],
])("%s reads back as it was written", (_, make) => {
  expect(listed(readElf(writeElf(make())).file)).toEqual(make());
});

test.each([
  ["object", anyObject],
  ["executable", anyExecutable],
])("any %s reads back, and then gives the same bytes", (_, models) => {
  fc.assert(
    fc.property(models, (model) => {
      const bytes = writeElf(model);
      const { file } = readElf(bytes);
      expect(Buffer.compare(writeElf(file), bytes)).toBe(0);
      expect(listed(file)).toEqual(model);
    }),
    { seed: 233, numRuns: caseCount(20, 100) },
  );
});

test("symbols and relocations share the objects that they refer to", () => {
  const { file } = readElf(writeElf(sampleObject()));
  const [text] = file.sections;
  const named = (wanted) => file.symbols.find(({ name }) => name === wanted);
  expect(named("main").section).toBe(text);
  expect([...text.relocations][0].symbol).toBe(named("puts"));
});

test("locals move ahead of globals, and unlisted symbols and signatures are added", () => {
  const text = section(".text", {
    group: "signature",
    bytes: new Uint8Array(8),
  });
  text.relocations.push({
    offset: 0,
    type: 10,
    symbol: symbol("unlisted", "undefined"),
    addend: 0n,
  });
  const symbols = [
    symbol("global", text),
    symbol("local", text, { binding: "local" }),
  ];

  const { file } = readElf(
    writeElf({ kind: "object", dialect: "llvm", sections: [text], symbols }),
  );
  expect(file.symbols.map(({ name }) => name)).toEqual([
    "local",
    "signature",
    "global",
    "unlisted",
  ]);
  expect(file.sections[0].group).toBe("signature");
});

test("a file may lie in the middle of a larger buffer", () => {
  const padded = Buffer.concat([Buffer.alloc(3), writeElf(sampleObject())]);
  expect(listed(readElf(padded.subarray(3)).file)).toEqual(sampleObject());
});

test("files that share a pool keep their own names and symbols", () => {
  // The first two have the same FNV-1a hash.
  const names = ["costarring", "liquid", "liquid2", "liqui", "é", "Ã©"];
  const traits = [
    {},
    { binding: "weak" },
    { type: "function" },
    { visibility: "hidden" },
    { section: "absolute" },
    { value: 1n << 40n },
    { size: 8 },
    {},
  ];

  const pool = new NamePool();
  for (const fields of traits) {
    const symbols = names.map((name) => symbol(name, "undefined", fields));
    const model = { kind: "object", dialect: "manual", sections: [], symbols };
    expect(readElf(writeElf(model), pool).file).toEqual(model);
  }
});

test("there may be more sections than 16 bits can number", () => {
  const sections = Array.from({ length: 66_000 }, (_, index) =>
    section(`.s${index}`),
  );
  const symbols = [0, 65_516, 65_999].map((index) =>
    symbol(`in${index}`, sections[index]),
  );

  const { file } = readElf(
    writeElf({ kind: "object", dialect: "manual", sections, symbols }),
  );
  expect(file.sections.length).toBe(66_000);
  expect(file.symbols.map(({ section }) => section.name)).toEqual([
    ".s0",
    ".s65516",
    ".s65999",
  ]);
});
