/** The commands and their flags. */
import { Command, Option } from "commander";
import { version } from "../package.json";
import {
  assembleFile,
  checkFiles,
  explainName,
  linkFiles,
  runFiles,
  statusOf,
} from "./actions.ts";
import { withArchiver } from "./ar.ts";
import { withDebugFlags } from "./debug-flags.ts";
import { withEnvironmentFlags } from "./environment.ts";
import { withLayoutFlags, withLibraryFlags } from "./link-inputs.ts";
import { withOutputFlags } from "./link-outputs.ts";
import { withLanguageServer } from "./lsp.ts";
import { dumpFiles, withObjdumpFlags } from "./objdump.ts";
import { formats } from "./reports.ts";
import { withSideFlags } from "./side-outputs.ts";
import { withSourceFlags } from "./sources.ts";
import { write } from "./terminal.ts";
import {
  assignment,
  binding,
  count,
  definition,
  ruleList,
  tolerance,
} from "./values.ts";
import { withWatchFlags } from "./watching.ts";

function dialectFlag(description: string): Option {
  return new Option("--dialect <name>", description).choices([
    "manual",
    "llvm",
  ]);
}

function withBuildFlags(command: Command): Command {
  return withSourceFlags(command)
    .addOption(dialectFlag("dialect of source files that name none"))
    .option(
      "--defsym <name=value>",
      "define an absolute symbol in each source file, and in the link",
      definition,
    )
    .option("-g, --debug-info", "give source a DWARF line table")
    .option("--allow <rule>", "ignore a rule, such as A14", ruleList)
    .option("--strict", "treat warnings as errors")
    .addOption(
      new Option("--format <format>", "how to print diagnostics")
        .choices(formats)
        .default("text"),
    );
}

function withLinkFlags(command: Command): Command {
  return withLayoutFlags(withLibraryFlags(withBuildFlags(command)))
    .option("--no-check", "do not check blocks beforehand")
    .option("-e, --entry <symbol>", "start at this symbol instead of _start")
    .option("--nostdlib", "leave out the runtime library (also -nostdlib)");
}

/** What `run` and `debug` both need to start a program. */
function withProgramFlags(command: Command): Command {
  return withEnvironmentFlags(withLinkFlags(command))
    .usage("[options] <file...> [-- <argument...>]")
    .argument(
      "<file...>",
      "source files, objects and archives, or one executable",
    )
    .addOption(
      new Option("--engine <name>", "how to simulate")
        .choices(["fast", "reference"])
        .default("fast"),
    )
    .option(
      "--lanes <count>",
      "lanes in a group: a power of two up to 64",
      count,
      64,
    )
    .option(
      "--schedule <order>",
      "the order of parallel groups: forward, reverse or random:SEED",
      "forward",
    )
    .option(
      "--bare-metal",
      "start in ACR0, as a program that defines __end_init_stack does",
    )
    .option(
      "--max-blocks <count>",
      "stop after this many blocks, which ends a run with status 124",
      count,
    )
    .option(
      "--set <symbol:type=value>",
      "write a value over a symbol first, such as n:i32=100",
      assignment,
    )
    .option(
      "--call <function>",
      "run only this function, with the arguments after --, such as 100, f32=0.5 or x+64",
    )
    .option(
      "--load <symbol[:type]=file>",
      "fill a symbol from a .npy or raw file first",
      binding,
    );
}

const example = (...lines: string[]): string =>
  `\nExample:\n  ${lines.join("\n  ")}`;

/** `guestArguments` are those after `--`. An action's status goes to `finish`. */
export function commandLine(
  guestArguments: readonly string[],
  finish: (status: number) => void,
): Command {
  const linx = new Command("linx")
    .description(
      "Assembler, block validator, linker and simulator for the Linx block ISA, v0.56",
    )
    .version(version)
    .exitOverride()
    .configureOutput({
      writeOut: (text) => write("stdout", text),
      writeErr: (text) => write("stderr", text),
    });

  withSideFlags(withBuildFlags(linx.command("as")))
    .description("assemble a source file into an object, and check its blocks")
    .argument("<file>", "assembly source, or - for standard input")
    .option("--no-check", "do not check blocks")
    .option("-W, --no-warn", "print no warnings")
    .option("-o, --output <file>", "the object to write", "a.out")
    .addHelpText("after", example("linx as kernel.s -o kernel.o"))
    .action((path, flags) => finish(assembleFile(path, flags)));

  withOutputFlags(withLinkFlags(linx.command("ld")))
    .description("link objects into an executable, and check the whole program")
    .argument("<file...>", "objects, archives or source files")
    .option("-o, --output <file>", "the executable to write", "a.out")
    .addHelpText(
      "after",
      example(
        "linx ld main.o body.o -o program",
        "linx ld -T board.ld --gc-sections main.o -L. -lkernels -Map program.map",
      ),
    )
    .action((paths, flags) => finish(linkFiles(paths, flags)));

  withArchiver(linx.command("ar"));

  withLibraryFlags(withBuildFlags(linx.command("check")))
    .description("check files together, without needing an entry point")
    .argument("<file...>", "source files, objects, archives or executables")
    .addHelpText(
      "after",
      example(
        "linx check main.s body.o",
        "linx check --format sarif kernel.s > linx.sarif",
      ),
    )
    .action((paths, flags) => finish(checkFiles(paths, flags)));

  withWatchFlags(withProgramFlags(linx.command("run")))
    .description("build what is not built yet, check it, and run it")
    .option(
      "--sanitize",
      "report races, dependent lanes and reads of what nothing wrote",
    )
    .option(
      "--sanitize-scalar-overlap",
      "sanitize, and report A8.13 too: memory and scalar blocks with no SYS block between",
    )
    .option(
      "--save <symbol[:type[:shape]]=file>",
      "write a symbol as .npy at the end, such as c:f32:64x32=c.npy",
      binding,
    )
    .option(
      "--expect <symbol[:type]=file>",
      "compare a symbol with a file at the end, and fail with status 125",
      binding,
    )
    .option("--rtol <number>", "relative tolerance of --expect", tolerance, 0)
    .option("--atol <number>", "absolute tolerance of --expect", tolerance, 0)
    .addHelpText(
      "after",
      example(
        "linx run main.s body.s --lanes 8 -- first-argument",
        "linx run scale.s --load x=x.npy --expect x=want.npy --call scale -- x 150 f32=2.5",
      ),
    )
    .action((paths, flags) => finish(runFiles(paths, guestArguments, flags)));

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
      const { debugFiles } = await import("./debug/main.ts");
      finish(await debugFiles(paths, guestArguments, flags));
    });

  withObjdumpFlags(linx.command("objdump"))
    .description("disassemble objects and executables, block by block")
    .argument("<file...>", "objects, executables or archives")
    .addHelpText(
      "after",
      example("linx objdump -S kernel.o", "linx objdump --assembly kernel.o"),
    )
    .action((paths, flags) => finish(statusOf(dumpFiles(paths, flags))));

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

  withLanguageServer(linx.command("lsp")).addOption(
    dialectFlag("dialect of source files that name none"),
  );

  return linx;
}
