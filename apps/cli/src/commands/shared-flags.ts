/** The flags that several commands have. */
import { dialectNames } from "@linx/isa";
import { type Command, Option } from "commander";
import { formats } from "../host/reports.ts";
import {
  assignment,
  binding,
  count,
  definition,
  hexAddress,
  list,
  ruleList,
  size,
} from "./flag-values.ts";

export function dialectFlag(
  description = "dialect of source files that name none",
): Option {
  return new Option("--dialect <name>", description).choices(dialectNames);
}

export function withBuildFlags(command: Command): Command {
  return command
    .option(
      "-I, --include-folder <folder>",
      "search here for .include, .incbin and #include",
      list,
    )
    .option(
      "-D, --define <name[=value]>",
      "define a macro of the C preprocessor, for .S files",
      list,
    )
    .option("--compress", "use the shortest encodings in scalar blocks")
    .addOption(dialectFlag())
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

export function withLibraryFlags(command: Command): Command {
  return command
    .option("-L, --library-path <folder>", "search here for -l and -T", list)
    .option("-l, --library <name>", "link what is needed of libNAME.a")
    .option("--whole-archive", "link every member of the archives that follow")
    .option("--no-whole-archive", "end that");
}

export function withLinkFlags(command: Command): Command {
  return withLibraryFlags(withBuildFlags(command))
    .option(
      "-T, --script <file>",
      "lay the program out by a linker script",
      list,
    )
    .addOption(
      new Option(
        "--Ttext <address>",
        "start the code here, in hexadecimal (also -Ttext)",
      )
        .argParser(hexAddress)
        .conflicts("script"),
    )
    .option("-u, --undefined <symbol>", "count this symbol as used", list)
    .addOption(
      new Option("-z <keyword>", "accepted, as it holds of every link").choices(
        ["noexecstack", "defs"],
      ),
    )
    .option("--gc-sections", "leave out the sections that nothing reaches")
    .option("--no-gc-sections", "keep them, which is the default")
    .option("--print-gc-sections", "name each section that is left out")
    .option("--no-fold", "keep every copy of identical separated bodies")
    .option("--no-check", "do not check blocks beforehand")
    .option("-e, --entry <symbol>", "start at this symbol instead of _start")
    .option("--nostdlib", "leave out the runtime library (also -nostdlib)");
}

/** What `run` and `debug` both need to start a program. */
export function withProgramFlags(command: Command): Command {
  return withLinkFlags(command)
    .option(
      "--dir <directory>",
      "let the program read and change the files here, and no others",
    )
    .option(
      "--memory <size>",
      "memory for the heap and the stack, from 16M to 2G (default: 256M)",
      size,
    )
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
      "--set <place:type=value>",
      "write a value at a place first, such as n:i32=100",
      assignment,
    )
    .option(
      "--call <function>",
      "run only this function, with the arguments after --, such as 100, f32=0.5 or x+64",
    )
    .option(
      "--load <place[:type]=file>",
      "fill a place from a .npy or raw file first: a symbol, x+64, an address, sp-N, or sp-N@4096 to round down",
      binding,
    );
}
