import { effectsOf, extract, instructionSet, storeBits } from "@linx/isa";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { isSpelled } from "../src/decoding/reserved.ts";
import { decode } from "../src/index.ts";

const noise = fc.sample(fc.noBias(fc.integer()), { seed: 56, numRuns: 4099 });
let drawn = 0;
const draw = () => noise[drawn++ % noise.length];

/** The form's fixed bits, and any others. Zeros are what many optional operands need. */
function bitsLike({ layout: { mask, match } }) {
  const free = () => (draw() & 1 ? draw() : draw() & draw() & draw());
  return {
    low: match.low | (free() & ~mask.low),
    high: match.high | (free() & ~mask.high),
  };
}

function bytesOf(bits, size) {
  const bytes = new Uint8Array(size);
  storeBits(bytes, 0, size, bits);
  return bytes;
}

const fieldsOf = ({ layout }, bits) =>
  Object.fromEntries(
    [...layout.fields].map(([name, field]) => [name, extract(bits, field)]),
  );
const freeBitsOf = ({ layout }) =>
  [...layout.fields.values()].reduce((sum, { width }) => sum + width, 0);

describe.each(["manual", "llvm"])("in the %s dialect", (dialect) => {
  const isa = instructionSet(dialect);
  const samples = isa.forms.flatMap((form) =>
    Array.from({ length: 12 }, () => {
      const { size } = form.layout;
      const bits = bitsLike(form);
      return { size, bits, decoded: decode(isa, bytesOf(bits, size), 0, 0) };
    }),
  );

  it("bits are the most specific form that matches and spells them", () => {
    const forms = isa.forms
      .filter(({ encodeOnly }) => !encodeOnly)
      .sort((a, b) => freeBitsOf(a) - freeBitsOf(b));
    const search = ({ size, bits }) =>
      forms.find(
        (form) =>
          form.layout.size === size &&
          (bits.low & form.layout.mask.low) === form.layout.match.low &&
          (bits.high & form.layout.mask.high) === form.layout.match.high &&
          isSpelled(form, fieldsOf(form, bits)),
      );

    const wrong = samples.filter((each) => each.decoded?.form !== search(each));
    expect(wrong).toEqual([]);
  });

  it("only a form that says so has a meaning that refuses", () => {
    const refused = samples
      .flatMap(({ decoded }) => decoded ?? [])
      .filter((each) => effectsOf(each).some(({ op }) => op === "refuse"));

    expect(refused.map(({ form }) => form.mnemonic)).toContain("rev");
    expect(refused.filter(({ form }) => !form.role.mayRefuse)).toEqual([]);
  });
});

it("a copy of an instruction with other fields has effects of its own", () => {
  // addi zero, 0, ->zero
  const bytes = Uint8Array.of(0x15, 0, 0, 0);
  const instruction = decode(instructionSet("manual"), bytes, 0, 0);
  const [before] = effectsOf(instruction);
  const fields = { ...instruction.fields, RegDst: 2 };
  const [after] = effectsOf({ ...instruction, fields });

  expect(before.to).toEqual({ file: "none" });
  expect(after.to).toEqual({ file: "ggpr", index: 2 });
});
