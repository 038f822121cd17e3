/** What can be done to a program, for the toolbar, the keyboard and the list of keys. */
import type { Motion } from "../../protocol/messages.ts";

export type Command =
  | Exclude<Motion, { kind: "back" }>
  | { readonly kind: "stop" }
  /** With no unit, by that of the last step. */
  | { readonly kind: "back" };

export interface Shortcut {
  readonly command: Command;
  readonly description: string;
  /** As `aria-keyshortcuts` has them. */
  readonly keys: string;
}

// biome-ignore format: a table
export const shortcuts = {
  run:         { keys: "Control+Enter", command: { kind: "run" },                       description: "Run, or go on" },
  stop:        { keys: "Alt+S",         command: { kind: "stop" },                      description: "Stop" },
  restart:     { keys: "Alt+R",         command: { kind: "stay" },                      description: "Restart, and wait at the first block" },
  block:       { keys: "Alt+B",         command: { kind: "step", unit: "block" },       description: "Step to the next block" },
  group:       { keys: "Alt+G",         command: { kind: "step", unit: "group" },       description: "Step to the next group" },
  instruction: { keys: "Alt+I",         command: { kind: "step", unit: "instruction" }, description: "Step to the next instruction" },
  back:        { keys: "Alt+Z",         command: { kind: "back" },                      description: "Step back, by the last kind of step" },
  kernel:      { keys: "Alt+K",         command: { kind: "seek", goal: "kernel" },      description: "Run into the next kernel" },
  tile:        { keys: "Alt+T",         command: { kind: "seek", goal: "tile" },        description: "Run past the next tile block" },
} as const satisfies Record<string, Shortcut>;

export function commandFor(event: KeyboardEvent): Command | undefined {
  // On a Mac, Alt changes `event.key`, so fall back to the physical key.
  const key = /^([a-z]|enter)$/i.test(event.key)
    ? event.key
    : event.code.replace(/^Key/, "");
  const pressed = [
    ...(event.ctrlKey || event.metaKey ? ["Control"] : []),
    ...(event.altKey ? ["Alt"] : []),
    ...(event.shiftKey ? ["Shift"] : []),
    key.length === 1 ? key.toUpperCase() : key,
  ].join("+");
  return Object.values(shortcuts).find(({ keys }) => keys === pressed)?.command;
}
