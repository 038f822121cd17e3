/** The machine where it stands, with what has changed since an earlier stop. */
import type { Code, Debugger, Inspection } from "@linx/debugger";
import { hex } from "@linx/diagnostics";
import { ggprNames, outputName, scalarQueues, sourceName } from "@linx/isa";
import type {
  Machine,
  Position,
  RegisterRow,
  StateRow,
} from "../protocol/machine-views.ts";
import { bargOf, type NamedValues, progressOf } from "./block-facts.ts";
import { groupOf, type RaceLog } from "./lanes.ts";
import type { SourceMap } from "./source-map.ts";
import { tilesOf } from "./tiles.ts";

type Unmarked<Row extends StateRow> = Omit<Row, "isChanged">;

export function machineOf(
  { state, code }: Debugger,
  map: SourceMap,
  races: RaceLog,
  earlier: Machine | undefined,
): Machine {
  const word = (name: string, bits: bigint): Unmarked<RegisterRow> => {
    const unsigned = BigInt.asUintN(64, bits);
    const meaning = code.nameOf(Number(unsigned)) ?? BigInt.asIntN(64, bits);
    return { name, value: hex(unsigned), meaning: String(meaning) };
  };

  const registers = state
    .registers()
    .map((bits, at) => word(`${ggprNames[at]}`, bits));
  const queues = scalarQueues.flatMap((queue) =>
    state
      .queue(queue)
      .map((bits, at) =>
        word(sourceName({ file: "queue", queue, distance: at + 1 }), bits),
      ),
  );
  const formals = formalsOf(state).map(([name, bits]) => word(name, bits));

  const group = state.group();
  return {
    blocks: state.blocks,
    position: positionOf(state, code, map),
    registers: marked(registers, earlier?.registers),
    barg: marked(rowsOf(bargOf(state, code)), earlier?.barg),
    progress: marked(rowsOf(progressOf(state, code)), earlier?.progress),
    queues: marked(queues, earlier?.queues),
    formals: marked(formals, earlier?.formals),
    launches: races.launchesAt(state),
    group: group && groupOf(group),
    tiles: tilesOf(state, map),
  };
}

function marked<Row extends Unmarked<StateRow>>(
  rows: readonly Row[],
  earlier: readonly StateRow[] = [],
): (Row & StateRow)[] {
  return rows.map((row) => {
    const before = earlier.find(({ name }) => name === row.name);
    return { ...row, isChanged: !!before && before.value !== row.value };
  });
}

function positionOf(
  state: Inspection,
  code: Code,
  map: SourceMap,
): Position | undefined {
  if (state.ending?.kind === "exit") return undefined;

  const line = map.lineAt(state.address);
  const block = state.block();
  if (line) return { line, blockLine: block && map.lineAt(block.address) };

  const [call] = state.callStack().frames.flatMap((at) => map.lineAt(at) ?? []);
  const library = code.nameOf(state.address) ?? hex(state.address);
  return { line: call, blockLine: call, library };
}

function rowsOf(facts: NamedValues): Unmarked<StateRow>[] {
  return Object.entries(facts)
    .filter(([, value]) => value !== "")
    .map(([name, value]) => ({ name, value }));
}

function formalsOf(state: Inspection): [name: string, bits: bigint][] {
  const { inputs = [], outputs = [] } = state.group() ?? {};
  return [
    ...inputs.map((bits, index): [string, bigint] => [
      sourceName({ file: "input", index }),
      bits,
    ]),
    ...outputs.map((bits, index): [string, bigint] => [
      outputName(index),
      bits,
    ]),
  ];
}
