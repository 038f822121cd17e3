/** The grid of a separated block: its groups, the lanes of the running one, and the races among them. */
import type { Finding } from "@linx/blocks";
import type { GroupView, Inspection } from "@linx/debugger";
import { getOrInsert, hex, shortenNames } from "@linx/diagnostics";
import { sourceName } from "@linx/isa";
import type {
  Group,
  GroupRow,
  Launch,
  Race,
  Reading,
} from "../../protocol/machine-views.ts";
import { textOf } from "./readings.ts";
import type { SourceMap } from "./source-map.ts";

const rowsShown = 20;

/** One run of a separated block. */
interface Entry {
  readonly kind: string;
  readonly line?: number;
  readonly grid: GroupView["grid"];
  readonly races: Race[];
  /** By group, the lanes that take part in them. Undefined stands for all. */
  readonly racers: Map<number, Set<number | undefined>>;
}

export class RaceLog {
  readonly #map: SourceMap;
  /** By how many blocks were committed before theirs. */
  readonly #entries = new Map<number, Entry>();

  constructor(map: SourceMap) {
    this.#map = map;
  }

  /** The program stands where the finding was made. One without parties is no race. */
  add({ code, message, parties }: Finding, state: Inspection): void {
    const entry = this.#entryAt(state);
    if (!entry || !parties) return;

    entry.races.push({
      code,
      message: shortenNames(message),
      parties: parties.map(({ group, mark: [address, text = ""] }) => ({
        group,
        line: this.#map.lineAt(address),
        text,
      })),
    });
    this.#entries.set(state.blocks, entry);
  }

  /** A race that an earlier run of its block has reported is not marked again. */
  addRacer(group: number, lane: number | undefined, state: Inspection): void {
    const racers = this.#entries.get(state.blocks)?.racers;
    if (racers) getOrInsert(racers, group, () => new Set()).add(lane);
  }

  launchesAt(state: Inspection): Launch[] {
    const running = this.#entryAt(state);
    const past = [...this.#entries]
      .filter(([blocks]) => blocks < state.blocks)
      .map(([, entry]) => launchOf(entry, Infinity));
    return running
      ? [launchOf(running, state.group()?.number ?? 0), ...past]
      : past;
  }

  #entryAt(state: Inspection): Entry | undefined {
    const block = state.block();
    const grid = state.group()?.grid;
    if (!block || !grid) return undefined;

    const line = this.#map.lineAt(block.address);
    const fresh = {
      kind: block.kind.name,
      line,
      grid,
      races: [],
      racers: new Map(),
    };
    return this.#entries.get(state.blocks) ?? fresh;
  }
}

function launchOf(
  { kind, line, grid, races, racers }: Entry,
  running: number,
): Launch {
  const { bounds, groups } = grid;
  const named = races.flatMap(({ parties }) => parties.map((at) => at.group));

  const focus = running < groups ? running : (named[0] ?? 0);
  const count = Math.min(groups, rowsShown);
  const first = Math.max(0, Math.min(focus - rowsShown / 2, groups - count));
  const near = Array.from({ length: count }, (_, at) => first + at);

  const stateOf = (group: number): GroupRow["state"] => {
    if (group === running) return "running";
    return group < running ? "done" : "waiting";
  };
  const rows = [...new Set([...near, ...named])]
    .sort((a, b) => a - b)
    .map((group) => {
      const size = grid.sizeOf(group);
      const lanes = racers.get(group);
      const racing = [...Array(size).keys()].filter(
        (lane) => lanes?.has(lane) || lanes?.has(undefined),
      );
      return { group, state: stateOf(group), size, racing };
    });
  return { kind, line, bounds, groups, rows, races: [...races] };
}

export function groupOf(group: GroupView): Group {
  const { grid, number, size, mask } = group;
  const dimensions = ([0, 1, 2] as const).filter(
    (dimension) => dimension === 0 || grid.bounds[dimension] > 1,
  );

  const lanes = Array.from({ length: size }, (_, lane) => ({
    isActive: group.isActive(lane),
    counters: dimensions.map((at) => grid.iterationOf(number, lane)[at]),
  }));
  const vectors = group.vectors().map(({ name, bits, lanes, releasedBy }) => {
    const read = (reading: Reading): string[] =>
      lanes.map((value) => textOf(value, bits, reading));
    const values = {
      signed: read("signed"),
      float: read("float"),
      hex: read("hex"),
    };
    return { name, bits, isReleased: releasedBy !== undefined, values };
  });
  const counterNames = dimensions.map((dimension) =>
    sourceName({ file: "counter", dimension }),
  );
  vectors.sort((a, b) => Number(a.isReleased) - Number(b.isReleased));
  return { number, mask: hex(mask), counterNames, lanes, vectors };
}
