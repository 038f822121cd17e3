/**
 * Compiles a form's syntax into parser combinators that read a statement's operands into bits.
 * For `addi SrcL, imm, ->RegDst` that is a sequence of a word reader, a number reader and an
 * arrow reader. A choice backtracks and takes the longest match. Each form is compiled once.
 */
import type { Span } from "@linx/diagnostics";
import {
  type Arrow,
  type Form,
  type Immediate,
  isRefused,
  isRegisterName,
  type Spelling,
  type Syntax,
  type WordSyntax,
} from "@linx/isa";
import {
  asWritten,
  type Expression,
  isExpression,
  isNamedValue,
  type Name,
  type Operand,
} from "@linx/parser";
import { namedOperandOf, standInFor } from "./named-values.ts";
import { Patch, patchesOf } from "./patch.ts";
import type { Progress, Reader, Reading } from "./reading.ts";
import { Slot } from "./slot.ts";

/** With `explains` it also tries the choices that exist only to give a good error. */
export function readerOf(form: Form, explains: boolean): Reader {
  function compile(syntax: Syntax): Reader {
    switch (syntax.kind) {
      case "sequence":
        return sequence(flatten(syntax.items).map(compile));
      case "brackets":
        return inBrackets(whole(flatten(syntax.items).map(compile)));
      case "anyOrder": {
        const readers = syntax.items.map(compile);
        return (reading) => readInAnyOrder(readers, reading);
      }
      case "choice": {
        const items = syntax.items.filter(
          (item) => explains || !isRefused(item),
        );
        return longest(items.map(compile));
      }
      case "implied": {
        const patch = new Patch(form.layout, syntax.values);
        return (reading) => {
          patch.applyTo(reading);
          return true;
        };
      }
      case "refusal":
        return ({ failures, operands, next, end }) => {
          failures?.refuse(operands[next - 1] ?? end, syntax);
          return false;
        };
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
            ? readFirst(reading, operand.first) &&
                readLast(reading, operand.last)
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

  return whole(flatten([form.syntax]).map(compile));
}

function flatten(items: readonly Syntax[]): Syntax[] {
  return items.flatMap((item) =>
    item.kind === "sequence" ? flatten(item.items) : item,
  );
}

function readAll(readers: readonly Reader[], reading: Reading): boolean {
  for (const read of readers) {
    if (!read(reading)) return false;
  }
  return true;
}

function sequence(readers: readonly Reader[]): Reader {
  const [first] = readers;
  if (first && readers.length === 1) return first;
  return (reading) => readAll(readers, reading);
}

/** A sequence after which no operand may be left. */
function whole(readers: readonly Reader[]): Reader {
  return (reading) => {
    if (!readAll(readers, reading)) return false;

    const { operands, next } = reading;
    return next === operands.length || reading.expect(operands[next]);
  };
}

function inBrackets(read: Reader): Reader {
  return (reading) => {
    const operand = reading.take();
    if (operand?.kind !== "brackets") return reading.expect(operand, "`[`");

    const { list, operands, next } = reading;
    reading.list = operand;
    reading.operands = operand.items;
    reading.next = 0;
    const isRead = read(reading);

    reading.list = list;
    reading.operands = operands;
    reading.next = next;
    return isRead;
  };
}

/** The longest match. Of readers that take equally many operands, the first wins. */
function longest(readers: readonly Reader[]): Reader {
  const [first] = readers;
  if (first && readers.length === 1) return first;

  return (reading) => {
    const start = reading.save();
    let best: Progress | undefined;
    for (const read of readers) {
      if (read(reading) && reading.next > (best?.next ?? -1))
        best = reading.save();
      reading.restore(start);
    }

    if (best) reading.restore(best);
    return best !== undefined;
  };
}

/** Runs the readers that can take an operand, in any order. The others then take their defaults. */
function readInAnyOrder(readers: readonly Reader[], reading: Reading): boolean {
  const start = reading.save();
  for (const read of readers) {
    if (read(reading) && reading.next > start.next) {
      const others = readers.filter((other) => other !== read);
      return readInAnyOrder(others, reading);
    }
    reading.restore(start);
  }
  return readAll(readers, reading);
}

/** Reads a part of an operand that has been taken. */
type PartReader<Part> = (reading: Reading, part: Part) => boolean;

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
  const readSize = size && sizeReader(form, size);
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

/** A word of the spelling, such as `4KB` or the code `8`. Anything else counts bytes. */
function sizeReader(form: Form, spelling: Spelling): PartReader<Expression> {
  const readWord = nameReader(form, spelling);
  const patchFor = patchesOf(form.layout, spelling);

  return (reading, size) => {
    const isWord =
      size.kind === "name" &&
      (patchFor(size.name) || namesRegister(size) || /^(\d|$)/.test(size.name));
    const isBytes =
      isWord && /^([1-9]\d\d+|[2-9]\d|0x[\da-f]+)$/i.test(size.name);
    if (isWord && !isBytes) return readWord(reading, size);

    const bytes = isBytes ? BigInt(size.name) : reading.constant(size);
    const patch = patchFor(`${bytes}B`);
    if (patch) {
      patch.applyTo(reading);
      return true;
    }

    const message =
      bytes === undefined
        ? "a tile's size must be a constant that is known by this line"
        : `expected ${spelling.expected}, but this is ${bytes} bytes`;
    reading.failures?.reject({
      ok: false,
      code: "operand",
      message,
      span: size,
    });
    return false;
  };
}

function nameReader({ layout }: Form, spelling: Spelling): PartReader<Name> {
  const patchFor = patchesOf(layout, spelling);

  function patchInPlaceOf(reading: Reading, name: Name): Patch | null {
    if (name.alias) return patchFor(name.name);

    const named = isNamedValue(name) && namedOperandOf(name, spelling);
    if (!named) return null;
    reading.names = [...reading.names, named];
    return patchFor(standInFor(named));
  }

  return (reading, name) => {
    const patch = patchFor(asWritten(name)) ?? patchInPlaceOf(reading, name);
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
    if (!operand || !isExpression(operand) || isNamedValue(operand))
      return reading.expect(operand, expected);

    // A label's distance is known only once all code has its place.
    const value = relative ? undefined : reading.constant(operand);
    if (value !== undefined) {
      if (slot.fit(value, reading)) return true;
      reading.failures?.reject(slot.misfit(value, operand));
      return false;
    }

    const isKeyword =
      operand.kind === "name" && keywords?.read(asWritten(operand));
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
