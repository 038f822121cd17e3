/**
 * Which macros always call which. Forty macros that each call the one before twice would
 * take seconds to reach the limit on expansions, and this tells at the first call that they must.
 */
import { maxDepth } from "./input-stack.ts";

/** After any of these, a later word of a body may not be read as a call. */
const unsure = /\.(?:if|rep|irp|macro|exitm|include)|\/[/*]|["'#]/i;
/** These act outside the macro that holds them. */
const farReaching = /\.(?:end|purgem|include)\b/i;
/** The first word of a statement, unless it is being defined or is not yet whole. */
const firstWords = /(?<=[\r\n;])[ \t]*([\w.$]+)(?=[\r\n;]|[ \t]+[^ \t:=])/g;

/** Names are in lower case. */
export class CallGraph {
  readonly #callees = new Map<string, readonly string[]>();
  readonly #expansions = new Map<string, number>();
  #isReliable = true;

  add(name: string, body: string): void {
    const [certain = ""] = body.toLowerCase().split(unsure, 1);
    const words = Array.from(
      certain.matchAll(firstWords),
      ([, word = ""]) => word,
    );
    this.#callees.set(name, words);
    this.#expansions.clear();
    if (farReaching.test(body)) this.#isReliable = false;
  }

  remove(name: string): void {
    this.#callees.delete(name);
    this.#expansions.clear();
  }

  /** A lower bound on the expansions that a call makes, its own included. */
  expansionsOf(name: string, depth = 0): number {
    const callees = this.#callees.get(name);
    if (!callees || !this.#isReliable || depth > maxDepth) return 0;

    let count = this.#expansions.get(name);
    if (count === undefined) {
      // Endless recursion is left to the limit on depth.
      this.#expansions.set(name, 0);
      count = 1;
      for (const callee of callees)
        count += this.expansionsOf(callee, depth + 1);
      this.#expansions.set(name, count);
    }
    return count;
  }
}
