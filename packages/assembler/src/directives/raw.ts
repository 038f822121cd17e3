/** Instructions and relocations exactly as given, with no choice left to the assembler. */
import { decode } from "@linx/encoder";
import {
  instructionSize,
  type RelocationType,
  relocationName,
  relocations,
} from "@linx/isa";
import type { Assembly } from "../assembly.ts";
import { storeInteger } from "../data.ts";
import { type Evaluator, isProblem, placeOf } from "../evaluator.ts";
import { admitInstruction } from "../instructions.ts";
import type { Output } from "../output.ts";
import type { Problem } from "../problems.ts";
import { offsetOf } from "../section-builder.ts";
import type { Term } from "../terms.ts";
import type { Call } from "./call.ts";

export interface RawRelocation {
  readonly at: Term;
  readonly type: RelocationType;
  readonly target: Term;
}

const relocationTypes = new Map(
  Object.values(relocations).map((type) => [
    relocationName(type.number).toLowerCase(),
    type,
  ]),
);

/** `.insn bits`. The lowest of them give the length. */
export function rawInstruction(call: Call, assembly: Assembly): void {
  const { isa, section } = assembly;
  const bits = BigInt.asUintN(64, call.constant("an instruction"));
  const size = instructionSize(Number(bits & 0xffn));
  if (bits >> BigInt(8 * size) !== 0n) {
    const message = `by its lowest bits this instruction has ${size} bytes, and the number has more`;
    throw call.refusal(message, "range");
  }

  admitInstruction(call.last, assembly);
  assembly.compressor?.interrupt(section);
  assembly.begin("code", size, call.statement);
  const offset = section.reserve(size);
  storeInteger(section.buffer, offset, size, bits);

  const instruction = decode(isa, section.buffer, offset, 0);
  assembly.sharedCodes.follow(section, instruction?.form.role);
}

/** `.reloc place, R_LINX_NAME, target` */
export function rawRelocation(call: Call, assembly: Assembly): void {
  if (assembly.compressor)
    throw call.refusal(
      "`.reloc` needs its instruction to keep its form, which `--compress` changes",
    );

  const at = assembly.bind(call.expression("a place, such as `.`"));
  const type = relocationTypes.get(call.keyword("a relocation's name"));
  if (!type)
    throw call.refusal("expected a static relocation, such as R_LINX_64");

  const target = assembly.bind(call.expression("a target"));
  assembly.relocations.push({ at, type, target });
}

export function finishRelocation(
  { at, type, target }: RawRelocation,
  evaluator: Evaluator,
  output: Output,
): Problem | undefined {
  const where = evaluator.evaluate(at);
  if (isProblem(where)) return where;

  const place = placeOf(where);
  const offset = place ? offsetOf(place) : -1;
  if (
    !place ||
    offset < 0 ||
    offset + type.size > output.bytesOf(place.section).length
  ) {
    const message = `this must be a place in a section, with ${type.size} bytes from there on`;
    return { code: "expression", message, span: at };
  }

  const value = evaluator.evaluate(target);
  if (isProblem(value)) return value;
  if (value.minus || value.modifier) {
    const message = "the target must be a symbol, a constant, or their sum";
    return { code: "expression", message, span: target };
  }

  output.references.push({
    place,
    type,
    target: value.plus,
    addend: value.addend,
  });
  return undefined;
}
