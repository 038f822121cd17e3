/** `linx explain`. */

import { explain, explanationText, whyUnexplained } from "@linx/explain";
import type { Flags } from "../build/flags.ts";
import { statuses } from "../host/statuses.ts";
import { Reporter, write } from "../host/terminal.ts";
import { example, type Invocation, withFlags } from "./definition.ts";
import { dialectFlag } from "./shared-flags.ts";

export function defineExplain({ linx, finish }: Invocation): void {
  withFlags(linx.command("explain"), [
    dialectFlag("dialect of the instruction"),
  ])
    .description(
      "explain a rule, an instruction, a tile operation or a diagnostic code",
    )
    .argument("<name>", "what to explain, in any letter case")
    .addHelpText(
      "after",
      example(
        "linx explain A6.8",
        "linx explain v.fmadd",
        "linx explain TMATMUL.ACC",
      ),
    )
    .action((name, flags) => finish(explainName(name, flags)));
}

function explainName(name: string, { dialect }: Flags): number {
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
