/** The commands that build and check. */
import { Option } from "commander";
import { assembleFile, checkFiles, linkFiles } from "../build/build.ts";
import { example, type Invocation } from "./definition.ts";
import {
  withBuildFlags,
  withLibraryFlags,
  withLinkFlags,
} from "./shared-flags.ts";

export function defineAs({ linx, finish }: Invocation): void {
  withBuildFlags(linx.command("as"))
    .option(
      "--listing <file>",
      "write each line beside its bytes (also -al=FILE)",
    )
    .option(
      "--MD <file>",
      "write the files that were read, as a rule for Make (also -MD)",
    )
    .description("assemble a source file into an object, and check its blocks")
    .argument("<file>", "assembly source, or - for standard input")
    .option("--no-check", "do not check blocks")
    .option("-W, --no-warn", "print no warnings")
    .option("-o, --output <file>", "the object to write", "a.out")
    .addHelpText("after", example("linx as kernel.s -o kernel.o"))
    .action((path, flags) => finish(assembleFile(path, flags)));
}

export function defineLd({ linx, finish }: Invocation): void {
  withLinkFlags(linx.command("ld"))
    .option(
      "--Map <file>",
      "write a map of the program (also -Map, or -M to print it)",
    )
    .option("-s, --strip-all", "leave out names and debugging information")
    .addOption(
      new Option("--oformat <format>", "what to write")
        .choices(["elf", "binary", "verilog"])
        .default("elf"),
    )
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
}

export function defineCheck({ linx, finish }: Invocation): void {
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
}
