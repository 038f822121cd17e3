/** What a source has to say to whoever assembles it. */

import type { Problem } from "../problems.ts";
import type { Assembly } from "../state/assembly.ts";
import type { Call } from "./call.ts";

function textOf(call: Call): string {
  return new TextDecoder().decode(call.string().bytes);
}

function problemOf(call: Call): Problem {
  const { statement } = call;
  const message =
    call.optional(() => textOf(call)) ??
    `\`${statement.name.name}\` was reached`;
  return { code: "user", message, span: statement };
}

export function error(call: Call, { problems }: Assembly): void {
  problems.add(problemOf(call));
}

export function warning(call: Call, { problems }: Assembly): void {
  problems.warn(problemOf(call));
}

export function print(call: Call, { options }: Assembly): void {
  const text = textOf(call);
  options.onPrint?.(text);
}
