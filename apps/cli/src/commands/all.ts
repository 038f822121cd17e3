/** Every command, in the order of `linx --help`. */

import { statusOf } from "../host/statuses.ts";
import { withArchiver } from "./ar.ts";
import { defineAs, defineCheck, defineLd } from "./building.ts";
import { withDebugFlags } from "./debug.ts";
import { type Definition, example, type Invocation } from "./definition.ts";
import { explainName } from "./explain.ts";
import { withLanguageServer } from "./lsp.ts";
import { dumpFiles, withObjdumpFlags } from "./objdump.ts";
import { withPlayground } from "./playground.ts";
import { defineRun } from "./run.ts";
import { dialectFlag, withProgramFlags } from "./shared-flags.ts";

export const allCommands: readonly Definition[] = [
  defineAs,
  defineLd,
  ({ linx }) => withArchiver(linx.command("ar")),
  defineCheck,
  defineRun,
  defineDebug,
  defineObjdump,
  defineExplain,
  defineLsp,
  definePlayground,
];

function defineDebug({ linx, guestArguments, finish }: Invocation): void {
  withDebugFlags(withProgramFlags(linx.command("debug")))
    .description("run a program under a debugger, with gdb's commands")
    .addHelpText(
      "after",
      example(
        "linx debug kernel.s --lanes 8",
        "linx debug kernel.s --batch -ex 'watch y' -ex run -ex backtrace",
      ),
    )
    .action(async (paths, flags) => {
      const { debugFiles } = await import("../debug/main.ts");
      finish(await debugFiles(paths, guestArguments, flags));
    });
}

function defineObjdump({ linx, finish }: Invocation): void {
  withObjdumpFlags(linx.command("objdump"))
    .description("disassemble objects and executables, block by block")
    .argument("<file...>", "objects, executables or archives")
    .addHelpText(
      "after",
      example("linx objdump -S kernel.o", "linx objdump --assembly kernel.o"),
    )
    .action((paths, flags) => finish(statusOf(dumpFiles(paths, flags))));
}

function defineExplain({ linx, finish }: Invocation): void {
  linx
    .command("explain")
    .description(
      "explain a rule, an instruction, a tile operation or a diagnostic code",
    )
    .argument("<name>", "in any letter case")
    .addOption(dialectFlag("dialect of the instruction"))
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

function defineLsp({ linx }: Invocation): void {
  withLanguageServer(linx.command("lsp"))
    .description("serve an editor, by the Language Server Protocol")
    .addOption(dialectFlag())
    .addHelpText("after", example("linx lsp -I include --dialect llvm"));
}

function definePlayground({ linx }: Invocation): void {
  withPlayground(linx.command("playground")).addHelpText(
    "after",
    example("linx playground", "linx playground --port 9000"),
  );
}
