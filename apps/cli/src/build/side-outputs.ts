/** What `linx as` writes beside the object: a listing, and the dependencies for Make. */
import type { AssembleResult } from "@linx/toolchain";
import type { Command } from "commander";
import { deliver } from "../host/delivery.ts";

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
      "write the files that were read, as a rule for Make (also -MD)",
    );
}

export function deliverAssembled(
  source: string,
  included: readonly string[],
  flags: SideFlags,
  { object, listing = "" }: AssembleResult,
): void {
  if (!object) return;

  const outputs = [
    { path: flags.output, bytes: object },
    { path: flags.listing, bytes: Buffer.from(listing) },
    {
      path: flags.MD,
      bytes: Buffer.from(makeRule(flags.output, source, included)),
    },
  ].flatMap(({ path, bytes }) => (path === undefined ? [] : [{ path, bytes }]));
  deliver(outputs, [source, ...included]);
}

/** Each included file is a target too, so that Make carries on once it is gone. */
function makeRule(
  object: string,
  source: string,
  read: readonly string[],
): string {
  const included = read.filter((path) => path !== source);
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
