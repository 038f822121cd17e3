/** From a word of the source, such as `x`, `a0` or `vt#1.reuse.fs`, to an expression. */
import { evaluate, Refusal, refuse, type Scope } from "@linx/debugger";
import { floatTypes } from "@linx/isa";
import { expressionOf } from "./scopes.ts";

/** `isHere` if the word is on the line where the program stands. */
export function hovered(scope: Scope, word: string, isHere: boolean): string {
  if (word.includes("#") && !isHere)
    refuse(`on another line, \`${word}\` is another value`);

  const [, name = word, suffix] =
    /^(.*?)(?:\.reuse)?(?:\.(\w\w?))?$/.exec(word) ?? [];
  const [, float] = floatTypes.find(([each]) => each === suffix) ?? [];
  const register = expressionOf(name) + (float ? `:${float}` : "");
  try {
    evaluate(scope, register);
    return register;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return word;
  }
}
