/** Assembly source, as the language server's analysis sees it. */
import { SourceFile } from "@linx/diagnostics";
import type { DialectName } from "@linx/isa";
import {
  Analysis,
  type Code,
  type Completion,
  coloursOf,
  completionAt,
  definitionsAt,
  type Encoder,
  type Hover,
  hintsIn,
  hoverAt,
} from "@linx/language-server/analysis";
import type { CodePlace } from "@linx/toolchain";
import type { Annotations, TextRange } from "../protocol/source-views.ts";
import type { Document } from "./document.ts";
import { linesOf } from "./lines.ts";
import { type Linked, link } from "./linking.ts";
import { problemsOf } from "./problems.ts";
import { sourceName } from "./program.ts";

export class Assembly implements Document {
  readonly text: string;
  readonly #analysis: Analysis;
  #linked: Linked | undefined;

  /** `earlier` is another version of the text, and only saves time. */
  constructor(text: string, earlier?: Assembly) {
    const file = new SourceFile(sourceName, text);
    this.text = text;
    this.#analysis = new Analysis(
      file,
      {},
      earlier ? earlier.#analysis : undefined,
    );
  }

  get dialect(): DialectName {
    return this.#analysis.isa.dialect.name;
  }

  get code(): Code | undefined {
    return this.#analysis.code;
  }

  get encode(): Encoder | undefined {
    return this.#link.encode;
  }

  get #link(): Linked {
    this.#linked ??= link(this.#analysis);
    return this.#linked;
  }

  annotations(): Annotations {
    const analysis = this.#analysis;
    return {
      problems: problemsOf([
        ...analysis.diagnostics,
        ...this.#link.diagnostics,
      ]),
      colours: coloursOf(analysis),
      hints: hintsIn(analysis, { start: 0, end: this.text.length }),
    };
  }

  hoverAt(offset: number): Hover | undefined {
    return hoverAt(this.#analysis, offset, this.encode);
  }

  completionAt(offset: number): Completion {
    return completionAt(this.#analysis, offset);
  }

  definitionAt(offset: number): TextRange | undefined {
    const [first] = definitionsAt(this.#analysis, offset);
    if (!first) return undefined;
    return { line: first.line, column: first.column, length: first.length };
  }

  /** They are read from the text, as the image has forgotten the local ones. */
  labels(): Map<number, string> {
    const { file, words } = this.#analysis;
    const labels = new Map<number, string>();
    for (const [at, { role, isDefinition, text }] of words.main.entries()) {
      const afterColon = words.main[at + 2];
      if (role === "label" && isDefinition && afterColon)
        labels.set(file.lineAt(afterColon.start), text);
    }
    return labels;
  }

  linesOf({ address }: CodePlace): number[] {
    const location = this.#link.locate?.(Number(address));
    return location ? linesOf(location) : [];
  }
}
