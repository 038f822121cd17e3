/** From a name to all that it may mean. */
import {
  type DialectName,
  defaultDialect,
  dialects,
  fusedCalls,
  type InstructionSet,
  instructionSet,
  laneHeaders,
  pseudoInstructions,
  tileOperations,
} from "@linx/isa";
import { type CodeExplanation, toolCodes } from "./codes.ts";
import {
  explainInstruction,
  type InstructionExplanation,
} from "./instructions.ts";
import { didYouMean } from "./near-misses.ts";
import {
  explainRule,
  type Objection,
  type RuleExplanation,
  ruleCodes,
} from "./rules.ts";
import {
  explainTileOperation,
  type TileExplanation,
} from "./tile-operations.ts";

export type Explanation =
  RuleExplanation | CodeExplanation | InstructionExplanation | TileExplanation;

/** In any letter case. A name may mean two things: `assert` is an instruction and a code. */
export function explain(
  name: string,
  dialect: DialectName = defaultDialect,
): Explanation[] {
  const isa = instructionSet(dialect);
  const word = name.toLowerCase();
  return [
    explainInstruction(isa, word) ??
      explainShorthand(isa, word) ??
      explainPseudo(isa, word),
    explainTileOperation(isa, word),
    explainCode(word, dialect),
  ].filter((found) => found !== undefined);
}

/** A mnemonic that stands for several instructions is explained by the first of them. */
function explainShorthand(
  isa: InstructionSet,
  word: string,
): InstructionExplanation | undefined {
  const name = word.toUpperCase();
  const lanes = laneHeaders.get(word);
  const start = lanes?.start ?? fusedCalls.get(word)?.[0]?.mnemonic;
  const header = start && explainInstruction(isa, start.toLowerCase());
  if (!header) return undefined;

  const note = lanes
    ? `\`${name} body, <LB0:64>, T#1, [a0], ->T<512B>, [a1]\` stands for this header and its descriptors: the body, the bounds, the inputs and the outputs.`
    : `\`${name} target, return\` stands for a CALL header and a setret.`;
  return { ...header, name, notes: [note] };
}

/** A pseudo-instruction is explained by its first step. For `li` that is the one for a small constant. */
function explainPseudo(
  isa: InstructionSet,
  word: string,
): InstructionExplanation | undefined {
  const pseudo = pseudoInstructions.get(word);
  const steps =
    pseudo
      ?.steps({ dialect: isa.dialect, isInBody: false }, 0n)
      .map(([name]) => name) ?? [];
  const first = steps[0] && explainInstruction(isa, steps[0].toLowerCase());
  if (!pseudo || !first) return undefined;

  const note = `${pseudo.summary}: \`${pseudo.usage}\` is a pseudo-instruction, which at its simplest stands for ${steps.join(", ")}.`;
  return { ...first, name: word, notes: [note] };
}

/** A diagnostic's code, in any letter case. */
export function explainCode(
  name: string,
  dialect: DialectName = defaultDialect,
): RuleExplanation | CodeExplanation | undefined {
  const word = name.toLowerCase();
  const rule = ruleCodes().find((code) => code.toLowerCase() === word);
  return rule
    ? explainRule(rule, dialects[dialect])
    : toolCodes().find((code) => code.name === word);
}

/** Every name that has an explanation, less suffixes. */
export function topicsOf({ forms }: InstructionSet): string[] {
  const names = [
    ...forms.flatMap(({ mnemonic, aliases = [] }) => [mnemonic, ...aliases]),
    ...[...laneHeaders.keys(), ...fusedCalls.keys()].map((name) =>
      name.toUpperCase(),
    ),
    ...tileOperations.keys(),
    ...ruleCodes(),
    ...toolCodes().map(({ name }) => name),
  ];
  return [...new Set(names)];
}

/** What to say of a name that `explain` does not know. */
export function whyUnexplained(
  name: string,
  dialect: DialectName = defaultDialect,
): Objection {
  const other = Object.values(dialects).find(
    (each) => explain(name, each.name).length > 0,
  );
  if (other) {
    return {
      message: `\`${name}\` is an instruction of the ${other.name} dialect, not of ${dialect}`,
      help: `add \`--dialect ${other.name}\``,
    };
  }

  const topics = topicsOf(instructionSet(dialect));
  return {
    message: `\`${name}\` is no rule, instruction, tile operation or diagnostic code`,
    help:
      didYouMean(name, topics) ??
      didYouMean(name.replace(/\.[^.]*$/, ""), topics),
  };
}
