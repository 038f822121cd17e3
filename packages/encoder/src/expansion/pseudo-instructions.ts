/** Fills in the steps of a pseudo-instruction with what a statement gives. */
import type { Span } from "@linx/diagnostics";
import {
  isRegisterName,
  type PseudoInstruction,
  type StepOperand,
  type Surroundings,
} from "@linx/isa";
import {
  type InstructionStatement,
  isExpression,
  type Operand,
} from "@linx/parser";
import { expected, Fault } from "../matching/mismatch.ts";
import { partialResult } from "../matching/named-values.ts";
import type { Constant } from "../matching/reading.ts";
import {
  type ExpandedInstruction,
  expanded,
  nameAt,
  numberAt,
} from "./expanded.ts";
import { destinationOf } from "./one-line/bindings.ts";

export function expandPseudo(
  { dialect, isInBody }: Surroundings,
  pseudo: PseudoInstruction,
  statement: InstructionStatement,
  constant: Constant,
): ExpandedInstruction[] {
  const { mnemonic, operands } = statement;
  const rest = [...operands];
  const input = pseudo.input && rest.shift();
  const result = pseudo.hasResult ? rest.shift() : undefined;

  const misuse = (span: Span = statement) =>
    expected(span, `\`${pseudo.usage}\``);
  if (input ? !isExpression(input) : pseudo.input) throw misuse(input);
  if (pseudo.hasResult && result?.kind !== "destination") throw misuse(result);
  if (rest.length > 0) throw misuse(rest[0]);

  const expression = input && isExpression(input) ? input : undefined;
  const value =
    expression && pseudo.input === "constant" ? constant(expression) : 0n;
  if (value === undefined) {
    const message = `\`${mnemonic.name}\` needs a constant that is known by this line`;
    const help = "`la` loads an address, and `mv` a register";
    throw new Fault(input ?? statement, message, "expression", help);
  }

  const register = result?.kind === "destination" ? result.register : undefined;
  // No body writes a GGPR.
  const isQueued = register !== undefined && !isRegisterName(register.name);
  const steps = pseudo.steps(
    { dialect, isInBody: isInBody && isQueued },
    value,
  );

  // On a queue each step makes an entry. All but the last have a name, so that they disturb no other's age.
  const partial = isQueued ? nameAt(partialResult, statement) : register;
  const fill = (operand: StepOperand, isLast: boolean): Operand | undefined => {
    if (typeof operand === "bigint") return numberAt(operand, statement);
    if ("word" in operand) return nameAt(operand.word, mnemonic);
    if (operand.given === "result")
      return partial && isQueued && !isLast ? destinationOf(partial) : result;
    if (operand.given !== "input") return partial;

    const { modifier } = operand;
    if (!modifier || !expression) return expression;
    const { start, end } = expression;
    return { kind: "modified", modifier, operand: expression, start, end };
  };
  return steps.map(([name, ...list], at) => {
    const filled = list.flatMap(
      (operand) => fill(operand, at === steps.length - 1) ?? [],
    );
    return expanded(name, filled, statement, { isOfPseudo: true });
  });
}
