/** The toolchain's tests run the fixtures. This one sees to it that no rule goes without any. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { dialects, rules } from "@linx/isa";
import { expect, it } from "vitest";

const root = join(import.meta.dirname, "../../../fixtures");

const statements = readdirSync(root, { recursive: true })
  .filter((name) => name.endsWith(".s"))
  .flatMap((name) => readFileSync(join(root, name), "utf8").split("\n"))
  .filter((line) => !line.trimStart().startsWith("#"))
  .join("\n");

function unmarked(codes, kinds) {
  const marks = statements.matchAll(
    /# (error|warning|trap|sanitizer): ([\w.-]+)/g,
  );
  const marked = [...marks]
    .filter(([, kind]) => kinds.includes(kind))
    .map(([, , code]) => code);
  return codes.filter((code) => !marked.includes(code));
}

it("has a fixture that breaks each rule", () => {
  const kinds = ["error", "warning", "trap", "sanitizer"];

  expect(unmarked(Object.keys(rules), kinds)).toEqual([]);
});

it("has a fixture that is warned of each rule that a dialect tolerates", () => {
  const tolerated = Object.values(dialects).flatMap((each) => each.tolerates);

  expect(unmarked(tolerated, ["warning"])).toEqual([]);
});
