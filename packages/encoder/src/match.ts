import {
  classOf,
  type Form,
  type InstructionSet,
  laneRefusal,
  loopRegisterRefusal,
} from "@linx/isa";
import type { InstructionStatement } from "@linx/parser";
import { Failures } from "./failures.ts";
import { blamingLaneRegister } from "./lane-operands.ts";
import type { Mismatch } from "./mismatch.ts";
import { candidatesFor, unknownMnemonic } from "./mnemonics.ts";
import {
  type Constant,
  OperandReader,
  type Operands,
} from "./operand-reader.ts";

export interface Match extends Operands {
  readonly ok: true;
  readonly form: Form;
}

/** The first form that takes a statement's operands, or why none does. */
export function match(
  isa: InstructionSet,
  statement: InstructionStatement,
  constant: Constant,
): Match | Mismatch {
  const candidates = candidatesFor(isa, statement.mnemonic.name);
  if (candidates.length === 0) return unknownMnemonic(isa, statement.mnemonic);

  const failures = new Failures();
  for (const { form, fields } of candidates) {
    const reading = new OperandReader(form, constant, failures).read(
      statement,
      fields,
    );
    if (reading)
      return {
        ok: true,
        form,
        fields: reading.fields,
        pending: reading.pending,
      };
  }

  for (const operand of statement.operands) {
    if (operand.kind !== "destination") continue;
    for (const { form } of candidates) {
      const refusal = loopRegisterRefusal(form, operand.register.name);
      if (refusal) failures.refuse(operand, refusal);
    }
  }

  const isLane = candidates.some(({ form }) => classOf(form) === "lane");
  const message = isLane ? laneRefusal(isa.dialect) : undefined;
  if (message)
    return {
      ok: false,
      code: "unsupported",
      message,
      span: statement.mnemonic,
    };

  const mismatch = failures.explain(statement);
  const isScalar = !isLane && candidates.some(({ form }) => classOf(form));
  return isScalar && mismatch.code === "operand"
    ? blamingLaneRegister(isa, statement, mismatch)
    : mismatch;
}
