/** The text between `.macro` and `.endm` and their like, and its expansions. */
import type { Span } from "@linx/diagnostics";
import type { Expansion, Origin } from "../sources/source.ts";
import type { SourceTable } from "../sources/source-table.ts";

/** `\name`, `\@` or `\()`, at its offsets in the body. */
interface Hole extends Span {
  /** Which value fills it. */
  readonly index: number;
}

/** A name goes on as far as it can, so `\()` is there to end one. */
const holePattern = /\\([\w.$]+|@|\(\))/g;

export class Body {
  readonly #sources: SourceTable;
  readonly #start: number;
  readonly #text: string;
  readonly #holes: Hole[] = [];

  /** `names` are what may follow a backslash. Without any, the text stays as it is. */
  constructor(sources: SourceTable, span: Span, names: readonly string[] = []) {
    this.#sources = sources;
    this.#start = span.start;
    this.#text = sources.textOf(span);
    if (names.length === 0) return;

    const indexes = new Map([...names, "()"].map((name, at) => [name, at]));
    for (const found of this.#text.matchAll(holePattern)) {
      const index = indexes.get(found[1] ?? "");
      const end = found.index + found[0].length;
      if (index !== undefined)
        this.#holes.push({ index, start: found.index, end });
    }
  }

  /** `values` has one for each name. */
  expand(values: readonly string[], origin: Origin): Expansion {
    const added = this.#holes.reduce(
      (sum, { index }) => sum + (values[index]?.length ?? 0),
      0,
    );
    // Even a value that is not used has taken work and room.
    this.#sources.claim(this.#text.length + added + values.length, origin);

    let text = "";
    let copied = 0;
    for (const { index, start, end } of this.#holes) {
      text += this.#text.slice(copied, start) + (values[index] ?? "");
      copied = end;
    }
    text += this.#text.slice(copied);

    return this.#sources.addExpansion(text, origin, ({ start, end }) => ({
      start: this.#writtenAs(start, values).start,
      end: this.#writtenAs(Math.max(start, end - 1), values).end,
    }));
  }

  /** What a character of an expansion comes from: the same character, or a whole hole. */
  #writtenAs(offset: number, values: readonly string[]): Span {
    let at = offset;
    for (const { index, start, end } of this.#holes) {
      if (at < start) break;

      const length = values[index]?.length ?? 0;
      if (at < start + length)
        return { start: this.#start + start, end: this.#start + end };
      at += end - start - length;
    }
    return { start: this.#start + at, end: this.#start + at + 1 };
  }
}
