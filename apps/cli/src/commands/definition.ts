import { type Command, Option } from "commander";

export interface Invocation {
  readonly linx: Command;
  /** The words after `--`. */
  readonly guestArguments: readonly string[];
  /** Takes the exit status. */
  readonly finish: (status: number) => void;
}

/** Adds one command to `linx`, with its flags, its help and its action. */
export type Definition = (invocation: Invocation) => void;

/** A flag as Commander spells it, its help, and what `Option` would be told of it. */
export type FlagRow = readonly [
  flag: string,
  help: string,
  settings?: FlagSettings,
];

interface FlagSettings {
  readonly parse?: (text: string, earlier: never) => unknown;
  readonly choices?: readonly string[];
  readonly default?: unknown;
  readonly implies?: Record<string, unknown>;
  readonly conflicts?: string;
  readonly heading?: string;
}

export function withFlags(command: Command, rows: readonly FlagRow[]): Command {
  for (const [flag, help, settings = {}] of rows) {
    const { parse, choices, implies, conflicts, heading } = settings;
    const option = new Option(flag, help).default(settings.default);
    if (parse) option.argParser(parse as (text: string) => unknown);
    if (choices) option.choices(choices);
    if (implies) option.implies(implies);
    if (conflicts) option.conflicts(conflicts);
    if (heading) option.helpGroup(heading);
    command.addOption(option);
  }
  return command;
}

/** Lists these flags together in the help. */
export function under(heading: string, rows: readonly FlagRow[]): FlagRow[] {
  return rows.map(([flag, help, settings]) => [
    flag,
    help,
    { ...settings, heading },
  ]);
}

/** The end of a command's help. */
export function example(...lines: string[]): string {
  return `\nExample:\n  ${lines.join("\n  ")}`;
}
