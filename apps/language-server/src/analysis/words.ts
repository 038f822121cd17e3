/** What each lexeme of a source and of its included files is, and which of them name one thing. */
import type { NameUse } from "@linx/assembler";
import {
  getOrInsert,
  groupBy,
  lastAtOrBefore,
  type SourceFile,
  type SourceLocation,
  type Span,
} from "@linx/diagnostics";
import {
  bindingWords,
  type InstructionSet,
  isLaneRegisterName,
  isRegisterName,
} from "@linx/isa";
import type { Lexeme } from "@linx/parser";
import {
  type Definition,
  type Scan,
  type Statement,
  scan,
} from "./definitions.ts";
import { isInExpression, type Vocabulary, vocabularyOf } from "./vocabulary.ts";

// biome-ignore format: a line per sort
export type Role =
  | Definition["kind"]
  | "mnemonic" | "directive" | "register" | "keyword"
  | "number" | "string" | "punctuation";

interface Meaning {
  readonly role: Role;
  /** The same for all words that name one symbol, macro or parameter. */
  readonly key?: string;
  readonly isDefinition?: boolean;
  /** What a named value or an alias has become: in a macro, once for each call. */
  readonly uses?: readonly NameUse[];
}

export interface SourceWord extends Meaning, Span {
  readonly text: string;
  readonly file: SourceFile;
  readonly statement: Statement;
}

export function placeOf(word: SourceWord): SourceLocation {
  return word.file.locate(word);
}

/** `vt#1` of `VT#1.reuse.fs`, and `ri0` of an alias for that. */
export function stemOf({ text, uses }: SourceWord): string {
  const register = text.startsWith("%") ? text : (uses?.[0]?.register ?? text);
  return register.replace(/\..*/, "").toLowerCase();
}

/** The registers that a name has become, each once. They keep `.reuse`, and have no type. */
export function registersOf({ uses = [] }: SourceWord): string[] {
  return [
    ...new Set(
      uses.map(({ register }) => register.replace(/\.(?!reuse).*/, "")),
    ),
  ];
}

export const keyOf = ({ file, line, column }: SourceLocation): string =>
  `${line} ${column} ${file}`;

/** Directives whose operands are keywords or numbers. */
const takesNoSymbols =
  /^\.(section|pushsection|allow|dialect|file|loc|float\w*|double)$/i;
const isNumeral = (text: string): boolean => /^\d/.test(text);

export class Words {
  /** The main file first. */
  readonly scans: readonly [Scan, ...Scan[]];
  readonly #isa: InstructionSet;
  readonly #symbols = new Map<string, Definition>();
  readonly #macros = new Set<string>();
  readonly #defining = new Map<Lexeme, Definition>();
  readonly #vocabularies = new Map<string, Vocabulary>();
  readonly #areRegisters = new Map<string, boolean>();
  readonly #uses: ReadonlyMap<string, NameUse[]>;
  readonly #words = new Map<Scan, SourceWord[]>();

  constructor(
    isa: InstructionSet,
    main: SourceFile,
    included: readonly SourceFile[],
    uses: readonly NameUse[],
  ) {
    this.#uses = groupBy(uses, ({ place }) => keyOf(place));
    this.#isa = isa;
    this.scans = [scan(main), ...included.map(scan)];

    for (const definition of this.scans.flatMap((each) => each.definitions)) {
      const { kind, name } = definition;
      this.#defining.set(name, definition);
      if (kind === "macro") this.#macros.add(name.text.toLowerCase());
      else if (kind !== "parameter") this.#symbols.set(name.text, definition);
    }
  }

  /** Those of the main file, in order. */
  get main(): readonly SourceWord[] {
    return this.#wordsOf(this.scans[0]);
  }

  /** A cursor just after a word is still on it. */
  at(offset: number): SourceWord | undefined {
    const index = lastAtOrBefore(this.main, offset, ({ start }) => start);
    return [this.main[index], this.main[index - 1]].find(
      (word) => word && offset <= word.end && word.role !== "punctuation",
    );
  }

  named(key: string): SourceWord[] {
    return this.scans.flatMap((each) =>
      this.#wordsOf(each).filter((word) => word.key === key),
    );
  }

  /** Whether the linker would join a symbol with those of its name in other files. */
  isShared(key: string): boolean {
    const isSymbol = !key.includes(" ") && !key.startsWith(".L");
    return (
      this.scans.some(({ exported }) => exported.has(key)) ||
      (isSymbol && !this.#symbols.has(key))
    );
  }

  vocabularyOf({ head: { text } }: Statement): Vocabulary {
    return getOrInsert(this.#vocabularies, text, () =>
      vocabularyOf(this.#isa, text),
    );
  }

  #wordsOf(scanned: Scan): SourceWord[] {
    const { file, statements } = scanned;
    return getOrInsert(this.#words, scanned, () =>
      statements.flatMap((statement) =>
        [statement.head, ...statement.rest].map((lexeme, at): SourceWord => {
          const { text, start, end } = lexeme;
          const meaning = this.#meaningOf(lexeme, at - 1, statement, scanned);
          const { role, key, isDefinition, uses } = meaning;
          return {
            text,
            start,
            end,
            file,
            statement,
            role,
            key,
            isDefinition,
            uses,
          };
        }),
      ),
    );
  }

  /** `at` counts from the lexeme after the head. */
  #meaningOf(
    lexeme: Lexeme,
    at: number,
    statement: Statement,
    scanned: Scan,
  ): Meaning {
    const { kind, text, isSpaced } = lexeme;
    const { head, rest } = statement;
    const definition = this.#defining.get(lexeme);
    if (definition)
      return { ...meaningOf(definition, scanned), isDefinition: true };

    if (kind === "string" || text.startsWith("'")) return { role: "string" };
    const isSize = rest[at - 1]?.text === "<" && rest[at + 1]?.text === ">";
    if (isNumeral(text) && isSize) return { role: "number" };
    if (isNumeral(text)) return numeral(lexeme, scanned);
    if (kind !== "name")
      return { role: /^%\w/.test(text) ? "keyword" : "punctuation" };

    const uses =
      this.#uses.size > 0
        ? this.#uses.get(keyOf(scanned.file.locate(lexeme)))
        : undefined;
    if (uses || text.startsWith("%")) return { role: "register", uses };
    if (rest[0]?.text.toLowerCase() === ".req")
      return { role: at === 0 ? "directive" : "register" };

    const before = at === 0 ? head : rest[at - 1];
    if (before?.text === "\\" && !isSpaced) return parameter(lexeme, scanned);

    // A part of a name that a macro puts together.
    const after = rest[at + 1];
    const isPasted =
      (after?.text === "\\" && !after.isSpaced) ||
      (before?.text === ")" && !isSpaced);
    if (isPasted) return { role: at < 0 ? "mnemonic" : "label" };

    const lowerCase = text.toLowerCase();
    const mayBeMacro = at < 0 || head.text.toLowerCase() === ".purgem";
    if (mayBeMacro && this.#macros.has(lowerCase))
      return { role: "macro", key: `macro ${lowerCase}` };
    if (at < 0) return { role: text[0] === "." ? "directive" : "mnemonic" };

    const role = this.#reservedRole(lexeme, at, statement, scanned);
    if (role) return { role };
    return { role: this.#symbols.get(text)?.kind ?? "label", key: text };
  }

  /** What a name among the operands is, if it is no symbol. */
  #reservedRole(
    { text, start }: Lexeme,
    at: number,
    statement: Statement,
    { file }: Scan,
  ): Role | undefined {
    const { head, rest } = statement;
    const before = rest[at - 1]?.text;
    const after = rest[at + 1]?.text;
    const isTag =
      before === "@" || (before === "%" && rest[at - 2]?.text === ",");
    if (isTag || text === "." || after === ":" || after === "=")
      return "keyword";
    if (head.text[0] === "." || rest[0]?.text === "=")
      return takesNoSymbols.test(head.text) ? "keyword" : undefined;

    const isSized = after === "<" && /^\d+\D/.test(rest[at + 2]?.text ?? "");
    if (before === "->" || isSized) return "register";

    const { inputs } = this.vocabularyOf(statement);
    const takes = (word: string): boolean =>
      inputs.some((spelling) => spelling.read(word));
    // `Zero` is a padding too, where no GGPR can stand.
    if (/^zero$/i.test(text) && takes("Null") && !mayBeGgpr(rest, at))
      return "keyword";

    const isTaken = takes(text);
    if (!this.#symbols.has(text))
      return this.#registerRole(text) ?? (isTaken ? "keyword" : undefined);
    if (!isTaken) return undefined;

    // A symbol is named like a register or a keyword. Ask the encoder which this operand is.
    const line = file.text.slice(statement.start, statement.end);
    return isInExpression(this.#isa, line, start - statement.start)
      ? undefined
      : (this.#registerRole(text) ?? "keyword");
  }

  #registerRole(text: string): Role | undefined {
    const isRegister = getOrInsert(this.#areRegisters, text, namesRegister);
    return isRegister ? "register" : undefined;
  }
}

/** In a one-line header, a GGPR is a bound or stands in brackets. */
function mayBeGgpr(operands: readonly Lexeme[], at: number): boolean {
  const before = operands.slice(0, at).map(({ text }) => text);
  return (
    before.at(-1) === ":" || before.lastIndexOf("[") > before.lastIndexOf("]")
  );
}

function namesRegister(text: string): boolean {
  const isAccumulator = bindingWords.accumulator.read(text) !== undefined;
  return isRegisterName(text) || isLaneRegisterName(text) || isAccumulator;
}

function meaningOf({ kind, name }: Definition, { file }: Scan): Meaning {
  if (kind === "macro")
    return { role: kind, key: `macro ${name.text.toLowerCase()}` };

  const isLocal = kind === "parameter" || isNumeral(name.text);
  const key = isLocal ? `${file.name} ${name.start}` : name.text;
  return { role: kind, key };
}

/** A number, or `1f` or `1b`, which is the nearest label of its number. */
function numeral({ text, start }: Lexeme, scanned: Scan): Meaning {
  const [, digits, direction] = /^(\d+)([fb])$/i.exec(text) ?? [];
  if (!direction) return { role: "number" };

  const { definitions } = scanned;
  const step = direction.toLowerCase() === "f" ? 1 : -1;
  const last = lastAtOrBefore(definitions, start, ({ name }) => name.start);
  for (let at = step > 0 ? last + 1 : last; ; at += step) {
    const definition = definitions[at];
    if (!definition) return { role: "label" };
    if (Number(definition.name.text) === Number(digits))
      return meaningOf(definition, scanned);
  }
}

/** `\name` refers to the innermost macro or `.irp` that has such a parameter. */
function parameter({ text, start }: Lexeme, scanned: Scan): Meaning {
  const definition = scanned.definitions.findLast(
    ({ kind, name, extent }) =>
      kind === "parameter" &&
      name.text === text &&
      extent.start < start &&
      start < extent.end,
  );
  return definition ? meaningOf(definition, scanned) : { role: "parameter" };
}
