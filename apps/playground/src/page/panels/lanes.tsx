/** The grid of groups and lanes, with the mask and the races, and the running group's vectors. */
import { Fragment, type JSX } from "preact";
import type {
  Group,
  GroupRow,
  Launch,
  Race,
} from "../../protocol/machine-views.ts";
import { shortcuts } from "../state/commands.ts";
import { counted, Prose } from "../widgets/wording.tsx";
import { Empty } from "./empty.tsx";
import type { PanelProps } from "./props.ts";
import { Vectors } from "./vectors.tsx";

const cellNames = {
  done: "done",
  on: "on",
  off: "masked off",
  waiting: "waiting",
  race: "race",
};

export function LanesPanel(props: PanelProps): JSX.Element {
  const { machine, onCommand, onLine } = props;
  const { launches = [], group } = machine ?? {};
  if (launches.length === 0)
    return (
      <Empty
        icon="group"
        title="No kernel is running"
        action={{
          label: "Run into the next kernel",
          perform: () => onCommand(shortcuts.kernel.command),
        }}
      >
        A separated block runs its body in groups of lanes. They appear here,
        with the mask and any races that the sanitizer finds.
      </Empty>
    );

  return (
    <div class="lanes">
      {launches.map((launch, at) => (
        <Fragment key={at}>
          <section>
            <Heading launch={launch} />
            <Grid launch={launch} group={group} />
            {launch.races.map((race) => (
              <RaceNote key={race} race={race} onLine={onLine} />
            ))}
          </section>
          {at === 0 && group && <Vectors {...props} group={group} />}
        </Fragment>
      ))}
    </div>
  );
}

function Heading({ launch }: { readonly launch: Launch }): JSX.Element {
  const { kind, line, bounds, groups, rows } = launch;
  const lastUsed = bounds.findLastIndex((each) => each > 1);
  const used = bounds.slice(0, Math.max(0, lastUsed) + 1);
  return (
    <header>
      <h2>
        {kind} block{line && ` at line ${line}`}
      </h2>
      <p>
        {used.join(" × ")} iterations in {counted(groups, "group")}
        {rows.length < groups && `, ${rows.length} shown`}
      </p>
    </header>
  );
}

function Grid({
  launch,
  group,
}: {
  readonly launch: Launch;
  readonly group?: Group;
}): JSX.Element {
  const { rows, races } = launch;
  const width = Math.max(...rows.map(({ size }) => size));
  const lanes = Array.from({ length: width }, (_, lane) => lane);

  const cellOf = (row: GroupRow, lane: number): string => {
    if (lane >= row.size) return "";

    const isRacing = row.racing.includes(lane);
    const mask = group?.lanes[lane]?.isActive ? "on" : "off";
    return `${row.state === "running" ? mask : row.state}${isRacing ? " race" : ""}`;
  };

  return (
    <>
      <div
        class="grid"
        role="img"
        aria-label={`Groups by lanes, with ${counted(races.length, "race")} marked`}
        style={{ "--lanes": width, "--rows": rows.length }}
      >
        <div class="ruler">
          <small>lane</small>
          {lanes.map((lane) => (
            <small key={lane}>
              {lane % (width > 16 ? 8 : 1) === 0 && lane}
            </small>
          ))}
        </div>
        {rows.map((row, at) => (
          <div
            key={row.group}
            data-state={row.state}
            data-after-gap={
              (at > 0 && rows[at - 1]?.group !== row.group - 1) || undefined
            }
          >
            <small>{at === 0 ? `group ${row.group}` : row.group}</small>
            {lanes.map((lane) => (
              <i
                key={lane}
                class={`cell ${cellOf(row, lane)}`}
                title={`group ${row.group}, lane ${lane}`}
              />
            ))}
          </div>
        ))}
      </div>
      <ul class="legend" aria-hidden="true">
        {Object.entries(cellNames).map(([cell, name]) => (
          <li key={cell}>
            <i class={`cell ${cell}`} />
            {name}
          </li>
        ))}
      </ul>
    </>
  );
}

function RaceNote({
  race,
  onLine,
}: { readonly race: Race } & Pick<PanelProps, "onLine">): JSX.Element {
  return (
    <div class="race-note">
      <p>
        <strong>{race.code}</strong> <Prose text={race.message} />
      </p>
      {race.parties.map(({ line, text }) => (
        <p key={text}>
          {line && (
            <button type="button" class="link" onClick={() => onLine(line)}>
              line {line}
            </button>
          )}{" "}
          {text}
        </p>
      ))}
    </div>
  );
}
