/** Each line as it was read, beside the bytes that it gave. */
import { SourceFile, type Span } from "@linx/diagnostics";
import type { Assembly } from "./assembly.ts";
import type { Output } from "./output.ts";
import { offsetOf, type Place } from "./section-builder.ts";
import type { Source } from "./sources/source.ts";

const bytesPerRow = 8;
const maxRows = 8;

/** A statement, or with no places the end of a text. */
interface Entry {
  readonly source: Source;
  readonly position: number;
  readonly from?: Place;
  to?: Place;
}

interface Line {
  readonly head: string;
  readonly text: string;
  readonly entries: Entry[];
}

/** How far a text has been listed. */
interface Cursor {
  readonly file: SourceFile;
  next: number;
  last?: Line;
}

export class Listing {
  readonly #entries: Entry[] = [];

  begin({ start }: Span, { frame, section }: Assembly): void {
    const { source } = frame;
    const position = start - source.base;
    this.#entries.push({ source, position, from: section.here() });
  }

  end(): void {
    const entry = this.#entries.at(-1);
    if (entry) entry.to = entry.from?.section.here();
  }

  leave(source: Source): void {
    this.#entries.push({ source, position: source.text.trimEnd().length });
  }

  print(output: Output): string {
    const rows = this.#lines().flatMap(({ head, text, entries }) => {
      const [first = "", ...more] = entries.flatMap((entry) =>
        byteRows(entry, output),
      );
      return [
        `${head.padStart(6)} ${first.padEnd(9 + 2 * bytesPerRow)} ${text}`,
        ...more.map((row) => `${"".padStart(6)} ${row}`),
      ];
    });
    return `${rows.map((row) => row.trimEnd()).join("\n")}\n`;
  }

  /** Comments and blank lines have no entry, and come with the statement after them. */
  #lines(): Line[] {
    const lines: Line[] = [];
    const cursors = new Map<Source, Cursor>();

    for (const entry of this.#entries) {
      const { source, position } = entry;
      const cursor = cursors.get(source) ?? {
        file: new SourceFile("", source.text),
        next: 1,
      };
      cursors.set(source, cursor);

      const end = cursor.file.lineAt(position);
      for (; cursor.next <= end; cursor.next++) {
        const text = cursor.file.textOf(cursor.next) ?? "";
        const isExpanded = "inBody" in source;
        if (isExpanded && text.trim() === "") continue;

        const head = isExpanded ? ">" : `${cursor.next}`;
        cursor.last = { head, text, entries: [] };
        lines.push(cursor.last);
      }
      cursor.last?.entries.push(entry);
    }
    return lines;
  }
}

/** An offset in the section, and the bytes from there in the order of memory. */
function byteRows({ from, to }: Entry, output: Output): string[] {
  if (!from || !to) return [];

  const [start, end] = [offsetOf(from), offsetOf(to)];
  const bytes = output.bytesOf(from.section);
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
