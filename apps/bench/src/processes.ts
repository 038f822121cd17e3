/** Runs whole processes, and measures them from outside. */
import { spawnSync } from "node:child_process";

/** A program and its arguments. */
export type Command = readonly string[];

export interface Sample {
  readonly output: string;
  readonly seconds: number;
  /** The peak resident size. Only GNU time can tell it. */
  readonly megabytes?: number;
}

/** Node reads extra certificates as it starts, which can double the time of `node -e 0`. */
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

export function isInstalled(program: string): boolean {
  return spawnSync(program, ["--version"]).status === 0;
}

/** Throws unless the command succeeds. Each character of its output is one byte. */
export function execute(
  [program = "", ...words]: Command,
  cwd: string,
): { stdout: string; stderr: string } {
  const result = spawnSync(program, words, { cwd, env, encoding: "latin1" });
  if (result.status !== 0) {
    const cause = result.error?.message ?? result.stderr;
    throw new Error(
      `${program} ${words.slice(0, 8).join(" ")} failed:\n${cause}`,
    );
  }
  return result;
}

export const measuresMemory = isInstalled("time");

export function measure(command: Command, folder: string): Sample {
  const start = performance.now();
  const { stdout, stderr } = execute(
    measuresMemory ? ["time", "--format=\\n%M", ...command] : command,
    folder,
  );
  const seconds = (performance.now() - start) / 1000;

  const kibibytes = Number(stderr.trimEnd().split("\n").at(-1));
  return {
    output: stdout,
    seconds,
    megabytes: measuresMemory ? (kibibytes * 1024) / 1e6 : undefined,
  };
}
