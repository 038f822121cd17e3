import type { Span } from "@linx/diagnostics";
import { type FloatFormat, floatBits } from "@linx/parser";
import { constantOf } from "../expressions/evaluator.ts";
import { dataFixup, misfit, storeInteger } from "../fixups/data.ts";
import { encodeLeb128, Leb128Fragment, type Sign } from "../fixups/leb128.ts";
import { Refusal } from "../problems.ts";
import type { Assembly } from "../state/assembly.ts";
import type { Call, Directive } from "./call.ts";

export function integers(size: number): Directive {
  return (call, assembly) => {
    while (call.hasMore) {
      // Bound one by one, as `.` is the address of each value.
      const term = assembly.bind(call.expression());
      const value = constantOf(assembly.evaluate(term));

      if (value === undefined) {
        requireBytes(assembly, term);
        assembly.fixups.push(dataFixup(assembly.section.here(), size, term));
      }
      emitInteger(call, assembly, value ?? 0n, size);
    }
  };
}

export function leb128(sign: Sign): Directive {
  return (call, assembly) => {
    while (call.hasMore) {
      const term = assembly.bind(call.expression("a number"));
      const value = constantOf(assembly.evaluate(term));
      if (value !== undefined) {
        emit(call, assembly, encodeLeb128(value, sign));
        continue;
      }

      requireBytes(assembly, term);
      assembly.begin("data", 1, call.statement);
      const fragment = new Leb128Fragment(term, sign);
      assembly.fixups.push(fragment.fixupAt(assembly.section.here()));
      assembly.section.addFragment(() => fragment.size, true);
      assembly.lebFragments.push(fragment);
    }
  };
}

/** GNU as marks a float with `0` and a letter, as in `0f1.5`. But `0e1` is a number as it stands. */
const floatPrefix = /^0(?:[dfrs]|e(?=.*\.))/i;

export function floats(format: FloatFormat): Directive {
  const size = (1 + format.exponentBits + format.fractionBits) / 8;
  return (call, assembly) => {
    while (call.hasMore) {
      const word = call.take("a number", "word");
      const bits = floatBits(word.text.replace(floatPrefix, ""), format);
      if (bits === "malformed")
        throw call.refusal("expected a decimal number, `inf` or `nan`");
      if (bits === "too large")
        throw call.refusal(
          `this number is too large for ${8 * size} bits`,
          "range",
        );
      emitInteger(call, assembly, bits, size);
    }
  };
}

export function strings(ending: "bare" | "terminated"): Directive {
  return (call, assembly) => {
    while (call.hasMore) {
      emit(call, assembly, call.string().bytes);
      if (ending === "terminated") emit(call, assembly, Uint8Array.of(0));
    }
  };
}

function emitInteger(
  call: Call,
  assembly: Assembly,
  value: bigint,
  size: number,
): void {
  const problem = misfit(value, size, call.last);
  if (problem) throw new Refusal(problem);
  if (value !== 0n) requireBytes(assembly, call.last);

  const { section } = assembly;
  assembly.begin("data", size, call.statement);
  const start = section.reserve(size);
  if (value !== 0n) storeInteger(section.buffer, start, size, value);
}

export function emit(call: Call, assembly: Assembly, bytes: Uint8Array): void {
  const isZero = bytes.every((byte) => byte === 0);
  if (!isZero) requireBytes(assembly, call.last);

  assembly.begin("data", bytes.length, call.statement);
  const start = assembly.section.reserve(bytes.length);
  if (!isZero) assembly.section.buffer.set(bytes, start);
}

export function requireBytes({ section }: Assembly, span: Span): void {
  if (section.hasBytes) return;
  const message = `\`${section.header.name}\` takes no room in the file, so it can hold only zeros`;
  throw new Refusal({ code: "section", message, span });
}
