/** The toolchain's tests run the examples and the fixtures. This one sees to it that no rule goes without any. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { allRules, dialects, isRuleCode } from "@linx/isa";
import { expect, it } from "vitest";

const root = join(import.meta.dirname, "../../../fixtures");

const fixtures = readdirSync(root, { recursive: true })
  .filter((name) => name.endsWith(".s"))
  .map((name) => readFileSync(join(root, name), "utf8"))
  .join("\n");

const codesAfter = (pattern) =>
  [...fixtures.matchAll(pattern)].flatMap(([, codes]) => codes.split(" "));
const codesWhere = (test) =>
  Object.keys(allRules()).filter((code) => test(allRules()[code], code));
const isGuarantee = ({ kinds }) => kinds.includes("model");

it("lists every rule of the manual's page", () => {
  // biome-ignore format: by rule, how many are numbered under it
  const parts = { A3: 4, A4: 4, A5: 4, A6: 13, A7: 13, A8: 18, A9: 10, A10: 7, A11: 4, A12: 4, C35: 11, C36: 3 };
  const upTo = (prefix, length = 0) =>
    Array.from({ length }, (_, at) => `${prefix}${at + 1}`);
  const page = [...upTo("A", 18), ...upTo("B", 21), ...upTo("C", 48)].flatMap(
    (code) => [code, ...upTo(`${code}.`, parts[code])],
  );

  expect(codesWhere((_, code) => /^[ABC]/.test(code))).toEqual(page);
});

it("has a wrong and a right example of each rule that can be broken", () => {
  const lacking = codesWhere(
    (rule) => !isGuarantee(rule) && !(rule.wrong && rule.right),
  );

  expect(lacking).toEqual([]);
});

it("has a fixture that shows each guarantee of the model", () => {
  const shown = new Set(codesAfter(/^# shows: (.*)$/gm));
  const guarantees = codesWhere(isGuarantee);

  expect([...shown].sort()).toEqual(guarantees.sort());
});

it("reports a rule that repeats another under one that does not", () => {
  const originals = Object.values(allRules()).flatMap(
    ({ sameAs = [] }) => sameAs,
  );

  expect(
    originals.filter((code) => !isRuleCode(code) || allRules()[code].sameAs),
  ).toEqual([]);
});

it("has a fixture that is warned of each rule that a dialect tolerates", () => {
  const warned = codesAfter(/\S.*# warning: ([\w.-]+)/g);
  const tolerated = Object.values(dialects).flatMap((each) => each.tolerates);

  expect(tolerated.filter((code) => !warned.includes(code))).toEqual([]);
});
