/** The machine where it stands, with what has changed since an earlier stop. */
import type { Code, Debugger, Inspection } from "@linx/debugger";
import { hex } from "@linx/diagnostics";
import {
  type BargField,
  bargFieldsOf,
  ggprNames,
  outputName,
  sourceName,
  tileName,
} from "@linx/isa";
import type {
  Machine,
  Position,
  StateRow,
} from "../../protocol/machine-views.ts";
import { groupOf, type RaceLog } from "./lanes.ts";
import type { SourceMap } from "./source-map.ts";
import { tilesOf } from "./tiles.ts";

type Row = Omit<StateRow, "isChanged">;

export function machineOf(
  { state, code }: Debugger,
  map: SourceMap,
  races: RaceLog,
  earlier: Machine | undefined,
): Machine {
  const word = (name: string, bits: bigint): Row => {
    const unsigned = BigInt.asUintN(64, bits);
    const meaning = code.nameOf(Number(unsigned)) ?? BigInt.asIntN(64, bits);
    return { name, value: hex(unsigned), meaning: String(meaning) };
  };

  const group = state.group();
  const { inputs = [], outputs = [] } = group ?? {};
  const registers = state
    .registers()
    .map((bits, at) => word(`${ggprNames[at]}`, bits));
  const queues = state.queues().map(([name, bits]) => word(name, bits));
  const formals = [
    ...inputs.map((bits, index) =>
      word(sourceName({ file: "input", index }), bits),
    ),
    ...outputs.map((bits, index) => word(outputName(index), bits)),
  ];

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

function marked(
  rows: readonly Row[],
  earlier: readonly Row[] = [],
): StateRow[] {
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

function rowsOf(facts: NamedValues): Row[] {
  return Object.entries(facts)
    .filter(([, value]) => value !== "")
    .map(([name, value]) => ({ name, value }));
}

/** By name. One that does not apply is empty. */
type NamedValues = Readonly<Record<string, string>>;

/** The fields of BARG that the kind of the running block has. */
function bargOf(state: Inspection, code: Code): NamedValues {
  const block = state.block();
  if (!block) return {};

  const { kind, branch, bindings } = block;
  const next = placeOf(code, BigInt.asUintN(64, state.barg.next));
  const facts: Record<BargField, NamedValues> = {
    BPCN: { BPCN: next },
    TYPE: { TYPE: branch },
    TAKEN: { TAKEN: `${Number(state.barg.taken)}` },
    LRA: { LRA: next },
    RegDst: Object.fromEntries(
      bindings.outputs.map((index, at) => [
        `RegDst${at}`,
        `${ggprNames[index]}`,
      ]),
    ),
    "AQ, RL": {
      "AQ, RL": `${Number(bindings.acquires)}, ${Number(bindings.releases)}`,
    },
  };

  return Object.assign(
    { BPC: placeOf(code, block.address), BlockType: kind.name },
    ...bargFieldsOf(kind).map((field) => facts[field]),
  );
}

function progressOf(state: Inspection, code: Code): NamedValues {
  const block = state.block();
  if (!block) return {};

  const { body, bindings } = block;
  return {
    TPC: placeOf(code, state.address),
    Body: body ? placeOf(code, body.address) : "",
    GroupID: String(state.group()?.number ?? ""),
    Inputs: [
      ...bindings.inputs.map((index) => ggprNames[index]),
      ...bindings.inputTiles.map((tile) => tileName(tile).toUpperCase()),
    ].join(", "),
  };
}

function placeOf(code: Code, address: number | bigint): string {
  return `${hex(address)} ${code.nameOf(Number(address)) ?? ""}`.trim();
}
