/**
 * A form's syntax as a manual would write it. An operand goes by the name of its
 * field, `{ }` holds what may be left out, and `( | )` a choice.
 */
import {
  type Form,
  type Immediate,
  immediateName,
  isRefused,
  memoize,
  type Spelling,
  type Syntax,
} from "@linx/isa";

export interface OperandNote {
  readonly name: string;
  /** What may be written for it. */
  readonly takes: string;
}

export interface Notation {
  /** One line for each way to write it. */
  readonly syntax: readonly string[];
  readonly operands: readonly OperandNote[];
}

/** More words than this are described, and not listed. */
const mostListed = 16;

/** Up to this many words are written in the syntax itself, as in `(a | b)`. */
const mostInPlace = 3;

/** Cached, since a typed source has thousands and many forms share it. */
export const entriesOf = memoize((spelling: Spelling) => spelling.entries());

/** A word is named for its widest field: `SrcR`, and not `SrcRType`. */
export function nameOfWord({ layout }: Form, { fields }: Spelling): string {
  const widthOf = (name: string): number => layout.fields.get(name)?.width ?? 0;
  return fields.toSorted((a, b) => widthOf(b) - widthOf(a))[0] ?? "";
}

export function notationOf(form: Form): Notation {
  const writer = new Writer(form);
  const mnemonic = form.mnemonic + writer.suffix();
  const lines = waysOf(form.syntax).map((way) =>
    `${mnemonic} ${writer.write(way)}`.trimEnd(),
  );
  const operands = [...writer.notes].map(([name, takes]) => ({ name, takes }));
  return { syntax: [...new Set(lines)], operands };
}

/** A choice among whole lists of operands reads better as several lines. */
function waysOf(syntax: Syntax): Syntax[] {
  if (syntax.kind !== "choice") return [syntax];
  const ways = syntax.items.filter((item) => !isRefused(item));
  return ways.some(({ kind }) => kind === "implied") ? [syntax] : ways;
}

class Writer {
  readonly notes = new Map<string, string>();
  readonly #form: Form;

  constructor(form: Form) {
    this.#form = form;
  }

  suffix(): string {
    const { suffix } = this.#form;
    if (!suffix) return "";

    const words = wordsOf(suffix);
    this.notes.set(".suffix", describe(suffix, words.filter(Boolean)));
    return words.includes("") ? "{.suffix}" : ".suffix";
  }

  write(syntax: Syntax): string {
    switch (syntax.kind) {
      case "immediate":
        return this.#number(syntax);
      case "word":
        return this.#word(syntax.spelling) + this.#shift(syntax.shift);
      case "arrow":
        return `->${this.#word(syntax.spelling)}${syntax.size ? `<${this.#word(syntax.size)}>` : ""}`;
      case "range":
        return `${this.#word(syntax.first)} ~ ${this.#word(syntax.last)}`;
      case "writeback":
        return `${this.#word(syntax.spelling)}!`;
      case "keyword":
        return `${syntax.key}=${this.#number(syntax.value)}`;
      case "sequence":
      case "anyOrder":
        return this.#list(syntax.items);
      case "brackets":
        return `[${this.#list(syntax.items)}]`;
      case "choice":
        return this.#choice(syntax.items);
      case "implied":
      case "refusal":
        return "";
    }
  }

  #list(items: readonly Syntax[]): string {
    return items
      .map((item) => this.write(item))
      .filter(Boolean)
      .join(", ");
  }

  #choice(items: readonly Syntax[]): string {
    const texts = new Set(
      items.filter((item) => !isRefused(item)).map((item) => this.write(item)),
    );
    const isOptional = texts.delete("");
    const text = [...texts].join(" | ");
    if (isOptional) return text && `{${text.replace(/^\(([^()]*)\)$/, "$1")}}`;
    return texts.size > 1 ? `(${text})` : text;
  }

  #word(spelling: Spelling): string {
    const words = wordsOf(spelling);
    if (words.length === 1) return words.join("");
    if (words.length <= mostInPlace) return `(${words.join(" | ")})`;

    const name = nameOfWord(this.#form, spelling);
    this.#note(name, describe(spelling, words));
    return name;
  }

  #shift(shift: Immediate | undefined): string {
    if (!shift) return "";
    if (shift.field) return `{<<${this.#number(shift)}}`;
    return shift.bias === 0 ? "" : `<<${shift.bias}`;
  }

  #number(immediate: Immediate): string {
    const name = immediateName(immediate);
    if (immediate.field) this.#note(name, rangeText(this.#form, immediate));
    return name;
  }

  /** One field may be written both as a word and as a number. */
  #note(name: string, takes: string): void {
    const earlier = this.notes.get(name);
    if (!earlier) this.notes.set(name, takes);
    else if (!earlier.includes(takes))
      this.notes.set(name, `${earlier}; or ${takes}`);
  }
}

/** The word that is printed for each value. */
function wordsOf(spelling: Spelling): string[] {
  return entriesOf(spelling)
    .filter(([text, values]) => spelling.spell(values) === text)
    .map(([text]) => text);
}

function describe({ expected }: Spelling, words: readonly string[]): string {
  return words.length > mostListed ? expected : words.join(" ");
}

function rangeText({ layout }: Form, immediate: Immediate): string {
  const { field = "", shiftField, range, unit, bias, relative } = immediate;
  const widthOf = (name: string): number => layout.fields.get(name)?.width ?? 0;
  const count = 2 ** widthOf(field);
  const least = (range === "unsigned" ? 0 : -count / 2) * unit + bias;
  const most = ((range === "signed" ? count / 2 : count) - 1) * unit + bias;

  const span = `${least} to ${most}`;
  if (relative) return `an address, ${span} bytes from here`;
  if (shiftField)
    return `${span}, shifted left by up to ${2 ** widthOf(shiftField) - 1}`;
  return unit > 1 ? `${span}, in steps of ${unit}` : span;
}
