/** The named values and aliases of the source, such as `%x`, whose registers depend on where the program stands. */
import { allOf, allTypes } from "@linx/isa";
import { refuse } from "../refusal.ts";
import type { Expression } from "./expressions.ts";
import { registerNamed } from "./registers.ts";
import type { Scope } from "./scope.ts";
import type { ExpressionValue } from "./values.ts";

/** Undefined if no part of the program has the name. */
export function sourceNamed(
  scope: Scope,
  name: string,
): Expression | undefined {
  const ranges = scope.code.names.filter((range) => range.name === name);
  if (ranges.length === 0) return undefined;

  return (lane) => {
    const { address } = scope.state;
    const { register, type } =
      ranges.find(({ start, end }) => start <= address && address < end) ??
      refuse(
        `\`${name}\` has no value here: ${name.startsWith("%") ? "a named value lasts from its assignment to its last read" : "an alias lasts from its `.req` to its `.unreq`"}`,
      );
    return asFloat(registerNamed(scope, `$${register}`)(lane), type);
  };
}

/** A vector whose lanes are wider than the format holds packed numbers, and stays as bits. */
function asFloat(value: ExpressionValue, name: string): ExpressionValue {
  const type = allTypes.find((each) => each.name === name);
  if (!type) return value;

  const fits =
    value.kind === "scalar" ||
    (value.kind === "lanes" && value.type.bits === type.bits);
  return fits ? { ...value, type } : value;
}

export function refuseName({ code, state }: Scope, name: string): never {
  const stem = name.replace(/\.[a-z]{2}$/i, "");
  if (code.names.some((range) => range.name === stem))
    refuse(`here a type follows a colon, as in \`${stem}:f32\``);

  const live = code.names
    .filter(({ start, end }) => start <= state.address && state.address < end)
    .map((range) => `\`${range.name}\``);
  const more =
    live.length > 0
      ? `; live here: ${allOf(live)}`
      : ", or was assembled without `-g`";
  return refuse(`the program reads no \`${name}\`${more}`);
}
