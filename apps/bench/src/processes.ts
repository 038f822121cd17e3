/** Runs whole processes, and measures them from outside. */
import { spawnSync } from "node:child_process";

export type Command = readonly [program: string, ...words: string[]];

export interface Sample {
  readonly output: string;
  readonly seconds: number;
  /** The peak resident size. Only GNU time can tell it. */
  readonly megabytes?: number;
}

export function isInstalled(program: string): boolean {
  return spawnSync(program, ["--version"]).status === 0;
}

/** Throws unless the command succeeds. */
export function execute(command: Command): { stdout: string; stderr: string } {
  const [program, ...words] = command;
  const result = spawnSync(program, words, { encoding: "utf8" });
  if (result.status !== 0) {
    const cause = result.error?.message ?? result.stderr;
    throw new Error(`${command.join(" ")} failed:\n${cause}`);
  }
  return result;
}

export const measuresMemory = isInstalled("time");

export function measure(command: Command): Sample {
  const start = performance.now();
  const { stdout, stderr } = execute(
    measuresMemory ? ["time", "--format=\\n%M", ...command] : command,
  );
  const seconds = (performance.now() - start) / 1000;

  const kibibytes = Number(stderr.trimEnd().split("\n").at(-1));
  return {
    output: stdout,
    seconds,
    megabytes: measuresMemory ? (kibibytes * 1024) / 1e6 : undefined,
  };
}
