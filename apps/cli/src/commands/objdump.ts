/** `linx objdump`: its flags, which are those of GNU objdump, and what it does. */

import { statSync } from "node:fs";
import {
  type Diagnostic,
  type DisassembleOptions,
  disassemble,
  type InputFile,
} from "@linx/toolchain";
import { Option } from "commander";
import { FileError, readInput } from "../host/files.ts";
import { statusOf } from "../host/statuses.ts";
import { Reporter, write } from "../host/terminal.ts";
import { example, type Invocation } from "./definition.ts";

type Part = NonNullable<DisassembleOptions["show"]>[number];

// biome-ignore format: a table
const flags: [Option, Part][] = [
  [new Option("-d, --disassemble", "list the code, which is the default"), "code"],
  [new Option("-l, --line-numbers", "list the code with its files and lines"), "lines"],
  [new Option("-S, --source", "list the code with its lines of source"), "source"],
  [new Option("-h, --section-headers", "list the sections"), "sections"],
  [new Option("-t, --syms", "list the symbols"), "symbols"],
  [new Option("-r, --reloc", "list the relocations"), "relocations"],
  [new Option("-s, --full-contents", "dump the bytes of each section"), "contents"],
  [new Option("--assembly", "print only source that assembles to the same bytes"), "assembly"],
];

export function defineObjdump({ linx, finish }: Invocation): void {
  const command = linx.command("objdump").helpOption("--help");
  for (const [option] of flags) command.addOption(option);
  command
    .description("disassemble objects and executables, block by block")
    .argument("<file...>", "objects, executables or archives")
    .addHelpText(
      "after",
      example("linx objdump -S kernel.o", "linx objdump --assembly kernel.o"),
    )
    .action((paths, given) => finish(statusOf(dumpFiles(paths, given))));
}

/** Goes on to the next file after one that cannot be printed. */
function dumpFiles(
  paths: readonly string[],
  given: Readonly<Record<string, boolean>>,
): Diagnostic[] {
  const show = flags
    .filter(([option]) => given[option.attributeName()])
    .map(([, part]) => part);

  return paths.flatMap((path, index) => {
    const { text, diagnostics } = dump(path, show);
    const reporter = new Reporter();
    for (const diagnostic of diagnostics) reporter.report(diagnostic);
    reporter.finish();
    if (text) write("stdout", index > 0 ? `\n${text}` : text);
    return diagnostics;
  });
}

function dump(path: string, show: Part[]): ReturnType<typeof disassemble> {
  try {
    return disassemble({ file: readInput(path), show, include: findSource });
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    return { diagnostics: [error.diagnostic] };
  }
}

/** A line table may name anything, such as a device that never ends. */
function findSource(path: string): InputFile | undefined {
  try {
    return statSync(path).isFile() ? readInput(path) : undefined;
  } catch {
    return undefined;
  }
}
