/** `linx lsp`. The server is a bundle of its own, which no other command reads. */

import { objectionToAllowing } from "@linx/explain";
import type { Settings } from "@linx/language-server";
import { type Command, Option } from "commander";
import { version } from "../../package.json";
import { definition, list, ruleList } from "../build/flag-values.ts";

interface Flags extends Pick<Settings, "dialect" | "allow" | "strict"> {
  readonly includeFolder?: readonly string[];
  readonly defsym?: Readonly<Record<string, bigint>>;
}

export function withLanguageServer(command: Command): Command {
  return command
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
    .action(({ includeFolder = [], defsym = {}, ...rest }: Flags) => {
      const [objection] = (rest.allow ?? []).flatMap(
        (rule) => objectionToAllowing(rule) ?? [],
      );
      if (objection) command.error(`error: ${objection.message}`);

      const symbols = new Map(Object.entries(defsym));
      const settings = { ...rest, symbols, includeFolders: includeFolder };
      return import("@linx/language-server").then(({ serve }) =>
        serve(settings, version),
      );
    });
}
