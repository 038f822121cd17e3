/** Fills in the steps of a pseudo-instruction with what a statement gives. */
import type { DiagnosticCode, Span } from "@linx/diagnostics";
import {
  type Dialect,
  isRegisterName,
  type PseudoInstruction,
  type StepOperand,
} from "@linx/isa";
import {
  type InstructionStatement,
  isExpression,
  type Operand,
} from "@linx/parser";
import type { Mismatch } from "../matching/mismatch.ts";
import type { Constant } from "../matching/reading.ts";
import type { Expansion } from "./expand.ts";
import { expanded, nameAt } from "./expanded.ts";

export function expandPseudo(
  dialect: Dialect,
  pseudo: PseudoInstruction,
  statement: InstructionStatement,
  constant: Constant,
): Expansion {
  const { mnemonic, operands } = statement;
  const rest = [...operands];
  const input = pseudo.input && rest.shift();
  const result = pseudo.hasResult ? rest.shift() : undefined;

  const misuse = (span: Span = statement): Mismatch =>
    mismatch("operand", `expected \`${pseudo.usage}\``, span);
  if (input ? !isExpression(input) : pseudo.input) return misuse(input);
  if (pseudo.hasResult && result?.kind !== "destination") return misuse(result);
  if (rest.length > 0) return misuse(rest[0]);

  const expression = input && isExpression(input) ? input : undefined;
  const value =
    expression && pseudo.input === "constant" ? constant(expression) : 0n;
  if (value === undefined) {
    const message = `\`${mnemonic.name}\` needs a constant that is known by this line`;
    const help = "`la` loads an address, and `mv` a register";
    return { ...mismatch("expression", message, input ?? statement), help };
  }

  const steps = pseudo.steps(dialect, value);
  const register = result?.kind === "destination" ? result.register : undefined;
  if (register && steps.length > 1 && !isRegisterName(register.name)) {
    const message = `this takes ${steps.length} instructions, so its destination must be a GGPR such as a0`;
    const help = "each would push a value of its own onto a queue";
    return { ...mismatch("operand", message, register), help };
  }

  const { start, end } = statement;
  const fill = (operand: StepOperand): Operand | undefined => {
    if (typeof operand === "bigint")
      return { kind: "number", value: operand, start, end };
    if ("word" in operand) return nameAt(operand.word, mnemonic);
    if (operand.given === "result") return result;
    if (operand.given !== "input") return register;

    const { modifier } = operand;
    if (!modifier || !expression) return expression;
    const { start: from, end: to } = expression;
    return {
      kind: "modified",
      modifier,
      operand: expression,
      start: from,
      end: to,
    };
  };
  const instructions = steps.map(([name, ...list]) => {
    const filled = list.map(fill).filter((operand) => operand !== undefined);
    return expanded(name, filled, statement, { isOfPseudo: true });
  });
  return { ok: true, instructions };
}

function mismatch(code: DiagnosticCode, message: string, span: Span): Mismatch {
  return { ok: false, code, message, span };
}
