/** The run, as the page's commands and keys drive it. */
import { useRef, useState } from "preact/hooks";
import type { Snapshot } from "../../protocol/machine-views.ts";
import type { Goal, Program, Unit } from "../../protocol/messages.ts";
import { type Command, commandFor } from "../state/commands.ts";
import {
  isSameProgram,
  type RunControl,
  type RunState,
} from "../state/run-control.ts";
import { useWindowEvent } from "./use-window-event.ts";

export interface Run {
  readonly state: RunState;
  /** Whether the run is of the program as it is now. */
  readonly isCurrent: boolean;
  /** The snapshot, if so. */
  readonly current?: Snapshot;
  perform(command: Command): void;
}

export function useRun(
  control: RunControl,
  program: Program,
  breakpoints: () => readonly number[],
): Run {
  const [state, setState] = useState(control.state);
  const lastUnit = useRef<Unit>("block");
  const lastGoal = useRef<Goal | undefined>(undefined);
  control.onChange = setState;
  control.breakpoints = breakpoints;

  const isCurrent = isSameProgram(program, state.program);
  const current = isCurrent ? state.snapshot : undefined;

  const perform = async (command: Command): Promise<void> => {
    switch (command.kind) {
      case "stop":
        return control.stop();
      case "run":
      case "stay":
        // To go back to the last kernel or tile could mean searching the whole run.
        lastGoal.current = undefined;
        return control.move(program, command);
      case "seek":
        lastGoal.current = command.goal;
        return control.move(program, command);
      case "step":
        lastUnit.current = command.unit;
        lastGoal.current = undefined;
        return control.move(program, command);
      case "back":
        if (!current?.machine) return;
        return control.move(program, {
          kind: "back",
          unit: lastGoal.current ?? lastUnit.current,
        });
    }
  };

  useWindowEvent("keydown", (event) => {
    const command = commandFor(event);
    if (!command || document.querySelector("dialog[open]")) return;

    event.preventDefault();
    event.stopPropagation();
    // A key that is held down must not pile up steps.
    if (!event.repeat || control.state.phase !== "moving") perform(command);
  });
  return { state, isCurrent, current, perform };
}
