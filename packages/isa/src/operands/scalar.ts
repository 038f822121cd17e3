/** The five-bit register operands of scalar instructions. */
import type { Dialect, RightModifier } from "../dialects.ts";
import type { Operand, Written } from "../encoding/form.ts";
import { joined, literal, names, type Spelling } from "../encoding/spelling.ts";
import {
  arrow,
  brackets,
  choice,
  implied,
  type Syntax,
  sequence,
  word,
} from "../encoding/syntax.ts";
import type { ExpressionLike } from "../meaning/expressions.ts";
import * as op from "../meaning/expressions.ts";
import type { Effect, Expression } from "../meaning/meaning.ts";
import {
  type Destination,
  ggpr,
  ggprNames,
  numbered,
  queueDepth,
  type Source,
} from "../registers/registers.ts";
import { fieldOf, immediate, type NumberOperand } from "./numbers.ts";

/** A destination, as a meaning sees it: `to(value)` is the effect of writing it. */
export type To = (value: ExpressionLike) => Effect;

export const ggprWords = ggprNames.map((name, index) =>
  name === "s0" ? `s0|fp|r${index}` : `${name}|r${index}`,
);

const sourceWords = [
  ...ggprWords,
  ...numbered("t#", queueDepth, 1),
  ...numbered("u#", queueDepth, 1),
];

/** Codes 24 to 29 name no register, and what is written to them is dropped. */
export const destinationWords = [
  ...ggprWords,
  ...numbered("r", 6, 24),
  "u",
  "t",
];

function sourceNames(field: string): Spelling {
  return names("a source register such as a0 or t#1", field, sourceWords);
}

export function ggprSpelling(field: string): Spelling {
  return names("a GGPR such as a0", field, ggprWords);
}

export function readScalar(code: number): Expression {
  return code === 0 ? op.expression(0) : op.read(scalarSource(code));
}

function scalarSource(code: number): Source {
  if (code < ggprNames.length) return { file: "ggpr", index: code };
  const distance = (code % queueDepth) + 1;
  return { file: "queue", queue: code < 28 ? "t" : "u", distance };
}

export function writeScalar(code: number): To {
  return writing(scalarDestination(code));
}

function writing(to: Destination): To {
  return (value) => ({ op: "write", to, value: op.expression(value) });
}

function scalarDestination(code: number): Destination {
  if (code >= 30) return { file: "queue", queue: code === 31 ? "t" : "u" };
  if (code === 0 || code >= ggprNames.length) return { file: "none" };
  return { file: "ggpr", index: code };
}

export function source(
  field: string,
  spelling: Spelling = sourceNames(field),
): Written<Expression> {
  return {
    syntax: word(spelling),
    value: (instruction) =>
      instruction.isSymbolic
        ? op.read({ file: "ggpr", index: 0, operand: field })
        : readScalar(fieldOf(instruction, field)),
  };
}

export function destination(
  field: string,
  words: readonly (string | undefined)[] = destinationWords,
  written: (spelling: Spelling) => Syntax = arrow,
): Written<To> {
  return {
    syntax: written(names("a destination such as a0, t or u", field, words)),
    value: (instruction) =>
      instruction.isSymbolic
        ? writing({ file: "none", operand: field })
        : writeScalar(fieldOf(instruction, field)),
  };
}

export const left = source("SrcL");
export const right = source("SrcR");
export const third = source("SrcD");
export const result = destination("RegDst");
/** Follows `result` with no arrow of its own: `->a0, a1`. */
export const secondResult = destination("RegDst1", destinationWords, word);

/** Left out, it is `zero`. */
export const optionalSecondResult: Written<To> = {
  ...secondResult,
  syntax: choice(secondResult.syntax, implied({ RegDst1: 0 })),
};

/** The operands that 16-bit forms have no bits for. */
export const newestT: Written<Expression> = {
  syntax: word(literal("t#1")),
  value: () => readScalar(24),
};
export const pushT: Written<To> = {
  syntax: arrow(literal("t")),
  value: () => writeScalar(31),
};

export const shamt = immediate("shamt");

export function fixedShift(amount: number): NumberOperand {
  return immediate(undefined, "unsigned", { bias: amount });
}

export type ModifierName = "sw" | "uw" | "neg" | "not";

export const modifiers: Readonly<
  Record<ModifierName, (value: ExpressionLike) => Expression>
> = { sw: op.sext, uw: op.zext, neg: op.neg, not: op.not };

/** The modifier of each SrcRType code: a name, "" for none, or a gap if reserved. */
export function modifierNames(
  codes: readonly RightModifier[],
  allowed: readonly ModifierName[],
): (ModifierName | "" | undefined)[] {
  const inverse = allowed.includes("not") ? "not" : "neg";
  return codes.map((code) => {
    if (code === "none") return "";
    return allowed.find(
      (name) => name === (code === "invert" ? inverse : code),
    );
  });
}

/** A right source that takes a modifier, such as `.sw`, and then a shift. */
export function modified(
  base: Operand<Expression>,
  spelling: Spelling,
  byCode: readonly (ModifierName | "" | undefined)[],
  shift?: NumberOperand,
): Written<Expression> {
  const suffixes = byCode.map((name) => name && `.${name}`);
  const listed = suffixes.filter(Boolean).join(" or ");
  const hint = literal("", `${spelling.expected}, which may take ${listed}`);

  return {
    syntax: word(
      joined(hint, spelling, names("", "SrcRType", suffixes)),
      shift?.syntax,
    ),
    value: (instruction) => {
      const name = byCode[fieldOf(instruction, "SrcRType")];
      const plain = base.value(instruction);
      const value =
        name && !instruction.isSymbolic ? modifiers[name](plain) : plain;
      return op.shl(value, shift?.value(instruction) ?? 0);
    },
  };
}

export function modifiedRight(
  dialect: Dialect,
  allowed: readonly ModifierName[],
  shift?: NumberOperand,
): Written<Expression> {
  const byCode = modifierNames(dialect.rightModifiers, allowed);
  return modified(right, sourceNames("SrcR"), byCode, shift);
}

/** `[a0]`, or `[symbol]`. */
export function inBrackets<Result>(operand: Written<Result>): Written<Result> {
  return { ...operand, syntax: brackets(operand.syntax) };
}

/** Two operands that a meaning takes as one. */
export function both<First, Second>(
  first: Written<First>,
  second: Written<Second>,
): Written<[First, Second]> {
  return {
    syntax: sequence(first.syntax, second.syntax),
    value: (instruction) => [
      first.value(instruction),
      second.value(instruction),
    ],
  };
}

/** A suffix that changes nothing in a simulator with one core and no caches. */
export function inertSuffix(suffix: Spelling): Operand<undefined> {
  return { suffix, value: () => undefined };
}

const anySource = sourceNames("SrcL");

/** Whether a name, less any suffix, is that of a scalar register or a queue entry. */
export function isRegisterName(name: string): boolean {
  return (
    name.includes("#") || anySource.read(name.replace(/\..*/, "")) !== undefined
  );
}

export function isZeroRegister(name: string): boolean {
  return anySource.read(name)?.SrcL === ggpr.zero;
}
