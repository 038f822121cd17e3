/** The commands that build and check. */
import { assembleFile, checkFiles, linkFiles } from "../build/build.ts";
import { withLibraryFlags } from "../build/link-inputs.ts";
import { withOutputFlags } from "../build/link-outputs.ts";
import { withSideFlags } from "../build/side-outputs.ts";
import { example, type Invocation } from "./definition.ts";
import { withBuildFlags, withLinkFlags } from "./shared-flags.ts";

export function defineAs({ linx, finish }: Invocation): void {
  withSideFlags(withBuildFlags(linx.command("as")))
    .description("assemble a source file into an object, and check its blocks")
    .argument("<file>", "assembly source, or - for standard input")
    .option("--no-check", "do not check blocks")
    .option("-W, --no-warn", "print no warnings")
    .option("-o, --output <file>", "the object to write", "a.out")
    .addHelpText("after", example("linx as kernel.s -o kernel.o"))
    .action((path, flags) => finish(assembleFile(path, flags)));
}

export function defineLd({ linx, finish }: Invocation): void {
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
