/** Runs whole processes, and measures them from outside. */
import { spawnSync } from "node:child_process";

/** A program and its arguments. */
export type Command = readonly string[];

export interface Sample {
  readonly output: string;
  readonly seconds: number;
  /** Only GNU time can tell this. */
  readonly usage?: {
    /** On all cores together. */
    readonly seconds: number;
    /** The peak resident size. */
    readonly megabytes: number;
  };
}

/** Node reads extra certificates as it starts, which can double the time of `node -e 0`. */
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

export function isInstalled(program: string): boolean {
  return spawnSync(program, ["--version"]).status === 0;
}

/** Throws unless the command exits with `status`. Each character of its output is one byte. */
export function execute(
  [program = "", ...words]: Command,
  cwd: string,
  status = 0,
): { stdout: string; stderr: string } {
  const result = spawnSync(program, words, { cwd, env, encoding: "latin1" });
  if (result.status !== status) {
    const cause = result.error?.message ?? result.stderr;
    throw new Error(
      `${program} ${words.slice(0, 8).join(" ")} failed:\n${cause}`,
    );
  }
  return result;
}

export const measuresUsage = isInstalled("time");

export function measure(command: Command, folder: string, status = 0): Sample {
  const start = performance.now();
  const { stdout: output, stderr } = execute(
    measuresUsage ? ["time", "--format=\\n%U %S %M", ...command] : command,
    folder,
    status,
  );
  const seconds = (performance.now() - start) / 1000;
  if (!measuresUsage) return { output, seconds };

  const [user = 0, system = 0, kibibytes = 0] = stderr
    .trim()
    .split(/\s/)
    .slice(-3)
    .map(Number);
  const usage = { seconds: user + system, megabytes: (kibibytes * 1024) / 1e6 };
  return { output, seconds, usage };
}
