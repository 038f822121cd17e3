/**
 * Compiles a form's syntax into parser combinators that read a statement's operands into bits.
 * For `addi SrcL, imm, ->RegDst` that is a sequence of a word reader, a number reader and an
 * arrow reader. A choice backtracks and takes the longest match. Each form is compiled once.
 */
import { type Form, isRefused, type Syntax } from "@linx/isa";
import { operandReader } from "./operand-readers.ts";
import { Patch } from "./patch.ts";
import type { Progress, Reader, Reading } from "./reading.ts";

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
      default:
        return operandReader(form, syntax);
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
