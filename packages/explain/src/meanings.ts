/**
 * A form's meaning as pseudo-code. It is the meaning of a symbolic instruction, whose
 * operands are names: for `addi` that is `RegDst = SrcL + imm`.
 */
import {
  classOf,
  type Effect,
  effectsOf,
  type FieldValues,
  type Form,
  type Instruction,
  intrinsicTexts,
  isPerLane,
  isRefused,
  laneTypings,
  meaningTexts,
  nodesOf,
  type Syntax,
} from "@linx/isa";
import { entriesOf, nameOfWord } from "./notation.ts";
import { printEffects } from "./pseudo-code.ts";

export interface Meaning {
  /** Pseudo-code. It is empty where the notes say it all. */
  readonly code: readonly string[];
  readonly notes: readonly string[];
}

/** A symbolic instruction, with the suffix that it is shown with. */
export interface Variant {
  readonly suffix: string;
  readonly instruction: Instruction;
}

/** The form with the suffix that was asked for or else its first, in the widest types that have a meaning. */
export function variantOf(form: Form, asked: string): Variant {
  const given = asked ? form.suffix?.read(asked) : undefined;
  const [first] = form.suffix ? entriesOf(form.suffix) : [];
  const [suffix, values] = given ? [asked, given] : (first ?? ["", {}]);

  const typedAs = (types: FieldValues = {}): Instruction => {
    const own = Object.entries(types).filter(([name]) =>
      form.layout.fields.has(name),
    );
    const fields = { ...Object.fromEntries(own), ...values };
    return { form, fields, address: 0, isSymbolic: true };
  };
  // A convert needs operands of the widths that its suffix names.
  const typings =
    classOf(form) === "lane" ? laneTypings(Boolean(form.encodeOnly)) : [];
  const legal = typings.find((types) =>
    effectsOf(typedAs(types)).every(({ op }) => op !== "refuse"),
  );
  return { suffix, instruction: typedAs(legal ?? typings[0]) };
}

export function meaningOf(variant: Variant): Meaning {
  const sentence = meaningTexts[variant.instruction.form.mnemonic];
  if (sentence) return { code: [], notes: [sentence] };

  const effects = effectsOf(variant.instruction);
  if (effects.length === 0)
    return { code: [], notes: ["It changes no register and no memory."] };

  const lines = printEffects(effects);
  return {
    code: inLanes(effects, lines),
    notes: [...assumptionsOf(variant), ...glossaryOf(effects, lines)],
  };
}

/** By field, the choices that change a meaning, and that a symbolic instruction leaves out. */
const options = { SrcRType: "modifier", rm: "rounding mode", sat: "`sat`" };

function assumptionsOf({ suffix, instruction }: Variant): string[] {
  const { form } = instruction;
  const absent = Object.entries(options)
    .filter(([field]) => form.layout.fields.has(field))
    .map(([, option]) => `no ${option}`);
  const choices = [
    ...(form.suffix ? [suffix || "no suffix"] : []),
    ...(classOf(form) === "lane" ? typesIn(form.syntax, instruction) : []),
    ...absent,
  ];
  return choices.length > 0 ? [`Shown with ${choices.join(", ")}.`] : [];
}

/** Each operand that needs a type or a width, with the one that it has: `SrcL.fd`. */
function typesIn(syntax: Syntax, instruction: Instruction): string[] {
  if (isRefused(syntax)) return [];
  if ("items" in syntax)
    return syntax.items.flatMap((item) => typesIn(item, instruction));
  if (!("spelling" in syntax)) return [];

  const { spelling } = syntax;
  const [register = "", type] =
    spelling.spell(instruction.fields)?.split(".") ?? [];
  return type && !spelling.read(register)
    ? [`${nameOfWord(instruction.form, spelling)}.${type}`]
    : [];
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
  [/(?<!\()\bpc\b/, "pc is the address of this instruction."],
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
