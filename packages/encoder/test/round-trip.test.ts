import { effectsOf, instructionSet } from "@linx/isa";
import { caseCount } from "@linx/test-support/sizes";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { decode, print } from "../src/index.ts";
import { assembleLine, disassembleLine } from "./text.ts";

const seeds = fc.sample(fc.noBias(fc.nat()), { seed: 56, numRuns: 4099 });
let drawn = 0;
const below = (count) =>
  Math.floor((seeds[drawn++ % seeds.length] / 2 ** 31) * count);
const oneOf = (items) => items[below(items.length)];

const entries = new Map();
function pick(spelling) {
  if (!spelling) return {};
  if (!entries.has(spelling)) entries.set(spelling, spelling.entries());
  return oneOf(entries.get(spelling))[1];
}

const isRefused = ({ kind, items = [] }) =>
  kind === "refusal" || (kind === "sequence" && items.some(isRefused));

/** Random field values along one path through a form's syntax. */
function randomFields(form, syntax) {
  const along = (item) => (item ? randomFields(form, item) : {});
  const anyValue = (name) => {
    const count = 2 ** form.layout.fields.get(name)?.width;
    return name
      ? { [name]: oneOf([0, count - 1, count / 2, below(count), below(count)]) }
      : {};
  };

  switch (syntax.kind) {
    case "immediate":
      return { ...anyValue(syntax.field), ...anyValue(syntax.shiftField) };
    case "keyword":
      return along(syntax.value);
    case "implied":
      return syntax.values;
    case "choice":
      return along(oneOf(syntax.items.filter((item) => !isRefused(item))));
    default:
      return Object.assign(
        {},
        ...[syntax.spelling, syntax.size, syntax.first, syntax.last].map(pick),
        ...[syntax.shift, ...(syntax.items ?? [])].map(along),
      );
  }
}

describe.each(["manual", "llvm"])("in the %s dialect", (dialect) => {
  const isa = instructionSet(dialect);

  it("text to bytes to text to bytes is stable for every form", () => {
    for (const form of isa.forms) {
      for (let run = 0; run < caseCount(3, 20); run++) {
        const fields = {
          ...pick(form.suffix),
          ...randomFields(form, form.syntax),
        };
        const text = print({ form, fields, address: 0 });
        const bytes = assembleLine(text, dialect);
        expect(bytes, text).toHaveLength(2 * form.layout.size);

        const again = disassembleLine(bytes, dialect);
        expect(again && assembleLine(again, dialect), text).toBe(bytes);
      }
    }
  });

  it("whatever decodes has a meaning, and prints as text that assembles", () => {
    const bytes = fc.noBias(
      fc.uint8Array({ minLength: 8, maxLength: 8, size: "max" }),
    );
    const property = fc.property(bytes, (random) => {
      const instruction = decode(isa, random, 0, 0);
      if (!instruction) return;
      expect(effectsOf(instruction)).toBeInstanceOf(Array);
      expect(assembleLine(print(instruction), dialect)).toBeTypeOf("string");
    });
    fc.assert(property, { seed: 56, numRuns: caseCount(500, 5000) });
  });
});
