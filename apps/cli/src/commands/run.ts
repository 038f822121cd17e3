import { Option } from "commander";
import { runFiles } from "../run/run.ts";
import { example, type Invocation } from "./definition.ts";
import { binding, tolerance } from "./flag-values.ts";
import { withProgramFlags } from "./shared-flags.ts";

function traceFlag(flag: string, description: string): Option {
  return new Option(flag, description).implies({ trace: true });
}

export function defineRun({ linx, guestArguments, finish }: Invocation): void {
  withProgramFlags(linx.command("run"))
    .option("--trace", "print each committed block, with its writes")
    .addOption(
      traceFlag(
        "--trace-level <level>",
        "trace blocks, or instructions too",
      ).choices(["block", "instruction"]),
    )
    .addOption(
      traceFlag(
        "--trace-format <format>",
        "trace as text, or as JSON Lines",
      ).choices(["text", "jsonl"]),
    )
    .addOption(
      traceFlag(
        "--trace-file <file>",
        "trace to this file, or - for standard output",
      ),
    )
    .option("--stats", "count by block kind, with lane use and bytes moved")
    .option("--profile", "count by function and by source line")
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
      "--save <place[:type[:shape]]=file>",
      "write a place as .npy at the end, such as c:f32:64x32=c.npy",
      binding,
    )
    .option(
      "--expect <place[:type]=file>",
      "compare a place with a file at the end, and fail with status 125",
      binding,
    )
    .option("--rtol <number>", "relative tolerance of --expect", tolerance, 0)
    .option("--atol <number>", "absolute tolerance of --expect", tolerance, 0)
    .addHelpText(
      "after",
      example(
        "linx run main.s body.s --lanes 8 -- first-argument",
        "linx run scale.s --load x:f16=x.npy --expect x:f16=want.npy --call scale -- x 6 f16=3",
      ),
    )
    .action((paths, flags) => finish(runFiles(paths, guestArguments, flags)));
}
