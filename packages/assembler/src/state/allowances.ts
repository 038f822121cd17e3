/**
 * `.allow` waits for the next instruction, and marks it. Whether a block or a
 * body starts there is for the validator to say.
 */
import type { Span } from "@linx/diagnostics";
import type { ProblemList } from "../problems.ts";
import type { Place, SectionBuilder } from "../sections/section-builder.ts";

interface Waiting {
  readonly rules: readonly string[];
  readonly section: SectionBuilder;
  readonly span: Span;
}

export class AllowanceList {
  readonly placed: { readonly rule: string; readonly place: Place }[] = [];
  readonly #problems: ProblemList;
  readonly #waiting: Waiting[] = [];

  constructor(problems: ProblemList) {
    this.#problems = problems;
  }

  add(waiting: Waiting): void {
    this.#waiting.push(waiting);
  }

  /** An instruction comes next, at the end of this section. */
  attach(next: SectionBuilder): void {
    if (this.#waiting.length === 0) return;

    for (const { rules, section, span } of this.#waiting.splice(0)) {
      if (section !== next || !section.header.flags.execute) this.#refuse(span);
      else
        this.placed.push(
          ...rules.map((rule) => ({ rule, place: next.here() })),
        );
    }
  }

  /** Data comes next, or the end of the source. */
  abandon(): void {
    if (this.#waiting.length === 0) return;
    for (const { span } of this.#waiting.splice(0)) this.#refuse(span);
  }

  #refuse(span: Span): void {
    this.#problems.add({
      code: "directive",
      message: "no block or body follows this `.allow`",
      span,
      help: "put it straight before a header, or before the first instruction of a body",
    });
  }
}
