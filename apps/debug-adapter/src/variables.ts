/** Values as the trees that an editor unfolds: a vector has its lanes, and a matrix its rows. */
import {
  addressOf,
  assign,
  asTable,
  evaluate,
  integerIn,
  type Lanes,
  numberOf,
  numberText,
  Refusal,
  refuse,
  resolved,
  type Scalar,
  type Scope,
  shapeOf,
  type Table,
  typedIfSymbol,
  typeNamed,
} from "@linx/debugger";
import { dataTypes, isInteger } from "@linx/isa";
import { Handles } from "@vscode/debugadapter";
import type { DebugProtocol } from "@vscode/debugprotocol";
import { type Entry, groupsOf } from "./scopes.ts";

type Shown = Omit<DebugProtocol.Variable, "name">;

interface Children {
  readonly named: readonly Entry[];
  readonly indexed?: {
    readonly of: string;
    readonly start: number;
    readonly end: number;
    readonly isActive?: (lane: number) => boolean;
  };
}

const previewed = 8;
/** In one answer. An editor asks for a long array in pages. */
const maxChildren = 4096;

export class Variables {
  readonly #scope: Scope;
  readonly #handles = new Handles<Children>();

  constructor(scope: Scope) {
    this.#scope = scope;
  }

  /** References last until the program moves. */
  forget(): void {
    this.#handles.reset();
  }

  scopes(isInnermost: boolean): DebugProtocol.Scope[] {
    return groupsOf(this.#scope, isInnermost).map(({ name, entries }) => ({
      name,
      variablesReference: this.#handles.create({ named: entries }),
      expensive: false,
    }));
  }

  children({
    variablesReference,
    filter,
    start = 0,
    count,
    format,
  }: DebugProtocol.VariablesArguments): DebugProtocol.Variable[] {
    const { named, indexed } = this.#childrenOf(variablesReference);
    const entries: (Entry & { isOff?: boolean })[] =
      filter === "indexed" ? [] : [...named];
    if (indexed && filter !== "named") {
      const first = indexed.start + start;
      const end = Math.min(
        indexed.end,
        first + Math.min(count || Infinity, maxChildren),
      );
      for (let at = first; at < end; at++)
        entries.push({
          name: `[${at}]`,
          expression: `${indexed.of}[${at}]`,
          isOff: indexed.isActive?.(at) === false,
        });
    }

    return entries.map(({ name, expression, isOff }) => {
      try {
        const shown = this.show(expression, format);
        return {
          ...shown,
          name,
          value: isOff ? `(${shown.value})` : shown.value,
        };
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        return { name, value: `<${error.message}>`, variablesReference: 0 };
      }
    });
  }

  /** A symbol of data shows what is there, where the terminal would print its address. */
  show(text: string, format?: DebugProtocol.ValueFormat): Shown {
    const { expression, value } = this.#typed(text);
    const letter = format?.hex ? "x" : undefined;
    const common = { type: value.type.name, evaluateName: expression };
    if (value.kind === "scalar") {
      const shown = numberText(
        this.#scope,
        value.type,
        value.bits,
        letter ?? value.format ?? (this.#isPointer(value) ? "a" : undefined),
      );
      return { ...common, value: shown, variablesReference: 0 };
    }

    const [range = { start: 0, end: 0 }] = asTable(value).ranges;
    const named = mayBeFloats(text, value)
      ? [
          {
            name: `as f${value.type.bits}`,
            expression: `${text}:f${value.type.bits}`,
          },
        ]
      : [];
    const indexed = {
      of: expression,
      ...range,
      isActive: value.kind === "lanes" ? value.isActive : undefined,
    };
    return {
      ...common,
      value:
        named.length > 0 && !letter && looksLikeFloats(asTable(value))
          ? `f${value.type.bits} ${this.#preview(value, "f")}`
          : this.#preview(value, letter),
      variablesReference: this.#handles.create({ named, indexed }),
      namedVariables: named.length,
      indexedVariables: range.end - range.start,
    };
  }

  /** Setting `$lane` selects one. */
  set(text: string, value: string): Shown {
    const scope = this.#scope;
    if (text === "$lane")
      scope.selectLane(Number(integerIn(scope, evaluate(scope, value))));
    else assign(scope, this.#typed(text).expression, value);
    return this.show(text);
  }

  expressionOf(reference: number, name: string): string {
    const { named, indexed } = this.#childrenOf(reference);
    const entry = named.find((each) => each.name === name);
    if (entry) return entry.expression;
    return indexed
      ? indexed.of + name
      : refuse(`there is no variable \`${name}\``);
  }

  isInMemory(text: string): boolean {
    return addressOf(this.#typed(text).value) !== undefined;
  }

  #isPointer({ type, bits }: Scalar): boolean {
    return type === dataTypes.S64 && !!this.#scope.code.nameOf(Number(bits));
  }

  #childrenOf(reference: number): Children {
    return (
      this.#handles.get(reference) ??
      refuse("the program has moved since that variable was shown")
    );
  }

  #typed(text: string): { expression: string; value: Scalar | Lanes | Table } {
    const { state } = this.#scope;
    const named = evaluate(this.#scope, text);
    const value = resolved(typedIfSymbol(named, state), state);
    const isTyped = named.kind === "symbol" && named.size;
    return {
      expression: isTyped ? `${text}:i${value.type.bits}` : text,
      value,
    };
  }

  /** The first elements, with the lanes that are off in brackets. */
  #preview(value: Lanes | Table, letter: string | undefined): string {
    const table = asTable(value);
    const [rows = { start: 0, end: 0 }, columns] = table.ranges;
    if (columns)
      return (
        table.heading ?? `${shapeOf(table).join(" x ")} ${table.type.name}`
      );

    const length = Math.min(previewed, rows.end - rows.start);
    const cells = Array.from({ length }, (_, at) => {
      const text = numberText(
        this.#scope,
        table.type,
        table.bitsAt([rows.start + at]),
        letter,
      );
      return value.kind === "lanes" && !value.isActive(at) ? `(${text})` : text;
    });
    return `{${cells.join(", ")}${rows.start + length < rows.end ? ", ..." : ""}}`;
  }
}

/** A vector, a symbol and a body's tile have no type of their own, and are shown as integers. */
function mayBeFloats(text: string, value: Lanes | Table): boolean {
  const isUntyped = !/[:[]/.test(text) && asTable(value).ranges.length === 1;
  return isUntyped && isInteger(value.type) && value.type.bits >= 16;
}

/** Whether the first elements are floats of ordinary size, as small integers and their negatives never are. */
function looksLikeFloats(table: Table): boolean {
  const { type, bitsAt } = table;
  if (type.bits < 32) return false;

  const length = Math.min(previewed, ...shapeOf(table));
  const sizes = Array.from({ length }, (_, at) =>
    Math.abs(Number(numberOf(typeNamed(`f${type.bits}`), bitsAt([at])))),
  ).filter((size) => size !== 0);
  return sizes.length > 0 && sizes.every((size) => size > 1e-12 && size < 1e12);
}
