/** The flags that several commands have. */
import { dialectNames } from "@linx/isa";
import { type Command, Option } from "commander";
import {
  assignment,
  binding,
  count,
  definition,
  ruleList,
} from "../build/flag-values.ts";
import { withLayoutFlags, withLibraryFlags } from "../build/link-inputs.ts";
import { withSourceFlags } from "../build/sources.ts";
import { formats } from "../host/reports.ts";
import { withEnvironmentFlags } from "../run/environment.ts";

export function dialectFlag(
  description = "dialect of source files that name none",
): Option {
  return new Option("--dialect <name>", description).choices(dialectNames);
}

export function withBuildFlags(command: Command): Command {
  return withSourceFlags(command)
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

export function withLinkFlags(command: Command): Command {
  return withLayoutFlags(withLibraryFlags(withBuildFlags(command)))
    .option("--no-check", "do not check blocks beforehand")
    .option("-e, --entry <symbol>", "start at this symbol instead of _start")
    .option("--nostdlib", "leave out the runtime library (also -nostdlib)");
}

/** What `run` and `debug` both need to start a program. */
export function withProgramFlags(command: Command): Command {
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
