import type { Command } from "commander";

export interface Invocation {
  readonly linx: Command;
  /** The words after `--`. */
  readonly guestArguments: readonly string[];
  /** Takes the exit status. */
  readonly finish: (status: number) => void;
}

/** Adds one command to `linx`, with its flags, its help and its action. */
export type Definition = (invocation: Invocation) => void;

/** The end of a command's help. */
export function example(...lines: string[]): string {
  return `\nExample:\n  ${lines.join("\n  ")}`;
}
