/** What `linx as` writes beside the object: a listing, and the dependencies for Make. */
import type { AssembleResult } from "@linx/toolchain";
import type { Command } from "commander";
import { checkOutput, includedPaths, writeOutputs } from "./files.ts";
import { write } from "./terminal.ts";

export interface SideFlags {
  readonly output: string;
  readonly listing?: string;
  readonly MD?: string;
}

export function withSideFlags(command: Command): Command {
  return command
    .option(
      "--listing <file>",
      "write each line beside its bytes (also -al=FILE)",
    )
    .option(
      "--MD <file>",
      "write the files that were read, as a rule for Make",
    );
}

/** GNU's `-a`, `-al=FILE` and the like, which all give our one listing. */
export function asListingFlag(word: string): string {
  const found = /^-a[cdghlmns]*(?:=(.+))?$/.exec(word);
  return found ? `--listing=${found[1] ?? "-"}` : word;
}

export function deliverAssembled(
  source: string,
  flags: SideFlags,
  { object, listing = "" }: AssembleResult,
): void {
  if (!object) return;

  const outputs = [
    { path: flags.output, bytes: object },
    { path: flags.listing, bytes: Buffer.from(listing) },
    { path: flags.MD, bytes: Buffer.from(makeRule(flags.output, source)) },
  ].flatMap(({ path, bytes }) => (path === undefined ? [] : [{ path, bytes }]));

  const files = outputs.filter(({ path }) => path !== "-");
  for (const { path } of files) checkOutput(path, [source]);
  for (const { path, bytes } of outputs)
    if (path === "-") write("stdout", bytes);
  writeOutputs(files, [source]);
}

/** Each included file is a target too, so that Make carries on once it is gone. */
function makeRule(object: string, source: string): string {
  const included = [...includedPaths].filter((path) => path !== source);
  const needed = [...(source === "-" ? [] : [source]), ...included];
  const lines = [
    [`${escaped(object)}:`, ...needed.map(escaped)].join(" "),
    ...included.map((path) => `${escaped(path)}:`),
  ];
  return `${lines.join("\n")}\n`;
}

function escaped(path: string): string {
  return path.replace(/[ \t#:]/g, "\\$&").replaceAll("$", "$$$$");
}
