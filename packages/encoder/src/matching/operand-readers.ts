/** The readers of single operands: words, numbers, and what is made of them. */
import type { Span } from "@linx/diagnostics";
import {
  type Arrow,
  type Form,
  type Immediate,
  isRegisterName,
  type Spelling,
  type Syntax,
  type WordSyntax,
} from "@linx/isa";
import {
  type Expression,
  isExpression,
  type Name,
  type Operand,
} from "@linx/parser";
import { Patches } from "./patch.ts";
import type { Reader, Reading } from "./reading.ts";
import { Slot } from "./slot.ts";

type OperandSyntax = Extract<
  Syntax,
  { kind: "word" | "arrow" | "immediate" | "range" | "writeback" | "keyword" }
>;

/** Reads a part of an operand that has been taken. */
type PartReader<Part> = (reading: Reading, part: Part) => boolean;

export function operandReader(form: Form, syntax: OperandSyntax): Reader {
  switch (syntax.kind) {
    case "word":
      return wordReader(form, syntax);
    case "arrow":
      return arrowReader(form, syntax);
    case "immediate": {
      const readNumber = numberReader(form, syntax);
      return (reading) => readNumber(reading, reading.take());
    }
    case "range": {
      const readFirst = nameReader(form, syntax.first);
      const readLast = nameReader(form, syntax.last);
      return (reading) => {
        const operand = reading.take();
        return operand?.kind === "range"
          ? readFirst(reading, operand.first) && readLast(reading, operand.last)
          : reading.expect(operand, "a range such as `ra ~ s1`");
      };
    }
    case "writeback": {
      const readName = nameReader(form, syntax.spelling);
      return (reading) => {
        const operand = reading.take();
        return operand?.kind === "writeback"
          ? readName(reading, operand.register)
          : reading.expect(operand, `${syntax.spelling.expected} with \`!\``);
      };
    }
    case "keyword": {
      const readValue = numberReader(form, syntax.value);
      return (reading) => {
        const operand = reading.take();
        return operand?.kind === "keyword" && operand.key === syntax.key
          ? readValue(reading, operand.value)
          : reading.expect(operand);
      };
    }
  }
}

function wordReader(form: Form, { spelling, shift }: WordSyntax): Reader {
  const readName = nameReader(form, spelling);
  const readShift = shift && numberReader(form, shift);
  const bias = shift?.bias ?? 0;

  return (reading) => {
    const operand = reading.take();
    if (readShift && operand?.kind === "binary" && operand.operator === "<<") {
      const { left, right } = operand;
      return left.kind === "name"
        ? readName(reading, left) && readShift(reading, right)
        : reading.expect(operand, spelling.expected);
    }

    const name = operand && asName(operand);
    if (!name) return reading.expect(operand, spelling.expected);
    if (!readName(reading, name)) return false;
    return bias === 0 || reading.expect(gapAfter(name), `\`<<${bias}\``);
  };
}

function arrowReader(form: Form, { spelling, size }: Arrow): Reader {
  const readRegister = nameReader(form, spelling);
  const readSize = size && nameReader(form, size);
  const expected = `\`->\` and ${spelling.expected}`;
  const expectedSize = size && `\`<>\` around ${size.expected}`;

  return (reading) => {
    const operand = reading.take();
    if (operand?.kind !== "destination")
      return reading.expect(operand, expected);
    if (!readRegister(reading, operand.register)) return false;

    if (!readSize)
      return !operand.size || reading.expect(operand.size, "no size");
    return operand.size
      ? readSize(reading, operand.size)
      : reading.expect(gapAfter(operand), expectedSize);
  };
}

function nameReader({ layout }: Form, spelling: Spelling): PartReader<Name> {
  const patches = new Patches(layout, spelling);

  return (reading, name) => {
    const patch = patches.get(name.name);
    if (patch) patch.applyTo(reading);
    else reading.failures?.lack(name, spelling);
    return patch !== null;
  };
}

function numberReader(
  form: Form,
  immediate: Immediate,
): PartReader<Operand | undefined> {
  const { relative, keywords } = immediate;
  const slot = new Slot(form, immediate);
  const expected = relative ? "a label" : "a number";

  return (reading, operand) => {
    if (!operand || !isExpression(operand))
      return reading.expect(operand, expected);

    // A label's distance is known only once all code has its place.
    const value = relative ? undefined : reading.constant(operand);
    if (value !== undefined) {
      if (slot.fit(value, reading)) return true;
      reading.failures?.reject(slot.misfit(value, operand));
      return false;
    }

    const isKeyword = operand.kind === "name" && keywords?.read(operand.name);
    if (isKeyword || (!relative && namesRegister(operand)))
      return reading.expect(operand, expected);

    const fixups = { slot, expression: operand };
    const earlier = reading.fixups;
    reading.fixups = earlier.length > 0 ? [...earlier, fixups] : [fixups];
    return true;
  };
}

/** Some words may be written as their codes, as in `BSTART.MSEQ 0`. */
function asName(operand: Operand): Name | undefined {
  if (operand.kind === "name") return operand;
  if (operand.kind !== "number") return undefined;

  const { value, start, end } = operand;
  return { kind: "name", name: `${value}`, start, end };
}

function gapAfter({ end }: Span): Span {
  return { start: end, end };
}

function namesRegister(expression: Expression): boolean {
  const name = expression.kind === "binary" ? expression.left : expression;
  return name.kind === "name" && isRegisterName(name.name);
}
