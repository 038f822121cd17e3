import { instructionSet, storeBits } from "@linx/isa";
import { parse } from "@linx/parser";
import { decode, match, print } from "../src/index.ts";

/** Just enough of an assembler for one line: numbers, and `.` as zero. */
function evaluate(expression) {
  if (expression.kind === "number") return expression.value;
  if (expression.name === ".") return 0n;
  if (expression.kind === "unary") return -evaluate(expression.operand);
  if (expression.kind !== "binary") return undefined;
  const [left, right] = [expression.left, expression.right].map(evaluate);
  if (left === undefined) return undefined;
  return expression.operator === "+" ? left + right : left - right;
}

function bytesOf(form, bits) {
  const bytes = new Uint8Array(form.layout.size);
  storeBits(bytes, 0, bytes.length, bits);
  return bytes;
}

/** The line's bytes in hexadecimal, in memory order, or why it has none. */
export function assembleLine(text, dialect = "manual") {
  const statements = [];
  parse(text, (statement) => statements.push(statement));

  let result = match(instructionSet(dialect), statements[0], evaluate);
  const { form, low, high, fixups = [] } = result;
  const bits = { low, high };
  for (const { slot, expression } of fixups) {
    const value = evaluate(expression);
    if (!slot.fit(value, bits)) result = slot.misfit(value, expression);
  }
  if (result.ok) return Buffer.from(bytesOf(form, bits)).toString("hex");

  const { code, message, span } = result;
  return { code, message, at: text.slice(span.start, span.end) };
}

export function disassembleLine(hex, dialect = "manual") {
  const instruction = decode(
    instructionSet(dialect),
    Buffer.from(hex, "hex"),
    0,
    0,
  );
  return instruction && print(instruction);
}
