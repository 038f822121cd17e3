/** The buttons that move the program, and what it runs with. */
import type { JSX } from "preact";
import { laneCounts, type Settings } from "./hooks/use-settings.ts";
import { type Command, shortcuts } from "./state/commands.ts";
import { Icon, type IconName } from "./widgets/icon.tsx";

interface Props {
  readonly isMoving: boolean;
  /** A step lets the next one wait, and a run of an earlier version gives way to this one. */
  readonly canMove: boolean;
  readonly canContinue: boolean;
  readonly canGoBack: boolean;
  readonly settings: Settings;
  readonly onSettings: (settings: Settings) => void;
  readonly onCommand: (command: Command) => void;
}

export function Toolbar(props: Props): JSX.Element {
  const { isMoving, canMove, canContinue, canGoBack, settings, onSettings } =
    props;

  // A button that is truly disabled would lose the focus in the middle of a step.
  const button = (
    name: keyof typeof shortcuts & IconName,
    label: string,
    isEnabled = canMove,
  ): JSX.Element => {
    const { command, description, keys } = shortcuts[name];
    return (
      <button
        type="button"
        class={name}
        title={`${description} (${keys.replace("Control", "Ctrl")})`}
        aria-keyshortcuts={keys}
        aria-disabled={!isEnabled}
        onClick={() => isEnabled && props.onCommand(command)}
      >
        <Icon name={name} />
        {label}
      </button>
    );
  };

  return (
    <div class="toolbar">
      <fieldset aria-label="Run">
        {button("run", canContinue ? "Continue" : "Run")}
        {button("stop", "Stop", isMoving)}
        {button("restart", "Restart")}
      </fieldset>

      <fieldset aria-label="Step">
        <span aria-hidden="true">Step</span>
        <span class="joined">
          {button("block", "Block")}
          {button("group", "Group")}
          {button("instruction", "Instruction")}
        </span>
        {button("back", "Back", canGoBack && canMove)}
      </fieldset>

      <fieldset aria-label="Run to the next">
        <span aria-hidden="true">Next</span>
        <span class="joined">
          {button("kernel", "Kernel")}
          {button("tile", "Tile")}
        </span>
      </fieldset>

      <fieldset aria-label="Machine" class="settings">
        <label title="How many lanes a group has">
          Lanes
          <select
            value={settings.lanes}
            onChange={({ currentTarget: { value } }) =>
              onSettings({ ...settings, lanes: Number(value) })
            }
          >
            {laneCounts.map((count) => (
              <option key={count} value={count}>
                {count}
              </option>
            ))}
          </select>
        </label>
        <label title="Finds races and unwritten reads. A run is much faster without it.">
          <input
            type="checkbox"
            checked={settings.sanitize}
            onChange={({ currentTarget: { checked } }) =>
              onSettings({ ...settings, sanitize: checked })
            }
          />
          Sanitizer
        </label>
      </fieldset>
    </div>
  );
}
