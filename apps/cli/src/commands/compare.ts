/** `linx compare`. */
import { compareFiles } from "../run/comparison.ts";
import { example, type Invocation } from "./definition.ts";

export function defineCompare({ linx, finish }: Invocation): void {
  linx
    .command("compare")
    .description("compare the estimated cycles of two runs")
    .argument(
      "<first>",
      "what `linx run --cycles --format json` wrote to standard error",
    )
    .argument("<second>", "the same file from another run")
    .addHelpText("after", example("linx compare before.json after.json"))
    .action((first, second) => finish(compareFiles(first, second)));
}
