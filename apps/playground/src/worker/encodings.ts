/** The bytes of each line, split into the fields of their instruction. */
import { type Image, startsBlock } from "@linx/blocks";
import { getOrInsert, markedText, shortenNames } from "@linx/diagnostics";
import { explain } from "@linx/explain";
import type { Form } from "@linx/isa";
import { encoderOf } from "@linx/language-server/analysis";
import {
  bitsInRow,
  type Encoding,
  type Excerpt,
  type Field,
} from "../protocol/source-views.ts";
import type { Document } from "./document.ts";
import { excerptOf } from "./excerpt.ts";
import { linesOf } from "./lines.ts";

const instructionsShown = 300;
const tints = ["blue", "amber", "teal", "pink", "green", "violet"];

type Figure = readonly Omit<Field, "digits">[];

const figures = new WeakMap<Form, Figure>();

export function encodingsAround(
  { code, encode = code && encoderOf(code.image) }: Document,
  line: number,
): Excerpt<readonly Encoding[]> {
  if (!code || !encode) return { content: [] };

  const { content, lines } = excerptOf(code.sites, line, instructionsShown);
  const encodings = content.map(({ instruction, place, bodies }): Encoding => {
    const { image } = code;
    const { bytes, text } = encode(instruction);
    const digits = digitsOf(bytes.toReversed(), 2).join("");
    const fields = figureOf(image, instruction.form).map((field) => ({
      ...field,
      digits: digits.slice(-field.high - 1, digits.length - field.low),
    }));
    const lines = linesOf(place);
    return {
      line: Math.max(...lines),
      lines,
      text: text === undefined ? markedText(place) : shortenNames(text),
      summary: instruction.form.summary,
      bytes: digitsOf(bytes, 16).join(" "),
      rows: rowsOf(fields, digits.length),
      isFirst:
        startsBlock(instruction) ||
        bodies.some(({ address }) => address === instruction.address),
      isIncomplete: text === undefined,
    };
  });
  return { content: encodings, lines };
}

function rowsOf(fields: readonly Field[], bits: number): Field[][] {
  const rowOf = ({ high }: Field): number =>
    Math.floor((bits - 1 - high) / bitsInRow);
  return Array.from({ length: Math.ceil(bits / bitsInRow) }, (_, row) =>
    fields.filter((field) => rowOf(field) === row),
  );
}

function digitsOf(bytes: readonly number[], radix: 2 | 16): string[] {
  const width = 8 / Math.log2(radix);
  return bytes.map((byte) => byte.toString(radix).padStart(width, "0"));
}

function figureOf(image: Image, form: Form): Figure {
  return getOrInsert(figures, form, () => findFigure(image, form));
}

/** `explain` has a bit diagram for each form of a mnemonic. Picks the one with this form's fields. */
function findFigure({ isa }: Image, { mnemonic, layout }: Form): Figure {
  const tintOf = tintsOf(layout);
  const slices = [...layout.fields.values()].flatMap(({ name, slices }) =>
    slices.map(({ at }) => ({ name, at })),
  );

  const explained = explain(mnemonic, isa.dialect.name)
    .flatMap((each) => (each.kind === "instruction" ? each.forms : []))
    .find(
      ({ size, bits }) =>
        size === layout.size &&
        bits.filter(({ field }) => field).length === slices.length &&
        slices.every(({ name, at }) =>
          bits.some(({ field, low }) => field === name && low === at),
        ),
    );
  return (explained?.bits ?? []).map(({ high, low, field, label }) =>
    field ? { high, low, name: label, tint: tintOf.get(field) } : { high, low },
  );
}

/** A name has the same tint in every instruction, unless a wider field there has taken it. */
function tintsOf({ fields }: Form["layout"]): Map<string, string | undefined> {
  const chosen = new Map<string, string | undefined>();
  const widestFirst = [...fields.values()].sort((a, b) => b.width - a.width);

  for (const { name } of widestFirst) {
    const own = [...name].reduce((sum, each) => sum + each.charCodeAt(0), 0);
    const choices = tints.map((_, at) => tints[(own + at) % tints.length]);
    const taken = [...chosen.values()];
    chosen.set(name, choices.find((at) => !taken.includes(at)) ?? choices[0]);
  }
  return chosen;
}
