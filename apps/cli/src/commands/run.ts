import { runFiles } from "../run/run.ts";
import { example, type Invocation, under } from "./definition.ts";
import { binding, once, tolerance } from "./flag-values.ts";
import { withProgramFlags } from "./shared-flags.ts";

const implies = { trace: true };

// biome-ignore format: a table
const runFlags = under("Tracing, measuring and testing:", [
  ["--trace",                            "print each committed block, with its writes"],
  ["--trace-level <level>",              "trace blocks, or instructions too", { implies, choices: ["block", "instruction"] }],
  ["--trace-format <format>",            "trace as text, or as JSON Lines", { implies, choices: ["text", "jsonl"] }],
  ["--trace-file <file>",                "trace to this file, or - for standard output", { implies }],
  ["--stats",                            "count by block kind, with lane use and bytes moved"],
  ["--profile",                          "count by function and by source line"],
  ["--cycles",                           "estimate the cycles, show where they go, and give advice"],
  ["--machine <file>",                   "estimate the cycles of the machine that this JSON file describes"],
  ["--timeline <file>",                  "estimate the cycles, and write their timeline for Perfetto"],
  ["--sanitize",                         "report races, overruns and reads of unwritten data; --expect implies it"],
  ["--no-sanitize",                      "check --expect without the sanitizer"],
  ["--sanitize-scalar-overlap",          "sanitize, and also report A8.13: a memory block and a scalar block that share data with no SYS block between them"],
  ["--save <place[:type[:shape]]=file>", "save memory as .npy after the run, such as c:f32:64x32=c.npy", { parse: binding }],
  ["--expect <place[:type]=file>",       "compare memory with a file after the run; a mismatch gives status 125", { parse: binding }],
  ["--rtol <number>",                    "relative tolerance of every --expect (default: 0)", { parse: once(tolerance) }],
  ["--atol <number>",                    "absolute tolerance of every --expect (default: 0)", { parse: once(tolerance) }],
]);

export function defineRun({ linx, guestArguments, finish }: Invocation): void {
  withProgramFlags(linx.command("run"), runFlags)
    .description("build a program if need be, check it, and run it")
    .addHelpText(
      "after",
      example(
        "linx run main.s body.s --lanes 8 -- first-argument",
        "linx run scale.s --load x:f16=x.npy --expect x:f16=want.npy --rtol 2e-3 --call scale -- x 6 f16=3",
      ),
    )
    .action((paths, flags) => finish(runFiles(paths, guestArguments, flags)));
}
