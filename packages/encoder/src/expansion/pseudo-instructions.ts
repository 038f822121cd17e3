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
import type { Constant } from "../matching/reading.ts";
import {
  type ExpandedInstruction,
  expanded,
  nameAt,
  numberAt,
} from "./expanded.ts";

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
  if (isQueued && steps.length > 1) {
    const message = `this takes ${steps.length} instructions, so its destination must be a GGPR such as a0`;
    const help = "each would push a value of its own onto a queue";
    throw new Fault(register, message, "operand", help);
  }

  const fill = (operand: StepOperand): Operand | undefined => {
    if (typeof operand === "bigint") return numberAt(operand, statement);
    if ("word" in operand) return nameAt(operand.word, mnemonic);
    if (operand.given === "result") return result;
    if (operand.given !== "input") return register;

    const { modifier } = operand;
    if (!modifier || !expression) return expression;
    const { start, end } = expression;
    return { kind: "modified", modifier, operand: expression, start, end };
  };
  return steps.map(([name, ...list]) => {
    const filled = list.map(fill).filter((operand) => operand !== undefined);
    return expanded(name, filled, statement, { isOfPseudo: true });
  });
}
