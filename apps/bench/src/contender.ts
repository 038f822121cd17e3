/** One side of a benchmark: a tool of ours or a peer's, with its work. */
import { join } from "node:path";
import type { Command } from "./processes.ts";

export interface Contender {
  readonly name: string;
  /** The programs that must be installed. */
  readonly needs: readonly string[];
  /** The same job with few rounds. Its time is subtracted, which leaves that of the steady state. */
  readonly baseline?: Contender;
  /** Puts what the work needs into a folder of its own. That is not timed. */
  prepare(folder: string): Trial;
}

export interface Trial {
  /** What is timed. It runs in the folder. */
  readonly command: Command;
  /** What it must exit with, if not 0. */
  readonly status?: number;
  /** The checksum of the work, from what the command printed or wrote. Sides that have one must agree. */
  result?(output: string): string;
}

export const cli = join(import.meta.dirname, "../../cli/bin/linx.cjs");
export const linx = [process.execPath, cli] as const;
