/** The commands that build and check. */

import { assembleFile, checkFiles, linkFiles } from "../build/build.ts";
import { buildIdStyle } from "../build/build-id.ts";
import {
  example,
  type FlagRow,
  type Invocation,
  withFlags,
} from "./definition.ts";
import { buildFlags, libraryFlags, linkFlags } from "./shared-flags.ts";

// biome-ignore format: a table
const asFlags: readonly FlagRow[] = [
  ...buildFlags,
  ["--listing <file>",    "write a listing of each line and its bytes (also -al=FILE)"],
  ["--MD <file>",         "write the files that were read, as a rule for Make (also -MD)"],
  ["--no-check",          "do not check blocks"],
  ["-W, --no-warn",       "print no warnings"],
  ["-o, --output <file>", "the object to write", { default: "a.out" }],
];

export function defineAs({ linx, finish }: Invocation): void {
  withFlags(linx.command("as"), asFlags)
    .description("assemble a source file into an object, and check its blocks")
    .argument("<file>", "assembly source, or - for standard input")
    .addHelpText("after", example("linx as kernel.s -o kernel.o"))
    .action((path, flags) => finish(assembleFile(path, flags)));
}

// biome-ignore format: a table
const ldFlags: readonly FlagRow[] = [
  ...linkFlags,
  ["--Map <file>",        "write a map of the program (also -Map, or -M to print it)"],
  ["-s, --strip-all",     "leave out symbols and debugging information"],
  ["-S, --strip-debug",   "leave out debugging information"],
  ["-r, --relocatable",   "write an object that can be linked again"],
  ["--build-id <style>",  "add a note that identifies the program: =sha1 (the default), =md5, =0xBYTES or =none", { parse: buildIdStyle }],
  ["--dependency-file <file>", "write the files that were read, as a rule for Make"],
  ["--oformat <format>",  "the format of the output", { choices: ["elf", "binary", "verilog"], default: "elf" }],
  ["-o, --output <file>", "the executable to write", { default: "a.out" }],
];

export function defineLd({ linx, finish }: Invocation): void {
  withFlags(linx.command("ld"), ldFlags)
    .description("link objects into an executable, and check the whole program")
    .argument("<file...>", "objects, archives or source files")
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
  withFlags(linx.command("check"), libraryFlags)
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
