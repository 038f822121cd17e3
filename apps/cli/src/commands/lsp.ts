/** `linx lsp`. The server is a bundle of its own, which no other command reads. */

import { objectionToAllowing } from "@linx/explain";
import { Option } from "commander";
import { version } from "../../package.json";
import type { Flags } from "../build/flags.ts";
import {
  example,
  type FlagRow,
  type Invocation,
  withFlags,
} from "./definition.ts";
import { definition, list } from "./flag-values.ts";
import { dialectFlag, ruleFlags } from "./shared-flags.ts";

type LspFlags = Pick<
  Flags,
  "dialect" | "allow" | "strict" | "includeFolder"
> & { readonly defsym?: Record<string, bigint> };

// biome-ignore format: a table
const lspFlags: readonly FlagRow[] = [
  ["-I, --include-folder <folder>", "search here for .include and .incbin", { parse: list }],
  ["--defsym <name=value>",         "define an absolute symbol in each source file", { parse: definition }],
  ...ruleFlags,
  dialectFlag(),
];

export function defineLsp({ linx }: Invocation): void {
  withFlags(linx.command("lsp"), lspFlags)
    .description("start a language server (LSP) for an editor")
    .addOption(new Option("--stdio", "which many editors add").hideHelp())
    .addOption(
      new Option("--clientProcessId <id>", "exit when it does").hideHelp(),
    )
    .addHelpText("after", example("linx lsp -I include --dialect llvm"))
    .action(({ includeFolder = [], defsym = {}, ...rest }: LspFlags) => {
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
