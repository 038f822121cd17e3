import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  deposit,
  dialects,
  extract,
  instructionSet,
  instructionSize,
  layout,
  relocationRoles,
} from "../src/index.ts";

const immediatesOf = (syntax) =>
  syntax.kind === "immediate"
    ? [syntax]
    : (syntax.items ?? []).flatMap(immediatesOf);

describe("a layout", () => {
  it("is read from its most significant bit", () => {
    const { size, mask, match, fields } = layout(
      "imm[2:0] kind:4 10 imm[5:3] 1110",
      { kind: 0b0101 },
    );
    expect({ size, mask: mask.low, match: match.low }).toEqual({
      size: 2,
      mask: 0b000_1111_11_000_1111,
      match: 0b000_0101_10_000_1110,
    });
    expect(
      extract({ low: 0b011_0000_00_101_0000, high: 0 }, fields.get("imm")),
    ).toBe(0b101_011);
  });

  it("holds a field of 42 bits across both words", () => {
    const field = layout("_:15 V[16:0] V[41:17] _:7").fields.get("V");
    const property = fc.property(
      fc.integer({ min: 0, max: 2 ** 42 - 1 }),
      (value) => {
        const bits = { low: 0, high: 0 };
        deposit(bits, field, value);
        expect(bits).toEqual({
          low: Math.floor(value / 2 ** 17) << 7,
          high: value % 2 ** 17,
        });
        expect(extract(bits, field)).toBe(value);
      },
    );
    fc.assert(property, { seed: 56 });
  });
});

describe.each(Object.keys(dialects))("in the %s dialect", (dialect) => {
  const { forms } = instructionSet(dialect);
  const mnemonicsWhere = (test) =>
    forms.filter(test).map(({ mnemonic }) => mnemonic);

  it("each form has the length that its first byte says", () => {
    expect(
      mnemonicsWhere(
        ({ layout }) => instructionSize(layout.match.low) !== layout.size,
      ),
    ).toEqual([]);
  });

  it("no two forms that decode have the same fixed bits", () => {
    const keys = forms
      .filter((form) => !form.encodeOnly)
      .flatMap(({ mnemonic, layout, suffix }) => {
        // The two forms of a convert share their bits, and divide the pairs of types between them.
        const isConvert = /^v\.[fi]cvt/.test(mnemonic);
        const variants = isConvert ? suffix.entries() : [[]];
        return variants.map(([, types]) =>
          JSON.stringify([layout.mask, layout.match, types]),
        );
      });
    expect(new Set(keys).size).toBe(keys.length);
  });

  it("a form grows into a longer one", () => {
    const grows = (form) =>
      forms.some(
        (other) =>
          other.mnemonic === form.wider && other.layout.size > form.layout.size,
      );
    expect(mnemonicsWhere((form) => form.wider && !grows(form))).toEqual([]);
  });

  it("a relocation writes the bits of the operand that asks for it", () => {
    const checked = new Set();
    for (const form of forms) {
      for (const { field, unit, relocations = {} } of immediatesOf(
        form.syntax,
      )) {
        for (const role of Object.values(relocations)) {
          const [, roleUnit, , figure] = relocationRoles[role];
          const { size, fields } = layout(figure);
          expect(
            [size, roleUnit, fields.get("V").slices],
            form.mnemonic,
          ).toEqual([
            form.layout.size,
            unit,
            form.layout.fields.get(field).slices,
          ]);
          checked.add(role);
        }
      }
    }
    expect(checked.size).toBeGreaterThanOrEqual(18);
  });
});
