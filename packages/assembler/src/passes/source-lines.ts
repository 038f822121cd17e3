/** The rows of a line table for the source itself. */
import { getOrInsert, type Span } from "@linx/diagnostics";
import type { LineRow } from "@linx/elf";
import type { SectionBuilder } from "../sections/builder.ts";
import type { SourceTable } from "../sources/source-table.ts";

interface Line {
  readonly file: number;
  readonly line: number;
  /** The macro call, repetition or include that led to it. */
  readonly caller: Line | undefined;
  /** How many callers it has. */
  readonly depth: number;
}

export class SourceLines {
  readonly #sources: SourceTable;
  readonly #numbers: Map<string, number>;
  readonly #callers = new Map<Span, Line>();

  constructor(sources: SourceTable) {
    this.#sources = sources;
    this.#numbers = new Map([[sources.main.file.name, 1]]);
  }

  /** By file number, of the rows so far. */
  paths(): string[] {
    return [this.#sources.main.file.name, ...this.#numbers.keys()];
  }

  rowsOf(section: SectionBuilder): LineRow[] {
    const rows: LineRow[] = [];
    // By depth, the last call that has a row.
    const open: Line[] = [];
    let last: Line | undefined;

    for (const { offset, span } of section.sourceMap()) {
      const own = this.#lineOf(span);
      const { file, line, caller } = own;
      if (last?.line === line && last.file === file && last.caller === caller)
        continue;
      last = own;

      const begun: Line[] = [];
      for (let at = caller; at && open[at.depth] !== at; at = at.caller)
        begun.push(at);
      const isStatement = begun.length > 0;
      for (const call of isStatement || !caller ? begun.reverse() : [caller]) {
        open.splice(call.depth, Infinity, call);
        rows.push({
          offset,
          file: call.file,
          line: call.line,
          column: 0,
          isStatement,
          callDepth: call.depth,
        });
      }
      rows.push({ offset, file, line, column: 0, isStatement: true });
    }
    return rows;
  }

  #lineOf(span: Span): Line {
    const { file: name, line } = this.#sources.locateAlone(span).location;
    const file = getOrInsert(this.#numbers, name, () => this.#numbers.size + 1);
    const { origin } = this.#sources.sourceAt(span.start);
    const caller =
      origin &&
      getOrInsert(this.#callers, origin.span, (call) => this.#lineOf(call));
    return { file, line, caller, depth: caller ? caller.depth + 1 : 0 };
  }
}
