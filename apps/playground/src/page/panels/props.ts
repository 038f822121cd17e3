/** What the inspector hands to its panels. */
import type {
  Machine,
  Position,
  Reading,
} from "../../protocol/machine-views.ts";
import type { Source } from "../../protocol/messages.ts";
import type { Problem } from "../../protocol/source-views.ts";
import type { Command } from "../state/commands.ts";
import type { Analyst, Runner } from "../state/connection.ts";

export interface PanelProps {
  readonly analyst: Analyst;
  readonly source: Source;
  readonly lanes: number;
  readonly cursorLine: number;
  readonly problems: readonly Problem[];
  readonly position?: Position;
  readonly onLine: (line: number) => void;
  readonly runner: Runner;
  readonly machine?: Machine;
  readonly onCommand: (command: Command) => void;
  readonly reading: Reading;
  readonly onReading: (reading: Reading) => void;
}
