import { objectionToAllowing } from "@linx/explain";
import { Refusal } from "../problems.ts";
import type { Assembly } from "../state/assembly.ts";
import type { Call } from "./call.ts";

export function allow(call: Call, { allowances, section }: Assembly): void {
  const rules: string[] = [];
  do {
    const rule = call.take("a rule, such as A9.8", "word").text;
    const objection = objectionToAllowing(rule);
    if (objection)
      throw new Refusal({ ...objection, code: "directive", span: call.last });
    rules.push(rule);
  } while (call.hasMore);

  allowances.add({ rules, section, span: call.statement });
}
