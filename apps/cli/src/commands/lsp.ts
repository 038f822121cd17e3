/** `linx lsp`. The server is a bundle of its own, which no other command reads. */

import { objectionToAllowing } from "@linx/explain";
import type { Settings } from "@linx/language-server";
import { Option } from "commander";
import { version } from "../../package.json";
import { example, type Invocation } from "./definition.ts";
import { definition, list, ruleList } from "./flag-values.ts";
import { dialectFlag } from "./shared-flags.ts";

interface Flags extends Pick<Settings, "dialect" | "allow" | "strict"> {
  readonly includeFolder?: readonly string[];
  readonly defsym?: Readonly<Record<string, bigint>>;
}

export function defineLsp({ linx }: Invocation): void {
  linx
    .command("lsp")
    .description("serve an editor, by the Language Server Protocol")
    .option(
      "-I, --include-folder <folder>",
      "search here for .include and .incbin",
      list,
    )
    .option(
      "--defsym <name=value>",
      "define an absolute symbol in each source file",
      definition,
    )
    .option("--allow <rule>", "ignore a rule, such as A14", ruleList)
    .option("--strict", "treat warnings as errors")
    .addOption(new Option("--stdio", "which many editors add").hideHelp())
    .addOption(dialectFlag())
    .addHelpText("after", example("linx lsp -I include --dialect llvm"))
    .action(({ includeFolder = [], defsym = {}, ...rest }: Flags) => {
      const [objection] = (rest.allow ?? []).flatMap(
        (rule) => objectionToAllowing(rule) ?? [],
      );
      if (objection) linx.error(`error: ${objection.message}`);

      const symbols = new Map(Object.entries(defsym));
      const settings = { ...rest, symbols, includeFolders: includeFolder };
      return import("@linx/language-server").then(({ serve }) =>
        serve(settings, version),
      );
    });
}
