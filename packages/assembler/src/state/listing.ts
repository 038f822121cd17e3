/** Each line as it was read, beside the bytes that it gave. */
import {
  findLineMarkers,
  getOrInsert,
  isPreprocessorOutput,
  SourceFile,
  type Span,
} from "@linx/diagnostics";

import {
  offsetOf,
  type SectionBuilder,
  type SectionPlace,
} from "../sections/builder.ts";
import type { Source } from "../sources/source.ts";

const bytesPerRow = 8;
const maxRows = 8;

/** A statement, or the end of a text, which has no `from`. */
interface Entry {
  readonly source: Source;
  readonly position: number;
  readonly span?: Span;
  readonly from?: SectionPlace;
  to?: SectionPlace;
}

interface Line {
  readonly file?: string;
  readonly head: string;
  readonly text: string;
  readonly entries: Entry[];
}

export class Listing {
  readonly #entries: Entry[] = [];

  begin({ start, end }: Span, source: Source, section: SectionBuilder): void {
    const position = start - source.base;
    this.#entries.push({
      source,
      position,
      span: { start, end },
      from: section.here(),
    });
  }

  end(): void {
    const entry = this.#entries.at(-1);
    if (entry) entry.to = entry.from?.section.here();
  }

  leave(source: Source): void {
    this.#entries.push({ source, position: source.text.trimEnd().length });
  }

  /** `resolve` gives a statement with registers for its names, which goes below its line. */
  print(resolve: (statement: Span) => string | undefined): string {
    const rows = this.#lines().flatMap(({ head, text, entries }) => {
      const [first = "", ...more] = entries.flatMap(byteRows);
      const row = (left: string, bytes: string, right: string): string =>
        `${left.padStart(6)} ${bytes.padEnd(9 + 2 * bytesPerRow)} ${right}`;
      const resolved = entries.flatMap(({ span, source, position }) => {
        const statement = span && resolve(span);
        if (!statement) return [];
        const before = source.text.slice(
          source.text.lastIndexOf("\n", position) + 1,
          position,
        );
        return before.replace(/[^\t]/g, " ") + statement;
      });
      return [
        row(head, first, text),
        ...resolved.map((statement) => row("=", "", statement)),
        ...more.map((row) => `${"".padStart(6)} ${row}`),
      ];
    });
    return `${rows.map((row) => row.trimEnd()).join("\n")}\n`;
  }

  /** Comments and blank lines have no entry, and come with the statement after them. */
  #lines(): Line[] {
    const lines: Line[] = [];
    const cursors = new Map<Source, Cursor>();
    let file: string | undefined;

    for (const entry of this.#entries) {
      const cursor = getOrInsert(
        cursors,
        entry.source,
        (source) => new Cursor(source),
      );

      for (const line of cursor.advanceTo(entry.position)) {
        if (line.file !== undefined && line.file !== file)
          lines.push({ head: "", text: `# ${line.file}`, entries: [] });
        file = line.file ?? file;
        lines.push(line);
      }
      cursor.last?.entries.push(entry);
    }
    return lines;
  }
}

/** How far a text has been listed. */
class Cursor {
  last: Line | undefined;
  readonly #text: SourceFile;
  #next = 1;
  /** The file and the number of the next line, which line markers change. Expansions have neither. */
  #place: { readonly file: string; line: number } | undefined;

  constructor(source: Source) {
    const file = "file" in source ? source.file : undefined;
    this.#text = file ?? new SourceFile("", source.text);
    this.#place = file && { file: file.name, line: 1 };
  }

  *advanceTo(position: number): Generator<Line> {
    const end = this.#text.lineAt(position);
    while (this.#next <= end) {
      const line = this.#lineOf(this.#text.textOf(this.#next++) ?? "");
      if (!line) continue;
      this.last = line;
      yield line;
    }
  }

  #lineOf(text: string): Line | undefined {
    const place = this.#place;
    if (!place)
      return text.trim() ? { head: ">", text, entries: [] } : undefined;

    const isMarked = isPreprocessorOutput(this.#text.text);
    const [marker] = isMarked ? findLineMarkers(text) : [];
    if (marker) {
      this.#place = { ...marker };
      return undefined;
    }
    return { file: place.file, head: `${place.line++}`, text, entries: [] };
  }
}

/** An offset in the section, and the bytes from there in the order of memory. */
function byteRows({ from, to }: Entry): string[] {
  if (!from || !to) return [];

  const [start, end] = [offsetOf(from), offsetOf(to)];
  const bytes = from.section.contents;
  const shownRows = from.section.hasBytes ? maxRows : 0;

  const rows: string[] = [];
  for (let at = start; at < end; at += bytesPerRow) {
    const offset = at.toString(16).padStart(8, "0");
    if (rows.length === shownRows)
      return [...rows, `${offset} (${end - at} bytes)`];

    const part = bytes.subarray(at, Math.min(end, at + bytesPerRow));
    const digits = Array.from(part, (byte) =>
      byte.toString(16).padStart(2, "0"),
    );
    rows.push(`${offset} ${digits.join("")}`);
  }
  return rows;
}
