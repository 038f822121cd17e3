/** The `.if` family. */
import { expected, textOf, type VerbatimStatement } from "@linx/parser";
import { constantOf, Evaluator } from "../expressions/evaluator.ts";
import { Refusal } from "../problems.ts";
import type { Assembly } from "../state/assembly.ts";
import type { Call, Directive, TextDirective } from "./call.ts";

type Test = (call: Call, assembly: Assembly) => boolean;
type TextTest = (statement: VerbatimStatement) => boolean;

/** A distance that layout may yet change is taken as it is now, and the outcome is checked afterwards. */
function number(holds: (value: bigint) => boolean): Test {
  return (call, assembly) => {
    const term = assembly.bind(call.expression("a condition"));
    const known = constantOf(assembly.evaluate(term));
    if (known !== undefined) return holds(known);

    const outcome = holds(
      constantOf(new Evaluator("laid out").evaluate(term)) ??
        assembly.require(term, "a condition"),
    );
    assembly.fixups.push((evaluator) => {
      const value = constantOf(evaluator.evaluate(term));
      if (value !== undefined && holds(value) === outcome) return undefined;
      return {
        code: "expression",
        message: `this condition was ${outcome} at its line, but layout has changed a distance in it`,
        span: term,
        help: "the distance spans an instruction that grew to reach its target, or a size that depends on later lines; an instruction that is written in its longer form does not grow",
      };
    });
    return outcome;
  };
}

const isTrue = number((value) => value !== 0n);

const isDefined: Test = (call, { symbols }) =>
  symbols.isDefined(call.symbol().name);

const areEqualStrings: Test = (call) => {
  const first = call.string();
  const second = call.string();
  return first.bytes.join() === second.bytes.join();
};

const isBlank: TextTest = ({ lexemes }) => lexemes.length === 0;

const areEqualTexts: TextTest = (statement) => {
  const { lexemes } = statement;
  const comma = lexemes.findIndex(({ text }) => text === ",");
  if (comma >= 0)
    return textOf(lexemes.slice(0, comma)) === textOf(lexemes.slice(comma + 1));

  const stray = lexemes.find(({ kind }) => kind === "stray");
  throw new Refusal(expected("two texts with a `,` between", stray, statement));
};

function not<Inputs extends unknown[]>(
  test: (...inputs: Inputs) => boolean,
): (...inputs: Inputs) => boolean {
  return (...inputs) => !test(...inputs);
}

/** Refuses to test a name of `-D`, which would read as undefined. */
function evaluate(test: Test, call: Call, assembly: Assembly): boolean {
  const { options, symbols, frame } = assembly;
  const { text, base } = frame.source;
  const { name, end } = call.statement;
  const dropped = options.preprocessorNames?.find(
    (macro) =>
      text
        .slice(name.end - base, end - base)
        .split(/"[^"]*"|[^\w.$"]+/)
        .includes(macro) && !symbols.isDefined(macro),
  );
  if (dropped === undefined) return test(call, assembly);

  throw new Refusal({
    code: "preprocessor",
    message: `\`-D${dropped}\` defines a macro of the C preprocessor, which \`${name.name}\` cannot see`,
    span: call.statement,
    help: `define a symbol instead, as in \`--defsym ${dropped}=1\``,
  });
}

function when(test: Test): Directive {
  return (call, assembly) => {
    const { conditions } = assembly.frame;
    conditions.open(call.statement.name);
    conditions.decide(evaluate(test, call, assembly));
  };
}

function whenText(test: TextTest): TextDirective {
  return (statement, { frame: { conditions } }) => {
    conditions.open(statement.name);
    conditions.decide(test(statement));
  };
}

// biome-ignore format: a table
export const tests: [names: string, Directive][] = [
  [".if .ifne",           when(isTrue)],
  [".ifeq",               when(not(isTrue))],
  [".iflt",               when(number((value) => value < 0n))],
  [".ifle",               when(number((value) => value <= 0n))],
  [".ifgt",               when(number((value) => value > 0n))],
  [".ifge",               when(number((value) => value >= 0n))],
  [".ifdef",              when(isDefined)],
  [".ifndef .ifnotdef",   when(not(isDefined))],
  [".ifeqs",              when(areEqualStrings)],
  [".ifnes",              when(not(areEqualStrings))],
];

// biome-ignore format: a table
export const textTests: [names: string, TextDirective][] = [
  [".ifb",    whenText(isBlank)],
  [".ifnb",   whenText(not(isBlank))],
  [".ifc",    whenText(areEqualTexts)],
  [".ifnc",   whenText(not(areEqualTexts))],
];

export const conditionalOpeners: ReadonlySet<string> = new Set(
  [...tests, ...textTests].flatMap(([names]) => names.split(" ")),
);

export function elseIf(call: Call, assembly: Assembly): void {
  const { conditions } = assembly.frame;
  if (conditions.nextBranch(call.statement.name, false))
    conditions.decide(evaluate(isTrue, call, assembly));
  else call.ignoreRest();
}

export function otherwise(call: Call, { frame }: Assembly): void {
  const { conditions } = frame;
  if (conditions.nextBranch(call.statement.name, true)) conditions.decide(true);
}

export function endIf(call: Call, { frame }: Assembly): void {
  frame.conditions.close(call.statement.name);
}
