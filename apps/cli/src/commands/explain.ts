/** What `linx explain` does. */
import { explain, explanationText, whyUnexplained } from "@linx/explain";
import type { Flags } from "../build/flags.ts";
import { statuses } from "../host/statuses.ts";
import { Reporter, write } from "../host/terminal.ts";

export function explainName(name: string, { dialect }: Flags): number {
  const explanations = explain(name, dialect);
  if (explanations.length > 0) {
    write("stdout", explanations.map(explanationText).join("\n"));
    return statuses.success;
  }

  new Reporter().report({
    severity: "error",
    code: "option",
    labels: [],
    ...whyUnexplained(name, dialect),
  });
  return statuses.badUsage;
}
