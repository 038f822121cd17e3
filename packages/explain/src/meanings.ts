/**
 * A form's meaning in terms of its operands' names.
 *
 * The specification gives the meaning of an instruction, not of a form: its
 * registers are chosen and its numbers folded in. So a form is probed with
 * several instructions. A register then tells which operand it came from, and
 * each constant is replaced by a formula that gives it in every probe. If the
 * probes differ in more than their constants, the specification has a sentence.
 */
import {
  type Effect,
  effectsOf,
  type Form,
  intrinsicTexts,
  isPerLane,
  nodesOf,
  shapeshifterTexts,
} from "@linx/isa";
import { formulaFor } from "./formulas.ts";
import { entriesOf } from "./notation.ts";
import { type Probes, probesOf, type Typing } from "./probes.ts";
import { atom, type Printed, printEffects } from "./pseudo-code.ts";

export interface Meaning {
  /** Pseudo-code. It is empty where the notes say it all. */
  readonly code: readonly string[];
  readonly notes: readonly string[];
}

export interface Variant {
  readonly suffix: string;
  readonly probes: Probes;
}

/** A conversion wants operands of the widths that its suffix names. */
const typings: readonly Typing[] = [0, 1, 2, 3].flatMap((sources) =>
  [0, 1, 2, 3].map((destination) => ({ sources, destination })),
);

/** The form with the suffix that was asked for or else its first, in the widest types that have a meaning. */
export function variantOf(form: Form, asked: string): Variant {
  const given = asked ? form.suffix?.read(asked) : undefined;
  const [first] = form.suffix ? entriesOf(form.suffix) : [];
  const [suffix, values] = given ? [asked, given] : (first ?? ["", {}]);

  const hasMeaning = (typing: Typing): boolean =>
    effectsOf(probesOf(form, values, typing).instructions[0]).every(
      ({ op }) => op !== "refuse",
    );
  const typing = typings.find(hasMeaning) ?? { sources: 0, destination: 0 };
  return { suffix, probes: probesOf(form, values, typing) };
}

export function meaningOf(form: Form, variant: Variant): Meaning {
  const { probes } = variant;
  const sentence = shapeshifterTexts[form.mnemonic];
  if (sentence) return { code: [], notes: [sentence] };

  const effects = effectsOf(probes.instructions[0]);
  if (effects.length === 0)
    return { code: [], notes: ["It changes no register and no memory."] };

  const lines = generalise(probes);
  if (!lines) throw new Error(`${form.mnemonic} needs a sentence of its own`);

  return {
    code: inLanes(effects, lines),
    notes: [...assumptionsOf(form, variant), ...glossaryOf(effects, lines)],
  };
}

/** By field, the choices that change a meaning, and that the probes leave out. */
const options = { SrcRType: "modifier", rm: "rounding mode", sat: "`sat`" };

function assumptionsOf(form: Form, { suffix, probes }: Variant): string[] {
  const absent = Object.entries(options)
    .filter(([field]) => form.layout.fields.has(field))
    .map(([, option]) => `no ${option}`);
  const choices = [
    ...(form.suffix ? [suffix || "no suffix"] : []),
    ...probes.typed,
    ...absent,
  ];
  return choices.length > 0 ? [`Shown with ${choices.join(", ")}.`] : [];
}

function generalise(probes: Probes): string[] | undefined {
  const { instructions, registers, numbers } = probes;
  const print = (at: number, constant: (value: bigint) => Printed): string[] =>
    printEffects(effectsOf(instructions[at] ?? instructions[0]), {
      registers,
      constant,
      showsTypes: true,
    });

  const constants = instructions.map((): bigint[] => []);
  const shapes = constants.map((found, at) =>
    print(at, (value) => atom(`#${found.push(value)}`)).join("\n"),
  );
  if (new Set(shapes).size > 1) return undefined;

  const addresses = instructions.map(({ address }) => BigInt(address));
  const formulas = (constants[0] ?? []).map((_, index) =>
    formulaFor(
      constants.map((found) => found[index] ?? 0n),
      numbers,
      addresses,
    ),
  );
  if (formulas.includes(undefined)) return undefined;
  return print(0, () => formulas.shift() as Printed);
}

function inLanes(effects: readonly Effect[], lines: string[]): string[] {
  const isReduction = effects.some(({ op }) => op === "reduce");
  if (isReduction || !isPerLane(effects, false)) return lines;

  const isUnmasked = effects.some((at) => at.op === "write" && at.unmasked);
  return [
    isUnmasked ? "for each lane, active or not:" : "for each active lane:",
    ...lines.map((line) => `  ${line}`),
  ];
}

// biome-ignore format: a table
const glossary: readonly (readonly [RegExp, string])[] = [
  [/\bones\(/,     "ones(n) has its low n bits set."],
  [/\bfield\(/,    "field(m, n) has n bits set from bit m up, and wraps from bit 63 to bit 0."],
  [/\bpage\(/,     "page(pc) is the address of this instruction, less its low 12 bits."],
  [/\baligned\d/,  "alignedN(a) is a, and traps unless it is aligned to N bits."],
  [/\binLane\(/,   "inLane(n, x) is x as lane n of the group has it."],
  [/\bfma\./,      "fma(a, b, c) is a * b + c, rounded once."],
  [/ [/%][su] /,   "A quotient by zero is all ones, and the remainder is then the dividend."],
  [/^condition =/, "A COND block branches at its end if its condition is not zero."],
  [/^target =/,    "The block goes to its target at its end."],
];

function glossaryOf(effects: readonly Effect[], lines: string[]): string[] {
  const intrinsics = new Set(
    nodesOf(effects).flatMap((at) => (at.op === "intrinsic" ? [at.name] : [])),
  );
  return [
    ...[...intrinsics].map((name) => {
      const [operands, does] = intrinsicTexts[name];
      return `${name}(${operands}) ${does}`;
    }),
    ...glossary
      .filter(([word]) => lines.some((line) => word.test(line)))
      .map(([, text]) => text),
    ...(effects.length > 1
      ? ["Every value is computed before any is written."]
      : []),
  ];
}
