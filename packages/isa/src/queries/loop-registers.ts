/** The bounds and counters of a separated block cannot be encoded as a destination. */

import type { Form } from "../encoding/form.ts";
import type { Refusal } from "../encoding/syntax.ts";
import { bodyRegisterNamed } from "../operands/lanes.ts";

/** Why a form cannot write the register of this name, if it is a loop register. */
export function loopRegisterRefusal(
  { role }: Form,
  name: string,
): Refusal | undefined {
  const file = bodyRegisterNamed(name.replace(/\..*/, ""))?.file;
  if (file === "counter") {
    const help = "compute the value into a queue, such as vt or t";
    return { kind: "refusal", rule: "B19", help };
  }
  if (file === "bound" && role.kind !== "descriptor") {
    const help = "set it in the header, as in `B.DIM a0, 0, ->lb0`";
    return { kind: "refusal", rule: "B18", help };
  }
  return undefined;
}
