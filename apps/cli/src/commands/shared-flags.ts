/** The flags that several commands have. */
import { dialectNames } from "@linx/isa";
import type { Command } from "commander";
import { formats } from "../host/reports.ts";
import { type FlagRow, under, withFlags } from "./definition.ts";
import {
  assignment,
  binding,
  count,
  definition,
  hexAddress,
  linkDefinition,
  list,
  once,
  ruleList,
  size,
} from "./flag-values.ts";

export function dialectFlag(
  help = "dialect of source files with no .dialect line",
): FlagRow {
  return ["--dialect <name>", help, { choices: dialectNames }];
}

// biome-ignore format: a table
export const ruleFlags: readonly FlagRow[] = [
  ["--allow <rule>", "ignore a rule, such as A14", { parse: ruleList }],
  ["--strict",       "treat warnings as errors"],
];

// biome-ignore format: a table
export const buildFlags: readonly FlagRow[] = under("Assembling and checking:", [
  ["-I, --include-folder <folder>", "search here for .include, .incbin and #include", { parse: list }],
  ["-D, --define <name[=value]>",   "define a macro of the C preprocessor, for .S files", { parse: list }],
  ["--compress",                    "use the shortest encodings in scalar blocks"],
  dialectFlag(),
  ["--defsym <name=value>",         "define an absolute symbol in each source file, and in the link", { parse: definition }],
  ["-g, --debug-info",              "record source lines and value names, for debugging"],
  ...ruleFlags,
  ["--format <format>",             "how to print diagnostics", { choices: formats, default: "text" }],
]);

const linking = "Linking:";

// biome-ignore format: a table
const archiveFlags = under(linking, [
  ["-L, --library-path <folder>", "search here for -l and -T", { parse: list }],
  ["-l, --library <name>",        "link the members of libNAME.a that are needed"],
  ["--whole-archive",             "link every member of the archives that follow"],
  ["--no-whole-archive",          "link only the members that are needed, as by default"],
  ["--push-state",                "save the setting of --whole-archive"],
  ["--pop-state",                 "restore the setting that --push-state saved"],
  ["--sysroot <folder>",          "replace a leading = in -L with this folder"],
]);

export const libraryFlags = [...buildFlags, ...archiveFlags];

const zKeywords =
  `noexecstack defs now text relro norelro separate-code nostart-stop-gc
  max-page-size=4096 max-page-size=0x1000 common-page-size=4096 common-page-size=0x1000`.split(
    /\s+/,
  );

// biome-ignore format: a table
const programLinkFlags = under(linking, [
  ["--defsym <name=value>",    "define a symbol by a number, which source files see too, or by an expression of a linker script", { parse: linkDefinition }],
  ["--wrap <symbol>",          "resolve SYMBOL to __wrap_SYMBOL, and __real_SYMBOL to SYMBOL", { parse: list }],
  ["-T, --script <file>",      "lay the program out by a linker script", { parse: list }],
  ["--Ttext <address>",        "start the code here, in hexadecimal (also -Ttext)", { parse: hexAddress, conflicts: "script" }],
  ["-u, --undefined <symbol>", "treat this symbol as used, so that it is linked", { parse: list }],
  ["-z <keyword>",             "accepted, as it changes nothing in a static link", { choices: zKeywords }],
  ["--gc-sections",            "leave out the sections that nothing reaches"],
  ["--no-gc-sections",         "keep unused sections, which is the default"],
  ["--print-gc-sections",      "name each section that --gc-sections leaves out"],
  ["--no-fold",                "keep every copy of identical separated bodies"],
  ["--no-check",               "do not check blocks"],
  ["-e, --entry <symbol>",     "start at this symbol instead of _start"],
  ["--nostdlib",               "leave out the runtime library (also -nostdlib)"],
]);

export const linkFlags = [
  ...libraryFlags.filter(([flag]) => !flag.startsWith("--defsym")),
  ...programLinkFlags,
];

// biome-ignore format: a table
const programFlags = under("Running:", [
  ["--dir <directory>",          "let the program read and change the files here, and no others", { parse: once(String) }],
  ["--memory <size>",            "memory for the heap and the stack, from 16M to 2G (default: 256M)", { parse: size }],
  ["--engine <name>",            "how to simulate", { choices: ["fast", "reference"], default: "fast" }],
  ["--lanes <count>",            "lanes in a group: a power of two up to 64", { parse: count, default: 64 }],
  ["--schedule <order>",         "the order of parallel groups: forward, reverse or random:SEED", { default: "forward" }],
  ["--bare-metal",               "start at the highest privilege level, ACR0; implied if the program defines __end_init_stack"],
  ["--max-blocks <count>",       "stop with status 124 after this many blocks, or sooner if they do too much work", { parse: count }],
  ["--set <place:type=value>",   "write a value to memory before the run, such as n:i32=100", { parse: assignment }],
  ["--call <function>",          "run only this function, with the arguments after --, such as 100, f32=0.5 or x+64", { parse: once(String) }],
  ["--load <place[:type]=file>", "fill memory from a .npy, .npz or raw file before the run; a place is a symbol, an array of --call, x+64, an address, sp-N, or sp-N@4096 to round down", { parse: binding }],
]);

export const inputFlag: FlagRow = [
  "--input <file>",
  "the program's standard input, which is otherwise empty",
];

/** What `run` and `debug` both need to start a program, and then the command's own flags. */
export function withProgramFlags(
  command: Command,
  own: readonly FlagRow[],
): Command {
  return withFlags(command, [...linkFlags, ...programFlags, ...own])
    .usage("[options] <file...> [-- <argument...>]")
    .argument(
      "<file...>",
      "source files, objects and archives, or one executable",
    );
}
