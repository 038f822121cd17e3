/** Walks a form's syntax along a statement's operands, and gathers field values. */
import type { Span } from "@linx/diagnostics";
import {
  type Arrow,
  type FieldValues,
  type Form,
  type Immediate,
  isRegisterName,
  type Spelling,
  type Syntax,
  type Word,
} from "@linx/isa";
import type {
  Expression,
  InstructionStatement,
  Name,
  Operand,
} from "@linx/parser";
import { expressionKinds } from "@linx/parser";
import type { Failures } from "./failures.ts";
import { resolve } from "./immediates.ts";
import { nameAt } from "./piece.ts";

/** The value of an expression, if it is known already. */
export type Constant = (expression: Expression) => bigint | undefined;

export interface Pending {
  readonly operand: Immediate;
  readonly expression: Expression;
}

/**
 * How far a list of operands has been read, and what the last step gave. Each
 * reading points to the one before, so trying a choice copies nothing.
 */
interface Reading {
  readonly next: number;
  readonly values?: FieldValues;
  readonly pending?: Pending;
  readonly earlier?: Reading;
}

export interface Operands {
  readonly fields: FieldValues;
  /** Immediates whose values are not known yet. Their fields are zero. */
  readonly pending: readonly Pending[];
}

function after(
  earlier: Reading,
  next: number,
  values?: FieldValues,
  pending?: Pending,
): Reading {
  return { next, values, pending, earlier };
}

function gather(last: Reading): Operands {
  const fields: Record<string, number> = {};
  const pending: Pending[] = [];
  for (let at: Reading | undefined = last; at; at = at.earlier) {
    for (const name in at.values) fields[name] ??= at.values[name] as number;
    if (at.pending) pending.unshift(at.pending);
  }
  return { fields, pending };
}

/** The operands of a statement or of a pair of brackets, and where they end. */
interface List {
  readonly operands: readonly Operand[];
  readonly end: Span;
}

type Outcome = Reading | undefined;

export class OperandReader {
  readonly #form: Form;
  readonly #constant: Constant;
  readonly #failures: Failures;

  constructor(form: Form, constant: Constant, failures: Failures) {
    this.#form = form;
    this.#constant = constant;
    this.#failures = failures;
  }

  /** `suffix` holds the fields that the mnemonic has filled. */
  read(
    { operands, end }: InstructionStatement,
    suffix: FieldValues,
  ): Operands | undefined {
    const list = { operands, end: { start: end, end } };
    const reading = this.#whole([this.#form.syntax], list, {
      next: 0,
      values: suffix,
    });
    return reading && gather(reading);
  }

  #whole(items: readonly Syntax[], list: List, from: Reading): Outcome {
    const reading = this.#sequence(items, list, from);
    const extra = reading && list.operands[reading.next];
    return extra ? this.#expect(extra) : reading;
  }

  #step(syntax: Syntax, list: List, from: Reading): Outcome {
    switch (syntax.kind) {
      case "sequence":
        return this.#sequence(syntax.items, list, from);
      case "anyOrder":
        return this.#anyOrder(syntax.items, list, from);
      case "choice":
        return this.#longest(syntax.items, list, from);
      case "implied":
        return after(from, from.next, syntax.values);
      case "refusal":
        this.#failures.refuse(list.operands[from.next - 1] ?? list.end, syntax);
        return undefined;
      default: {
        const operand = list.operands[from.next];
        const reading = this.#operand(
          syntax,
          operand,
          operand ?? list.end,
          from,
        );
        return reading && after(reading, from.next + 1);
      }
    }
  }

  #sequence(items: readonly Syntax[], list: List, from: Reading): Outcome {
    let reading: Outcome = from;
    for (const item of items) reading &&= this.#step(item, list, reading);
    return reading;
  }

  #longest(items: readonly Syntax[], list: List, from: Reading): Outcome {
    let best: Outcome;
    for (const item of items) {
      const reading = this.#step(item, list, from);
      if (reading && reading.next > (best?.next ?? -1)) best = reading;
    }
    return best;
  }

  /** Items that take an operand go first. Those left over then take their defaults. */
  #anyOrder(items: readonly Syntax[], list: List, from: Reading): Outcome {
    for (const item of items) {
      const reading = this.#step(item, list, from);
      if (!reading || reading.next === from.next) continue;
      return this.#anyOrder(
        items.filter((other) => other !== item),
        list,
        reading,
      );
    }
    return this.#sequence(items, list, from);
  }

  #operand(
    syntax: Syntax,
    operand: Operand | undefined,
    at: Span,
    from: Reading,
  ): Outcome {
    switch (syntax.kind) {
      case "word":
        return this.#word(syntax, operand, at, from);
      case "arrow":
        return this.#arrow(syntax, operand, at, from);
      case "immediate":
        return this.#immediate(syntax, operand, at, from);
      case "brackets": {
        if (operand?.kind !== "brackets") return this.#expect(at, "`[`");
        const end = { start: operand.end - 1, end: operand.end };
        return this.#whole(
          syntax.items,
          { operands: operand.items, end },
          after(from, 0),
        );
      }
      case "range": {
        if (operand?.kind !== "range")
          return this.#expect(at, "a range such as `ra ~ s1`");
        const first = this.#name(syntax.first, operand.first, from);
        return first && this.#name(syntax.last, operand.last, first);
      }
      case "writeback":
        if (operand?.kind !== "writeback")
          return this.#expect(at, `${syntax.spelling.expected} with \`!\``);
        return this.#name(syntax.spelling, operand.register, from);
      case "keyword":
        if (operand?.kind !== "keyword" || operand.key !== syntax.key)
          return this.#expect(at);
        return this.#immediate(
          syntax.value,
          operand.value,
          operand.value,
          from,
        );
      default:
        return undefined;
    }
  }

  #word(
    { spelling, shift }: Word,
    operand: Operand | undefined,
    at: Span,
    from: Reading,
  ): Outcome {
    const isShifted =
      shift && operand?.kind === "binary" && operand.operator === "<<";
    const name = isShifted ? operand.left : asWord(operand);
    if (name?.kind !== "name") return this.#expect(at, spelling.expected);

    const reading = this.#name(spelling, name, from);
    if (!reading || !shift) return reading;
    if (isShifted)
      return this.#immediate(shift, operand.right, operand.right, reading);
    const gap = { start: at.end, end: at.end };
    return shift.bias === 0
      ? reading
      : this.#expect(gap, `\`<<${shift.bias}\``);
  }

  #arrow(
    { spelling, size }: Arrow,
    operand: Operand | undefined,
    at: Span,
    from: Reading,
  ): Outcome {
    if (operand?.kind !== "destination")
      return this.#expect(at, `\`->\` and ${spelling.expected}`);

    const reading = this.#name(spelling, operand.register, from);
    if (!reading) return undefined;
    if (!size)
      return operand.size ? this.#expect(operand.size, "no size") : reading;
    if (operand.size) return this.#name(size, operand.size, reading);
    return this.#expect(
      { start: at.end, end: at.end },
      `\`<>\` around ${size.expected}`,
    );
  }

  #name(spelling: Spelling, name: Name, from: Reading): Outcome {
    const values = spelling.read(name.name);
    if (values) return after(from, from.next, values);

    const message = spelling.objection?.(name.name);
    if (message)
      this.#failures.reject({
        ok: false,
        code: "operand",
        message,
        span: name,
      });
    this.#failures.lack(name, spelling);
    return this.#expect(name, spelling.expected);
  }

  #immediate(
    syntax: Immediate,
    operand: Operand | undefined,
    at: Span,
    from: Reading,
  ): Outcome {
    const expected = syntax.relative ? "a label" : "a number";
    if (!operand || !isExpression(operand)) return this.#expect(at, expected);

    // A label's distance is known only once all code has its place.
    const value = syntax.relative ? undefined : this.#constant(operand);
    if (value === undefined) {
      const isKeyword =
        operand.kind === "name" && syntax.keywords?.read(operand.name);
      if (isKeyword || (!syntax.relative && namesRegister(operand)))
        return this.#expect(at, expected);
      return after(from, from.next, undefined, {
        operand: syntax,
        expression: operand,
      });
    }

    const resolution = resolve(this.#form, syntax, value, {}, at);
    if (resolution.ok) return after(from, from.next, resolution.fields);
    this.#failures.reject(resolution);
    return undefined;
  }

  #expect(span: Span, description?: string): undefined {
    this.#failures.expect(span, description);
    return undefined;
  }
}

export function isExpression(operand: Operand): operand is Expression {
  return expressionKinds.some((kind) => kind === operand.kind);
}

/** Some words may be written as their codes, as in `BSTART.MSEQ 0`. */
function asWord(operand: Operand | undefined): Operand | undefined {
  return operand?.kind === "number"
    ? nameAt(`${operand.value}`, operand)
    : operand;
}

function namesRegister(expression: Expression): boolean {
  const name = expression.kind === "binary" ? expression.left : expression;
  return name.kind === "name" && isRegisterName(name.name);
}
