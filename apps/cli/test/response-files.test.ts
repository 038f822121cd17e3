import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { checkOutput } from "../src/host/files.ts";
import { expandResponseFiles } from "../src/host/response-files.ts";

const folder = mkdtempSync(join(tmpdir(), "linx-"));
afterAll(() => rmSync(folder, { recursive: true }));

const at = (name) => `@${join(folder, name)}`;

function expand(contents, name = "words") {
  writeFileSync(join(folder, name), contents);
  return expandResponseFiles([at(name)]);
}

it.each([
  ["", []],
  [" a\tb\n\nc ", ["a", "b", "c"]],
  ["\uFEFF-o\r\nout\r\n", ["-o", "out"]],
  [`'a b' "c 'd'" e\\ f`, ["a b", "c 'd'", "e f"]],
  [`-I"a b"/'c' '' x`, ["-Ia b/c", "", "x"]],
  [String.raw`'it\'s' "a\\b" \"`, ["it's", "a\\b", '"']],
  ["a \\\n b \\\r\n c", ["a", "b", "c"]],
  ["#a $b *.o", ["#a", "$b", "*.o"]],
])("splits %j", (text, words) => {
  expect(expand(text)).toEqual(words);
});

it("expands in place, to any depth, and leaves a word that names no file", () => {
  expand("b", "inner");
  const text = `a ${at("inner")} ${at("absent")} ${at("inner")}`;
  expect(expand(text)).toEqual(["a", "b", at("absent"), "b"]);
});

it("refuses a cycle, and an expansion that explodes", () => {
  expand(at("second"), "first");
  expect(() => expand(at("first"), "second")).toThrow("names itself");

  for (let depth = 0; depth < 30; depth++)
    writeFileSync(join(folder, `${depth}`), `${at(`${depth + 1}`)} `.repeat(2));
  expect(() => expand(at("0"))).toThrow("at most 2000");
});

it("says what is wrong with a file", () => {
  expect(() => expand("a.o\ndon't.o")).toThrow(
    "words:2: this ' is never closed",
  );
  expect(() => expand(Buffer.from("a.o", "utf16le"))).toThrow("UTF-8");
  expect(() => expandResponseFiles([`@${folder}`])).toThrow("cannot read");
});

it("keeps an output from replacing it", () => {
  expand("a.o");
  expect(() => checkOutput(join(folder, "words"), [])).toThrow("also an input");
});
