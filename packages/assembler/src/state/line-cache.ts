/**
 * What lines have stood for, for when another of the same shape comes. Besides local
 * labels, only an instruction that is encoded alike wherever it is written belongs here:
 * it is one instruction, no symbol's value has gone into it, and nothing is said about it.
 */
import type { Span } from "@linx/diagnostics";
import {
  candidatesFor,
  type EncodingTemplate,
  type Match,
  match,
  type Slot,
} from "@linx/encoder";
import type { Form, InstructionSet } from "@linx/isa";
import {
  type CachedStatement,
  type Expression,
  type InstructionStatement,
  type LabelStatement,
  LineCache,
  type Payload,
  type Placeholder,
} from "@linx/parser";
import type { SourceSymbol, SymbolTable } from "../expressions/symbol-table.ts";
import type { SymbolTerm, Term } from "../expressions/terms.ts";
import type { Assembly } from "./assembly.ts";

/** The placeholder is the label's name. */
interface LabelLine {
  readonly kind: "label";
}

/** Its bits are in the note. A placeholder, with the sign, is a number for the slot. */
interface EncodedLine {
  readonly kind: "encoded";
  readonly form: Form;
  readonly slot: Slot | undefined;
  readonly sign: 1 | -1;
}

/** A branch, a call or an access to a symbol. A placeholder has a name to take the place of `symbol`. */
export interface PendingLine {
  readonly kind: "pending";
  readonly blank: EncodingTemplate;
  readonly symbol: SourceSymbol;
  readonly modifier: string | undefined;
  // How much of the statement stands before and after the name, and the name with its modifier.
  readonly beforeName: number;
  readonly afterName: number;
  readonly beforeTarget: number;
  readonly afterTarget: number;
}

export type Meaning = LabelLine | EncodedLine | PendingLine;

/** `f` or `%tpcrel_hi(x)`. */
type Target =
  SymbolTerm | (Term & { kind: "modified"; readonly operand: SymbolTerm });

const labelNote: Payload = { index: 0, low: 0, high: 0 };

export class Repeats {
  /** Absent once the same text may have come to mean something else. */
  lines: LineCache | undefined;

  /** A line's note has an index here. */
  readonly #meanings: Meaning[] = [{ kind: "label" }];
  /** Encoded lines share their meanings, so that those stay in the processor's cache. */
  readonly #indices = new Map<Form | Slot, number>();
  readonly #indicesOfNegated = new Map<Form | Slot, number>();

  constructor(sourceLength: number) {
    this.lines = new LineCache(sourceLength);
  }

  meaningOf({ index }: Payload): Meaning {
    return this.#meanings[index] as Meaning;
  }

  addLabel(statement: LabelStatement, { frame }: Assembly): void {
    this.lines?.add(frame.source, statement, (placeholder) =>
      placeholder && isAt(statement.name, placeholder) ? labelNote : undefined,
    );
  }

  addEncoded(
    statement: InstructionStatement,
    { form, low, high }: Match,
    assembly: Assembly,
  ): void {
    this.lines?.add(assembly.frame.source, statement, (placeholder) =>
      placeholder
        ? this.#noteAround(placeholder, statement, form, assembly)
        : { index: this.#indexOf(form), low, high },
    );
  }

  addPending(
    statement: InstructionStatement,
    blank: EncodingTemplate,
    terms: readonly Term[],
    { frame }: Assembly,
  ): void {
    const target = terms.length === 1 ? terms[0] : undefined;
    if (!target || !isTarget(target)) return;

    this.lines?.add(frame.source, statement, (placeholder) => {
      const isRepeatable = placeholder
        ? takesAnyName(target, placeholder)
        : !nameIn(target).symbol.isTemporary;
      if (!isRepeatable) return undefined;

      const meaning = pendingLine(statement, blank, target);
      return { index: this.#meanings.push(meaning) - 1, low: 0, high: 0 };
    });
  }

  /** A macro may take the name of an instruction. */
  noteMacro(isa: InstructionSet, name: string): void {
    const hasInstructions = this.#meanings.at(-1)?.kind !== "label";
    if (hasInstructions && candidatesFor(isa, name).length > 0)
      this.lines = undefined;
  }

  #indexOf(form: Form, slot?: Slot, sign: 1 | -1 = 1): number {
    const indices = sign > 0 ? this.#indices : this.#indicesOfNegated;
    const index =
      indices.get(slot ?? form) ??
      this.#meanings.push({ kind: "encoded", form, slot, sign }) - 1;
    indices.set(slot ?? form, index);
    return index;
  }

  /** The first form that would take any number in the placeholder is the form for each that fits it. */
  #noteAround(
    placeholder: Placeholder,
    statement: InstructionStatement,
    form: Form,
    { isa, constant }: Assembly,
  ): Payload | undefined {
    const open = match(isa, statement, (expression) =>
      isAt(unsigned(expression), placeholder)
        ? undefined
        : constant(expression),
    );
    const [pending] = open.ok && open.form === form ? open.fixups : [];
    if (!open.ok || !pending) return undefined;

    const { slot, expression } = pending;
    const sign = unsigned(expression) === expression ? 1 : -1;
    const index = this.#indexOf(form, slot, sign);
    return { index, low: open.low, high: open.high };
  }
}

function isAt({ start, end }: Span, placeholder: Placeholder): boolean {
  return start === placeholder.start && end === placeholder.end;
}

function unsigned(expression: Expression): Expression {
  const isNegation = expression.kind === "unary" && expression.operator === "-";
  return isNegation ? expression.operand : expression;
}

function isTarget(term: Term): term is Target {
  return (term.kind === "modified" ? term.operand : term).kind === "symbol";
}

function nameIn(target: Target): SymbolTerm {
  return target.kind === "symbol" ? target : target.operand;
}

/** Puts the statement's number into its bits, and tells whether it fits. */
export function fillHole(
  statement: CachedStatement,
  meaning: Meaning,
): boolean {
  if (meaning.kind !== "encoded" || !meaning.slot) return true;

  const number = statement.placeholder?.value as number;
  return meaning.slot.fit((meaning.sign * number) | 0, statement);
}

/** A bare name may be a keyword, unless it is that of a local label. */
function takesAnyName(target: Target, placeholder: Placeholder): boolean {
  const { symbol, start, end } = nameIn(target);
  const isHole =
    symbol.name === placeholder.value &&
    start <= placeholder.start &&
    placeholder.end <= end;
  return isHole && (target.kind === "modified" || symbol.name.startsWith(".L"));
}

function pendingLine(
  { start, end }: Span,
  blank: EncodingTemplate,
  target: Target,
): PendingLine {
  const name = nameIn(target);
  return {
    kind: "pending",
    blank,
    symbol: name.symbol,
    modifier: target.kind === "modified" ? target.modifier : undefined,
    beforeName: name.start - start,
    afterName: end - name.end,
    beforeTarget: target.start - start,
    afterTarget: end - target.end,
  };
}

/** The target as this statement has it. */
export function targetOf(
  line: PendingLine,
  { placeholder, start, end }: CachedStatement,
  symbols: SymbolTable,
): Term {
  const { symbol, modifier } = line;
  const operand: SymbolTerm = {
    kind: "symbol",
    symbol: placeholder
      ? symbols.named(placeholder.value as string)
      : symbols.successorOf(symbol),
    start: start + line.beforeName,
    end: end - line.afterName,
  };
  if (modifier === undefined) return operand;

  return {
    kind: "modified",
    modifier,
    operand,
    start: start + line.beforeTarget,
    end: end - line.afterTarget,
  };
}
