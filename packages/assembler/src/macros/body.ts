/** The text between `.macro` and `.endm` and their like, and its expansions. */
import type { Span } from "@linx/diagnostics";
import type { Expansion, Origin } from "../sources/source.ts";
import type { SourceTable } from "../sources/source-table.ts";

/** `\name`, `\@` or `\()`, at its offsets in the body. */
interface Placeholder extends Span {
  /** Which value fills it. */
  readonly index: number;
}

/** The longest name matches, so `\()` serves to end one, as in `\size\()_bytes`. */
const placeholderPattern = /\\([\w.$]+|@|\(\))/g;

export class Body {
  readonly #sources: SourceTable;
  readonly #start: number;
  readonly #text: string;
  readonly #placeholders: Placeholder[] = [];

  /** `names` are what may follow a backslash. Without any, the text stays as it is. */
  constructor(sources: SourceTable, span: Span, names: readonly string[] = []) {
    this.#sources = sources;
    this.#start = span.start;
    this.#text = sources.textOf(span);
    if (names.length === 0) return;

    const indexes = new Map([...names, "()"].map((name, at) => [name, at]));
    for (const found of this.#text.matchAll(placeholderPattern)) {
      const index = indexes.get(found[1] ?? "");
      const end = found.index + found[0].length;
      if (index !== undefined)
        this.#placeholders.push({ index, start: found.index, end });
    }
  }

  /** `values` has one for each name. */
  expand(values: readonly string[], origin: Origin): Expansion {
    const added = this.#placeholders.reduce(
      (sum, { index }) => sum + (values[index]?.length ?? 0),
      0,
    );
    // Each value counts as a character at least, so that unused arguments meet the limit too.
    this.#sources.charge(this.#text.length + added + values.length, origin);

    let text = "";
    let copied = 0;
    for (const { index, start, end } of this.#placeholders) {
      text += this.#text.slice(copied, start) + (values[index] ?? "");
      copied = end;
    }
    text += this.#text.slice(copied);

    return this.#sources.addExpansion(text, origin, ({ start, end }) => ({
      start: this.#writtenAs(start, values).start,
      end: this.#writtenAs(Math.max(start, end - 1), values).end,
    }));
  }

  /** Where a character of an expansion is in the body. One of an argument maps to its whole placeholder. */
  #writtenAs(offset: number, values: readonly string[]): Span {
    let at = offset;
    for (const { index, start, end } of this.#placeholders) {
      if (at < start) break;

      const length = values[index]?.length ?? 0;
      if (at < start + length)
        return { start: this.#start + start, end: this.#start + end };
      at += end - start - length;
    }
    return { start: this.#start + at, end: this.#start + at + 1 };
  }
}
