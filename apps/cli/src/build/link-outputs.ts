/** What `linx ld` writes: the program, and its map. */
import type { LinkResult } from "@linx/toolchain";
import { type Command, Option } from "commander";
import { deliver } from "../host/delivery.ts";

export interface OutputFlags {
  readonly output: string;
  readonly Map?: string;
  readonly stripAll?: boolean;
  readonly oformat?: "elf" | "binary" | "verilog";
}

export function withOutputFlags(command: Command): Command {
  return command
    .option(
      "--Map <file>",
      "write a map of the program (also -Map, or -M to print it)",
    )
    .option("-s, --strip-all", "leave out names and debugging information")
    .addOption(
      new Option("--oformat <format>", "what to write")
        .choices(["elf", "binary", "verilog"])
        .default("elf"),
    );
}

export function deliverLinked(
  inputs: readonly string[],
  flags: OutputFlags,
  { executable, map = "" }: LinkResult,
): void {
  if (!executable) return;

  const mode = flags.oformat === "elf" ? 0o777 : undefined;
  const outputs = [
    { path: flags.output, bytes: executable, mode },
    ...(flags.Map === undefined
      ? []
      : [{ path: flags.Map, bytes: Buffer.from(map) }]),
  ];
  deliver(outputs, inputs);
}
