import { dialectNames, isDialectName } from "@linx/isa";
import { Refusal } from "../problems.ts";
import type { Assembly } from "../state/assembly.ts";
import type { Call } from "./call.ts";

export function dialect(call: Call, assembly: Assembly): void {
  const name = call.keyword("a dialect");
  if (!isDialectName(name)) {
    throw call.refusal(
      `unknown dialect; the dialects are ${new Intl.ListFormat("en-GB").format(dialectNames)}`,
    );
  }

  if (assembly.hasInstructions) {
    const message = "`.dialect` must come before the first instruction";
    throw new Refusal({ code: "directive", message, span: call.statement });
  }
  assembly.dialect = name;
}
