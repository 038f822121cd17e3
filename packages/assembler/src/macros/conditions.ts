/** The conditionals that are open in one text. Each text must close its own. */
import type { Name } from "@linx/parser";
import { type Problem, Refusal } from "../problems.ts";

interface Conditional {
  readonly opener: Name;
  /** `seeking` until a branch is taken, and `done` once it is over. */
  state: "seeking" | "taking" | "done";
  otherwise?: Name;
}

export class Conditions {
  readonly #open: Conditional[] = [];

  get isSkipping(): boolean {
    return this.#open.length > 0 && this.#open.at(-1)?.state !== "taking";
  }

  /** Skips all branches until `decide` is called, so a condition with an error takes none. */
  open(opener: Name): void {
    this.#open.push({ opener, state: "done" });
  }

  decide(holds: boolean): void {
    const conditional = this.#open.at(-1);
    if (conditional) conditional.state = holds ? "taking" : "seeking";
  }

  /** Ends a branch, and tells whether the next may be taken. */
  nextBranch(directive: Name, isLast: boolean): boolean {
    const conditional = this.#innermost(directive);
    const { state, otherwise: earlier } = conditional;
    conditional.state = "done";

    if (earlier) {
      const message = `\`${directive.name}\` cannot follow \`.else\``;
      throw new Refusal({
        code: "directive",
        message,
        span: directive,
        earlier,
      });
    }
    if (isLast) conditional.otherwise = directive;
    return state === "seeking";
  }

  close(directive: Name): void {
    this.#innermost(directive);
    this.#open.pop();
  }

  /** At the end of the text. */
  unclosed(): Problem | undefined {
    const span = this.#open.at(-1)?.opener;
    const message = `this \`${span?.name}\` has no \`.endif\``;
    return span && { code: "directive", message, span };
  }

  #innermost(directive: Name): Conditional {
    const conditional = this.#open.at(-1);
    if (conditional) return conditional;

    const message = `this \`${directive.name}\` has no \`.if\``;
    throw new Refusal({ code: "directive", message, span: directive });
  }
}
