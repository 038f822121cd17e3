/**
 * A spelling is a two-way table between words and the values of some fields:
 * register names, type suffixes, keywords. The assembler reads it one way and
 * the printer the other. Values with no word are reserved, and do not decode.
 */
import type { FieldValues } from "./layout.ts";

export type SpellingEntry = readonly [text: string, values: FieldValues];

/** Why a word that a spelling lacks is wrong, if there is more to say than what was expected. */
export type Objection = (text: string) => string | undefined;

export class Spelling {
  /** What an error says was expected, such as "a source register". */
  readonly expected: string;
  readonly fields: readonly string[];
  /** The first entry for some values is the one that is printed. */
  readonly entries: () => readonly SpellingEntry[];
  readonly objection: Objection | undefined;
  // Built on first use: a short run meets few of the hundreds of spellings.
  #byText: Map<string, FieldValues> | undefined;
  #byValues: Map<number, string> | undefined;

  constructor(
    expected: string,
    fields: readonly string[],
    entries: () => readonly SpellingEntry[],
    objection?: Objection,
  ) {
    this.expected = expected;
    this.fields = fields;
    this.entries = entries;
    this.objection = objection;
  }

  objecting(objection: Objection): Spelling {
    return new Spelling(this.expected, this.fields, this.entries, objection);
  }

  /** Only the words whose values pass a test. */
  where(test: (values: FieldValues) => boolean): Spelling {
    const entries = () => this.entries().filter(([, values]) => test(values));
    return new Spelling(this.expected, this.fields, entries, this.objection);
  }

  /** Ignores letter case. */
  read(text: string): FieldValues | undefined {
    this.#byText ??= this.#indexTexts();
    return this.#byText.get(text.toLowerCase());
  }

  spell(values: FieldValues): string | undefined {
    this.#byValues ??= this.#indexValues();
    return this.#byValues.get(this.#key(values));
  }

  /** Whether no value is reserved, when its fields have so many bits each. */
  covers(widths: readonly number[]): boolean {
    this.#byValues ??= this.#indexValues();
    const byValues = this.#byValues;
    const coversFrom = (field: number, key: number): boolean => {
      const width = widths[field];
      if (width === undefined) return byValues.has(key);

      for (let value = 0; value < 1 << width; value++) {
        if (!coversFrom(field + 1, key * 1024 + value)) return false;
      }
      return true;
    };
    return coversFrom(0, 0);
  }

  /** No spelled field has more than ten bits. */
  #key(values: FieldValues): number {
    let key = 0;
    for (const field of this.fields) key = key * 1024 + (values[field] ?? 0);
    return key;
  }

  #indexTexts(): Map<string, FieldValues> {
    const index = new Map<string, FieldValues>();
    for (const entry of this.entries().toReversed())
      index.set(entry[0].toLowerCase(), entry[1]);
    return index;
  }

  #indexValues(): Map<number, string> {
    const index = new Map<number, string>();
    for (const entry of this.entries().toReversed())
      index.set(this.#key(entry[1]), entry[0]);
    return index;
  }
}

/** "a, b, or c", for an error. */
export function either(choices: readonly string[]): string {
  return new Intl.ListFormat("en", { type: "disjunction" }).format(choices);
}

/** Words by value. `a|b` gives a value two words, and a gap reserves it. */
export type Words =
  readonly (string | undefined)[] | Readonly<Record<number, string>>;

/** The spelling of one field. */
export function names(expected: string, field: string, words: Words): Spelling {
  return new Spelling(expected, [field], () =>
    Object.entries(words).flatMap(([value, word]) =>
      (word?.split("|") ?? []).map(
        (text): SpellingEntry => [text, { [field]: Number(value) }],
      ),
    ),
  );
}

/** A word that is written and not encoded. `a|b` gives it two spellings. */
export function literal(word: string, expected?: string): Spelling {
  const texts = word.split("|");
  return new Spelling(expected ?? `\`${texts[0]}\``, [], () =>
    texts.map((text) => [text, {}]),
  );
}

/** Each word of the first spelling, followed by each word of the next, and so on. */
export function joined(first: Spelling, ...rest: Spelling[]): Spelling {
  const fields = [first, ...rest].flatMap((part) => part.fields);
  return new Spelling(first.expected, fields, () =>
    rest.reduce(
      (heads, tail) => product(heads, tail.entries()),
      first.entries(),
    ),
  );
}

function product(
  heads: readonly SpellingEntry[],
  tails: readonly SpellingEntry[],
): SpellingEntry[] {
  const entries: SpellingEntry[] = [];
  for (const [text, values] of heads) {
    // To spread both takes several times as long.
    for (const [more, own] of tails)
      entries.push([text + more, Object.assign({}, values, own)]);
  }
  return entries;
}

/** A suffix of one-bit fields, such as `.aqrl`: a dot, then the letters of those set. */
export function flags(letters: Readonly<Record<string, string>>): Spelling {
  const expected = `a suffix made of ${Object.values(letters).join(", ")}`;
  const parts = Object.entries(letters).map(([field, text]) =>
    names(expected, field, ["", text]),
  );
  const bare = joined(literal(""), ...parts);
  return new Spelling(expected, bare.fields, () =>
    bare.entries().map(([text, values]) => [text && `.${text}`, values]),
  );
}
