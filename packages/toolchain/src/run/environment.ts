/** What a running program gets from its host: input, memory and files. */

import {
  type Environment,
  type FileSystem,
  memorySizes,
} from "@linx/simulator";
import type { RunOptions } from "../options.ts";

export function environmentProblems({
  memory = memorySizes.standard,
}: RunOptions): string[] {
  const { least, most } = memorySizes;
  if (Number.isInteger(memory) && memory >= least && memory <= most) return [];
  return [`a program has 16 MiB to 2 GiB of memory, not ${memory} bytes`];
}

export function environmentOf(
  { stdin = "", memory }: RunOptions,
  fileSystem: FileSystem | undefined,
  warn: Environment["warn"],
): Environment {
  return { input: inputOf(stdin), memory, fileSystem, warn };
}

/** What the program has no room for is kept for its next read. */
function inputOf(
  stdin: NonNullable<RunOptions["stdin"]>,
): Environment["input"] {
  const more = typeof stdin === "function" ? stdin : undefined;
  let pending = typeof stdin === "function" ? new Uint8Array() : bytesOf(stdin);

  return (limit) => {
    if (pending.length === 0 && more) pending = more(limit);

    const bytes = pending.subarray(0, limit);
    pending = pending.subarray(limit);
    return bytes;
  };
}

function bytesOf(data: string | Uint8Array): Uint8Array {
  return typeof data === "string" ? new TextEncoder().encode(data) : data;
}
