/** BARG, the queues and the registers, with what the last motion has changed. */
import type { JSX } from "preact";
import type { StateRow } from "../../protocol/machine-views.ts";
import { shortcuts } from "../state/commands.ts";
import { Empty } from "./empty.tsx";
import type { PanelProps } from "./props.ts";

export function RegistersPanel({
  machine,
  onCommand,
}: PanelProps): JSX.Element {
  if (!machine)
    return (
      <Empty
        icon="registers"
        title="Nothing is running"
        action={{
          label: "Start at the first block",
          perform: () => onCommand(shortcuts.restart.command),
        }}
      >
        Step through the program to watch its registers, BARG and queues change.
      </Empty>
    );

  const { barg, progress, queues, formals, registers, group } = machine;
  return (
    <div class="registers">
      <Rows title="BARG" rows={barg} />
      <Rows title="Block" rows={progress} />
      <Rows
        title={group ? `Queues of group ${group.number}` : "Queues"}
        rows={queues}
      />
      <Rows title="Formals" rows={formals} />
      <Rows title="Registers" rows={registers} />
    </div>
  );
}

interface RowsProps {
  readonly title: string;
  readonly rows: readonly StateRow[];
}

function Rows({ title, rows }: RowsProps): JSX.Element | null {
  if (rows.length === 0) return null;

  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      <dl>
        {rows.map(({ name, value, isChanged, meaning }) => (
          <div
            key={name}
            data-changed={isChanged || undefined}
            data-zero={meaning === "0" || undefined}
          >
            <dt>{name}</dt>
            <dd title={value}>
              {value}
              {isChanged && <span class="unseen"> (changed)</span>}
            </dd>
            {meaning && (
              <dd class="meaning" title={meaning}>
                {meaning}
              </dd>
            )}
          </div>
        ))}
      </dl>
    </section>
  );
}
