/** `.error`, `.warning` and `.print`. */

import type { Problem } from "../problems.ts";
import type { Assembly } from "../state/assembly.ts";
import type { Call } from "./call.ts";

function problemOf(call: Call): Problem {
  const { statement } = call;
  const message =
    call.optional(() => call.decodedString()) ??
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
  const text = call.decodedString();
  options.onPrint?.(text);
}
