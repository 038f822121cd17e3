/** What the commands share: the debugger, and what earlier commands have selected. */
import { Scope } from "@linx/debugger";
import type { Debugged } from "@linx/toolchain/debug";
import { write } from "../host/terminal.ts";

/** What a command does, given the text after its name. It may return a promise. */
export type Action = (context: Context, text: string) => unknown;

export class Context extends Scope {
  readonly diagnose: Debugged["diagnose"];
  /** The function of `--call`. */
  readonly called: string | undefined;
  readonly isAtTerminal: boolean;

  /** Where `list` and `x` go on when they are given no place. */
  listing: { readonly file: string; readonly line: number } | undefined;
  examined: { address?: number; count: number; format: string; size: string } =
    { count: 1, format: "x", size: "w" };
  /** By the number of a breakpoint or watchpoint: its condition as it was typed, and its commands. */
  readonly conditions = new Map<number, string>();
  readonly commands = new Map<number, readonly string[]>();
  /** The lines of an unfinished `commands`, and the points that they are for. */
  typing:
    | { readonly numbers: readonly number[]; readonly lines: string[] }
    | undefined;
  /** The commands of the last stop that have not run yet. */
  pending: string[] = [];
  /** What `display` prints at each stop, by number. */
  readonly displays = new Map<number, string>();
  nextDisplay = 1;
  /** The lines of each source file that has been shown. */
  readonly sources = new Map<string, readonly (string | undefined)[]>();
  /** Set by `quit`. */
  status: number | undefined;

  constructor(
    debugged: Debugged,
    called: string | undefined,
    isAtTerminal: boolean,
  ) {
    super(debugged.debugger);
    this.diagnose = debugged.diagnose;
    this.called = called;
    this.isAtTerminal = isAtTerminal;
  }

  print(...lines: readonly string[]): void {
    write("stdout", lines.map((line) => `${line.trimEnd()}\n`).join(""));
  }
}
