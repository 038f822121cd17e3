import { fusedCalls, instructionSet } from "@linx/isa";
import { describe, expect, it } from "vitest";
import { hasReference, reference } from "./reference.ts";

const whole = ({ low, high }) =>
  (BigInt(high >>> 0) << 32n) | BigInt(low >>> 0);

/** Mask, match, and for each field the positions of its bits from the lowest up. */
function shape(bits, mask, match, fields) {
  const positions = fields.map((slices) =>
    slices
      .toSorted((a, b) => a.from - b.from)
      .map(({ at, width }) => `${at + width - 1}:${at}`)
      .join(","),
  );
  return `${bits} ${mask.toString(16)} ${match.toString(16)} ${positions.sort().join(" ")}`;
}

/** Of several forms laid end to end, or of one. */
function shapeOfForms(...forms) {
  let [bits, mask, match, fields] = [0, 0n, 0n, []];
  for (const { layout } of forms) {
    mask |= whole(layout.mask) << BigInt(bits);
    match |= whole(layout.match) << BigInt(bits);
    for (const { slices } of layout.fields.values()) {
      fields.push(slices.map((slice) => ({ ...slice, at: slice.at + bits })));
    }
    bits += 8 * layout.size;
  }
  return shape(bits, mask, match, fields);
}

function catalogForms() {
  return JSON.parse(reference("catalog/forms.json")).map((form) => {
    const fields = form.fields.map(({ pieces }) =>
      pieces.map((piece) => ({ ...piece, from: piece.valueLsb })),
    );
    const name = form.mnemonic.replace(" ", ".");
    return `${name} ${shape(form.bits, BigInt(form.mask), BigInt(form.match), fields)}`;
  });
}

/** A figure draws the slices of a field apart, as `simm[17:1]` and `simm[42:18]`. */
function manualFigures() {
  return JSON.parse(reference("catalog/manual-forms.json")).map((figure) => {
    const fields = new Map();
    for (const { name, at, width } of figure.fields) {
      const [, field, from] = /^(.*?)(?:\[\d+: ?(\d+)\])?$/.exec(name);
      const slice = { at, width, from: Number(from ?? 0) };
      fields.set(field, [...(fields.get(field) ?? []), slice]);
    }
    const { bits, mask, match } = figure;
    return `${figure.figure} ${shape(bits, BigInt(mask), BigInt(match), [...fields.values()])}`;
  });
}

function ourForms(dialect) {
  const { forms } = instructionSet(dialect);
  const named = (mnemonic) => forms.find((form) => form.mnemonic === mnemonic);
  return [
    ...forms.map(
      (form) => `${form.mnemonic.toUpperCase()} ${shapeOfForms(form)}`,
    ),
    ...[...fusedCalls].map(
      ([name, [header, setret]]) =>
        `${name.toUpperCase()} ${shapeOfForms(named(header.mnemonic), named(setret.mnemonic))}`,
    ),
  ];
}

const nameOf = (form) => form.split(" ")[0];
const missingFrom = (others, forms) =>
  forms.filter((form) => !others.includes(form));

describe.runIf(hasReference)("the specification", () => {
  it("has exactly the catalog's 740 forms in the llvm dialect", () => {
    const catalog = catalogForms();
    expect(catalog).toHaveLength(740);
    expect(missingFrom(ourForms("llvm"), catalog)).toEqual([]);
    expect(missingFrom(catalog, ourForms("llvm"))).toEqual([]);
  });

  it("has the manual's 153 figures in the manual dialect, and the catalog's forms elsewhere", () => {
    const figures = manualFigures();
    const redrawn = new Set([...figures.map(nameOf), "BSTART.PAR"]);
    const expected = [
      ...figures,
      ...catalogForms().filter((form) => !redrawn.has(nameOf(form))),
    ];
    // The remaining l.* pages show the figure of the catalog's v.* form.
    const aliases = catalogForms().map((form) => form.replace(/^V\./, "L."));

    expect(figures).toHaveLength(153);
    expect(missingFrom(ourForms("manual"), expected)).toEqual([]);
    expect(missingFrom([...expected, ...aliases], ourForms("manual"))).toEqual(
      [],
    );
  });
});
