/** The text between `.macro` and `.endm` and their like, and its expansions. */
import { lastAtOrBefore, type Span } from "@linx/diagnostics";
import type { Expansion, Origin } from "../sources/source.ts";
import type { SourceTable } from "../sources/source-table.ts";

/** A parameter, `\@` or `\()`, at its offsets in the body. */
interface Placeholder extends Span {
  /** Which value fills it. Text that is only removed has none. */
  readonly index: number;
}

const noValue = -1;

/** The longest name matches, so `\()` serves to end one, as in `\size\()_bytes`. */
const plainPattern = /\\([\w.$]+|@|\(\))/g;

/** After `.altmacro`, also a `LOCAL` statement, and a bare name with an optional `&` at each end. */
const alternatePattern =
  /\\([\w.$]+|@|\(\))&?|(?<=[\r\n;:])[ \t]*local[ \t]+([a-z_.$][\w.$, \t]*)(?=[\r\n;#/])|&&|(&?)([a-z_.$][\w.$]*)&?/gi;

export class Body {
  /** How many names `LOCAL` declares. Their values follow those of the parameters. */
  localCount = 0;
  readonly #sources: SourceTable;
  readonly #start: number;
  readonly #text: string;
  readonly #placeholders: Placeholder[] = [];

  /** `names` are what may follow a backslash. Without any, the text stays as it is. */
  constructor(
    sources: SourceTable,
    span: Span,
    names: readonly string[] = [],
    isAlternate = false,
  ) {
    this.#sources = sources;
    this.#start = span.start;
    this.#text = sources.textOf(span);
    if (names.length === 0) return;

    const indexes = new Map(names.map((name, at) => [name, at]));
    indexes.set("()", noValue);
    const pattern = isAlternate ? alternatePattern : plainPattern;
    for (const found of this.#text.matchAll(pattern)) {
      const [text, escaped, locals, joiner, bare] = found;
      const [start, end] = [found.index, found.index + text.length];
      for (const name of locals?.match(/[\w.$]+/g) ?? [])
        indexes.set(name, names.length + this.localCount++);

      const index = locals ? noValue : indexes.get(escaped ?? bare ?? "");
      if (index !== undefined) this.#placeholders.push({ index, start, end });
      else if (bare && !joiner && text.endsWith("&"))
        this.#placeholders.push({ index: noValue, start: end - 1, end });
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

    if (this.#placeholders.length === 0)
      return this.#sources.addExpansion(this.#text, origin, this.#shift);

    let text = "";
    let copied = 0;
    for (const { index, start, end } of this.#placeholders) {
      text += this.#text.slice(copied, start) + (values[index] ?? "");
      copied = end;
    }
    text += this.#text.slice(copied);

    // Where each value ends in the expansion. Most expansions are never asked.
    let ends: number[] | undefined;
    return this.#sources.addExpansion(text, origin, ({ start, end }) => {
      ends ??= this.#endsOf(values);
      return {
        start: this.#writtenAs(start, ends).start,
        end: this.#writtenAs(Math.max(start, end - 1), ends).end,
      };
    });
  }

  /** Shared by all expansions of a text that stays as it is, since a `.rept` may make a million. */
  readonly #shift = ({ start, end }: Span): Span => ({
    start: this.#start + start,
    end: this.#start + Math.max(start + 1, end),
  });

  #endsOf(values: readonly string[]): number[] {
    let growth = 0;
    return this.#placeholders.map(({ index, start, end }) => {
      growth += (values[index]?.length ?? 0) - (end - start);
      return end + growth;
    });
  }

  /** Where a character of an expansion is in the body. One of an argument maps to its whole placeholder. */
  #writtenAs(offset: number, ends: readonly number[]): Span {
    const last = lastAtOrBefore(ends, offset, (end) => end);
    const at =
      offset - (ends[last] ?? 0) + (this.#placeholders[last]?.end ?? 0);
    const next = this.#placeholders[last + 1];
    const { start, end } =
      next && at >= next.start ? next : { start: at, end: at + 1 };
    return { start: this.#start + start, end: this.#start + end };
  }
}
