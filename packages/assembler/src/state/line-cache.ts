/**
 * The assembler's half of the line cache. The parser's half finds an earlier line of the same
 * shape, and hands back a payload. This half makes those payloads, of three kinds:
 *
 *     .L_:                  a label, whose name is the placeholder
 *     addi a0, _, ->a0      encoded bits, and the slot that takes the number
 *     BSTART COND, .L_      an encoding template, with a fixup for the symbol
 *
 * An instruction is cached only if it encodes alike wherever it stands: it expands to no
 * others, reads no symbol's value, has no alias or named value, and gets no warning.
 */
import { getOrInsert, type Span } from "@linx/diagnostics";
import {
  type Constant,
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
import type { SourceSymbol, SymbolTable } from "../expressions/symbols.ts";
import type { SymbolTerm, Term } from "../expressions/terms.ts";
import type { Source } from "../sources/source.ts";

/** The placeholder is the label's name. */
interface LabelLine {
  readonly kind: "label";
}

/** Its bits are in the payload. The placeholder, if any, times `sign` goes into `slot`. */
export interface EncodedLine {
  readonly kind: "encoded";
  readonly form: Form;
  readonly slot: Slot | undefined;
  readonly sign: 1 | -1;
}

/** A branch, a call or an access to a symbol. The placeholder, if any, replaces `symbol`. */
export interface FixupLine {
  readonly kind: "fixup";
  readonly template: EncodingTemplate;
  readonly symbol: SourceSymbol;
  readonly modifier: string | undefined;
  // Distances from the statement's ends, from which a hit gets the spans of `x` and of `%modifier(x)`.
  readonly beforeName: number;
  readonly afterName: number;
  readonly beforeTarget: number;
  readonly afterTarget: number;
}

export type CachedLine = LabelLine | EncodedLine | FixupLine;

/** `f` or `%tpcrel_hi(x)`. */
type Target =
  SymbolTerm | (Term & { kind: "modified"; readonly operand: SymbolTerm });

const labelPayload: Payload = { index: 0, low: 0, high: 0 };

export class CachedLines {
  /** Absent once a macro has taken the name of an instruction, which invalidates the cache. */
  table: LineCache | undefined;

  /** Indexed by a payload's `index`. */
  readonly #entries: CachedLine[] = [{ kind: "label" }];
  /** Lines with one form, slot and sign share an entry, which keeps the entries few. */
  readonly #indices = new Map<Form | Slot, number>();
  readonly #indicesOfNegated = new Map<Form | Slot, number>();

  constructor(sourceLength: number) {
    this.table = new LineCache(sourceLength);
  }

  lineOf({ index }: Payload): CachedLine {
    return this.#entries[index] as CachedLine;
  }

  addLabel(source: Source, statement: LabelStatement): void {
    this.table?.add(source, statement, (placeholder) =>
      placeholder && isAt(statement.name, placeholder)
        ? labelPayload
        : undefined,
    );
  }

  addEncoded(
    source: Source,
    statement: InstructionStatement,
    { form, low, high }: Match,
    isa: InstructionSet,
    constant: Constant,
  ): void {
    this.table?.add(source, statement, (placeholder) => {
      if (!placeholder) return { index: this.#indexOf(form), low, high };

      // Match again with the number unknown. If that picks the same form, so does every number that fits it.
      const open = match(isa, statement, (expression) =>
        isAt(unsigned(expression), placeholder)
          ? undefined
          : constant(expression),
      );
      const [fixup] = open.ok && open.form === form ? open.fixups : [];
      if (!open.ok || !fixup) return undefined;

      const { slot, expression } = fixup;
      const sign = unsigned(expression) === expression ? 1 : -1;
      const index = this.#indexOf(form, slot, sign);
      return { index, low: open.low, high: open.high };
    });
  }

  addWithFixup(
    source: Source,
    statement: InstructionStatement,
    template: EncodingTemplate,
    terms: readonly Term[],
  ): void {
    const target = terms.length === 1 ? terms[0] : undefined;
    if (!target || !isTarget(target)) return;

    this.table?.add(source, statement, (placeholder) => {
      const isRepeatable = placeholder
        ? takesAnyName(target, placeholder)
        : !nameIn(target).symbol.isTemporary;
      if (!isRepeatable) return undefined;

      const line = fixupLine(statement, template, target);
      return { index: this.#entries.push(line) - 1, low: 0, high: 0 };
    });
  }

  /** A macro may take the name of an instruction. */
  noteMacro(isa: InstructionSet, name: string): void {
    const hasInstructions = this.#entries.at(-1)?.kind !== "label";
    if (hasInstructions && candidatesFor(isa, name).length > 0)
      this.table = undefined;
  }

  #indexOf(form: Form, slot?: Slot, sign: 1 | -1 = 1): number {
    const indices = sign > 0 ? this.#indices : this.#indicesOfNegated;
    return getOrInsert(
      indices,
      slot ?? form,
      () => this.#entries.push({ kind: "encoded", form, slot, sign }) - 1,
    );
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
export function fillPlaceholder(
  statement: CachedStatement,
  line: CachedLine,
): boolean {
  if (line.kind !== "encoded" || !line.slot) return true;

  const number = statement.placeholder?.value as number;
  return line.slot.fit((line.sign * number) | 0, statement);
}

/** Whether any other name may stand in the placeholder. A bare name could be a keyword, unless it starts with `.L`. */
function takesAnyName(target: Target, placeholder: Placeholder): boolean {
  const { symbol, start, end } = nameIn(target);
  const isPlaceholder =
    symbol.name === placeholder.value &&
    start <= placeholder.start &&
    placeholder.end <= end;
  return (
    isPlaceholder &&
    (target.kind === "modified" || symbol.name.startsWith(".L"))
  );
}

function fixupLine(
  { start, end }: Span,
  template: EncodingTemplate,
  target: Target,
): FixupLine {
  const name = nameIn(target);
  return {
    kind: "fixup",
    template,
    symbol: name.symbol,
    modifier: target.kind === "modified" ? target.modifier : undefined,
    beforeName: name.start - start,
    afterName: end - name.end,
    beforeTarget: target.start - start,
    afterTarget: end - target.end,
  };
}

/** The fixup's term for a cache hit. */
export function targetOf(
  line: FixupLine,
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
