import { runFiles } from "../run/run.ts";
import { example, type FlagRow, type Invocation } from "./definition.ts";
import { binding, once, tolerance } from "./flag-values.ts";
import { withProgramFlags } from "./shared-flags.ts";

const implies = { trace: true };

// biome-ignore format: a table
const runFlags: readonly FlagRow[] = [
  ["--trace",                            "print each committed block, with its writes"],
  ["--trace-level <level>",              "trace blocks, or instructions too", { implies, choices: ["block", "instruction"] }],
  ["--trace-format <format>",            "trace as text, or as JSON Lines", { implies, choices: ["text", "jsonl"] }],
  ["--trace-file <file>",                "trace to this file, or - for standard output", { implies }],
  ["--stats",                            "count by block kind, with lane use and bytes moved"],
  ["--profile",                          "count by function and by source line"],
  ["--cycles",                           "estimate the cycles, with what costs them and advice"],
  ["--machine <file>",                   "estimate for the machine with these parameters, in JSON"],
  ["--timeline <file>",                  "estimate, and write each unit's blocks for Perfetto"],
  ["--sanitize",                         "report races, overruns and reads of what nothing wrote, as --expect does"],
  ["--no-sanitize",                      "check --expect without the sanitizer"],
  ["--sanitize-scalar-overlap",          "sanitize, and report A8.13 too: memory and scalar blocks with no SYS block between"],
  ["--save <place[:type[:shape]]=file>", "write a place as .npy at the end, such as c:f32:64x32=c.npy", { parse: binding }],
  ["--expect <place[:type]=file>",       "compare a place with a file at the end, and fail with status 125", { parse: binding }],
  ["--rtol <number>",                    "relative tolerance of every --expect (default: 0)", { parse: once(tolerance) }],
  ["--atol <number>",                    "absolute tolerance of every --expect (default: 0)", { parse: once(tolerance) }],
];

export function defineRun({ linx, guestArguments, finish }: Invocation): void {
  withProgramFlags(linx.command("run"), runFlags)
    .description("build what is not built yet, check it, and run it")
    .addHelpText(
      "after",
      example(
        "linx run main.s body.s --lanes 8 -- first-argument",
        "linx run scale.s --load x:f16=x.npy --expect x:f16=want.npy --call scale -- x 6 f16=3",
      ),
    )
    .action((paths, flags) => finish(runFiles(paths, guestArguments, flags)));
}
