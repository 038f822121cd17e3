/** The named values and aliases of the source, such as `%x`, whose registers depend on where the program stands. */
import { refuse } from "../refusal.ts";
import type { Expression } from "./expressions.ts";
import { registerNamed } from "./registers.ts";
import type { Scope } from "./scope.ts";

/** Undefined if no part of the program has the name. */
export function sourceNamed(
  scope: Scope,
  name: string,
): Expression | undefined {
  const ranges = scope.code.names.filter((range) => range.name === name);
  if (ranges.length === 0) return undefined;

  return (lane) => {
    const { address } = scope.state;
    const { register } =
      ranges.find(({ start, end }) => start <= address && address < end) ??
      refuse(
        `\`${name}\` has no value here: ${name.startsWith("%") ? "a named value lasts from its assignment to its last read" : "an alias lasts from its `.req` to its `.unreq`"}`,
      );
    return registerNamed(scope, `$${register}`)(lane);
  };
}
