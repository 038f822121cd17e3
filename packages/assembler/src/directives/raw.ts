/** Instructions and relocations exactly as given, with no choice left to the assembler. */

import { decode } from "@linx/encoder";
import { dialects, instructionSize } from "@linx/isa";
import { isProblem, placeOf } from "../expressions/evaluator.ts";
import { storeInteger } from "../fixups/data.ts";
import { admitInstruction } from "../instructions.ts";
import { offsetOf } from "../sections/builder.ts";
import type { Assembly } from "../state/assembly.ts";
import type { Call } from "./call.ts";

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
  // It may be any header.
  section.isInBlock = true;
  assembly.begin("code", size, call.statement);
  const offset = section.reserve(size);
  storeInteger(section.buffer, offset, size, bits);

  const instruction = decode(isa, section.buffer, offset, 0);
  assembly.sharedOpcodes.follow(section, instruction?.form.role);
}

/** `.reloc place, type, target` */
export function rawRelocation(call: Call, assembly: Assembly): void {
  if (assembly.compressor)
    throw call.refusal(
      "`.reloc` needs its instruction to keep its form, which `--compress` changes",
    );

  const at = assembly.bind(call.expression("a place, such as `.`"));
  const name = call.keyword("a relocation's name");
  const written = Object.values(dialects)
    .map(({ relocations }) => relocations.named(name))
    .find(Boolean);
  if (!written) {
    const example = assembly.isa.dialect.relocations.forRole("data64")?.name;
    throw call.refusal(`expected a static relocation, such as ${example}`);
  }

  const target = assembly.bind(call.expression("a target"));
  assembly.rawRelocations.push((evaluator, relocations) => {
    const types = assembly.isa.dialect.relocations;

    // A type of another dialect is translated to the one with the same role.
    const isOwn = types.numbered(written.number) === written;
    const type = isOwn ? written : types.forRole(written.role);
    if (!type || (!isOwn && written.formula === "low")) {
      const message = `this dialect has no relocation like ${written.name}`;
      return { code: "directive", message, span: at };
    }

    const where = evaluator.evaluate(at);
    if (isProblem(where)) return where;

    const place = placeOf(where);
    const offset = place ? offsetOf(place) : -1;
    if (
      !place ||
      offset < 0 ||
      offset + type.size > place.section.contents.length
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

    relocations.all.push({
      place,
      type,
      target: value.plus,
      addend: value.addend,
      role: isOwn ? undefined : written.role,
      span: target,
    });
    return undefined;
  });
}
