/** An `.allow` marks the next instruction. The validator checks that a block or a body starts there. */
import type { Span } from "@linx/diagnostics";
import type { ProblemList } from "../problems.ts";
import type { SectionBuilder, SectionPlace } from "../sections/builder.ts";

interface Waiting {
  readonly rules: readonly string[];
  readonly section: SectionBuilder;
  readonly span: Span;
}

export class AllowanceList {
  readonly placed: { readonly rule: string; readonly place: SectionPlace }[] =
    [];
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
      const isAttached = section === next && section.header.flags.execute;
      if (!isAttached) this.#refuse(span);
      else
        for (const rule of rules)
          this.placed.push({ rule, place: next.here() });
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
