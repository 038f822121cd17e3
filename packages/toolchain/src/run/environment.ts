/** What a running program gets from its host: input, memory and files. */
import {
  type Environment,
  type FileSystem,
  memorySizes,
} from "@linx/simulator";

export interface EnvironmentOptions {
  /**
   * All of standard input, which is empty by default. Or a function that is called as
   * the program reads, and gives up to `limit` bytes, or none at the end.
   */
  readonly stdin?: string | Uint8Array | ((limit: number) => Uint8Array);
  /** Bytes for the heap and the stack, from 16 MiB to 2 GiB. The default is 256 MiB. */
  readonly memory?: number;
}

export function environmentProblems({
  memory = memorySizes.standard,
}: EnvironmentOptions): string[] {
  const { least, most } = memorySizes;
  if (Number.isInteger(memory) && memory >= least && memory <= most) return [];
  return [`a program has 16 MiB to 2 GiB of memory, not ${memory} bytes`];
}

export function environmentOf(
  { stdin = "", memory }: EnvironmentOptions,
  fileSystem: FileSystem | undefined,
  warn: Environment["warn"],
): Environment {
  return { input: inputOf(stdin), memory, fileSystem, warn };
}

/** What the program has no room for is kept for its next read. */
function inputOf(
  stdin: NonNullable<EnvironmentOptions["stdin"]>,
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
