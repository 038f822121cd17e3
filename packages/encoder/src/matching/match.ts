import {
  type Bits,
  bodyRegisterNamed,
  classOf,
  extract,
  type Form,
  type Instruction,
  type InstructionSet,
  laneRefusal,
  laneTwinOf,
  loopRegisterRefusal,
  variesByLane,
} from "@linx/isa";
import type { InstructionStatement, Name, Operand } from "@linx/parser";
import { Failures } from "./failures.ts";
import type { Mismatch } from "./mismatch.ts";
import { candidatesFor, unknownMnemonic } from "./mnemonics.ts";
import type { NamedOperand } from "./named-values.ts";
import { type Constant, type OperandFixup, Reading } from "./reading.ts";

/** A form, and the bits that a statement gives it. */
export interface Match extends Readonly<Bits> {
  readonly ok: true;
  readonly form: Form;
  readonly fixups: readonly OperandFixup[];
  readonly names: readonly NamedOperand[];
}

/** The first form that takes a statement's operands, or why none does. */
export function match(
  isa: InstructionSet,
  statement: InstructionStatement,
  constant: Constant,
): Match | Mismatch {
  const reading = new Reading(statement, constant, undefined);
  for (const candidate of candidatesFor(isa, statement.mnemonic.name)) {
    if (!candidate.read(reading)) continue;
    const { form } = candidate;
    const { low, high, fixups, names } = reading;
    return { ok: true, form, low, high, fixups, names };
  }
  return explain(isa, statement, constant);
}

/** The matched instruction, placed at address zero. */
export function instructionOf(
  matched: Bits & { readonly form: Form },
): Instruction {
  const { form } = matched;
  const fields: Record<string, number> = {};
  for (const field of form.layout.fields.values())
    fields[field.name] = extract(matched, field);
  return { form, fields, address: 0 };
}

/** Tries each form again, and this time records the failures. */
function explain(
  isa: InstructionSet,
  statement: InstructionStatement,
  constant: Constant,
): Mismatch {
  const span = statement.mnemonic;
  const candidates = candidatesFor(isa, span.name);
  if (candidates.length === 0) return unknownMnemonic(isa, span);

  const failures = new Failures();
  const reading = new Reading(statement, constant, failures);
  for (const candidate of candidates) candidate.read(reading);

  for (const operand of statement.operands) {
    if (operand.kind !== "destination") continue;
    for (const { form } of candidates) {
      const refusal = loopRegisterRefusal(form, operand.register.name);
      if (refusal) failures.refuse(operand, refusal);
    }
  }

  const isLane = candidates.some(({ form }) => classOf(form) === "lane");
  const message = isLane ? laneRefusal(isa.dialect) : undefined;
  if (message) return { ok: false, code: "unsupported", message, span };

  const mismatch = failures.explain(statement);
  if (mismatch.code !== "operand") return mismatch;
  if (isLane) return blamingOutput(statement, mismatch);

  const isScalar = candidates.some(({ form }) => classOf(form));
  return isScalar ? blamingLaneRegister(isa, statement, mismatch) : mismatch;
}

/** No source field can name an output formal. */
function blamingOutput(
  { operands }: InstructionStatement,
  mismatch: Mismatch,
): Mismatch {
  const sources = operands.filter(({ kind }) => kind !== "destination");
  const [stem = ""] = culpritIn(sources, mismatch)?.name.split(".") ?? [];
  if (bodyRegisterNamed(stem)?.file !== "output") return mismatch;

  return {
    ...mismatch,
    message: `a body cannot read its output ${stem}`,
    help: "the result is complete only when the block ends: pass it to the next block as an input",
  };
}

function culpritIn(
  operands: readonly Operand[],
  { span }: Mismatch,
): Name | undefined {
  return operands.flatMap(namesIn).find(({ start }) => start === span.start);
}

/**
 * In a body it is easy to give a scalar instruction a register that only lane instructions have.
 * If that is why it failed to match, says so instead.
 */
function blamingLaneRegister(
  isa: InstructionSet,
  { mnemonic, operands }: InstructionStatement,
  mismatch: Mismatch,
): Mismatch {
  const register = culpritIn(operands, mismatch);
  const named = bodyRegisterNamed(register?.name.split(".")[0] ?? "");
  if (!register || !named || named.file === "queue") return mismatch;

  const isPerLane = variesByLane(named, false);
  const twin = laneTwinOf(mnemonic.name.toLowerCase(), isPerLane);
  const help =
    candidatesFor(isa, twin).length > 0
      ? `in a body, write \`${twin}\`, and give each register its type, as in ri0.ud and ->t.d`
      : "in a body, copy the value to t first, as in `l.addi ri0.ud, 0, ->t.d`";
  const message = `\`${mnemonic.name}\` cannot name ${register.name}: only \`l.*\` and \`v.*\` instructions can`;
  return { ...mismatch, message, help };
}

function namesIn(operand: Operand): Name[] {
  if (operand.kind === "brackets") return operand.items.flatMap(namesIn);
  if (operand.kind === "destination") return [operand.register];
  if (operand.kind === "binary") return namesIn(operand.left);
  return operand.kind === "name" ? [operand] : [];
}
