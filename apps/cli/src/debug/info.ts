/** `info` and `lane`: the parts of the machine, a screenful at a time. */
import type { GroupView, TileView } from "@linx/debugger";
import {
  evaluate,
  integerIn,
  lanesOf,
  numberText,
  refuse,
  summaryOf,
} from "@linx/debugger";
import { aligned, hex } from "@linx/diagnostics";
import { bargFieldsOf, ggprNames, tileName } from "@linx/isa";
import type { Context } from "./context.ts";
import { placeText } from "./listing.ts";

const lanesPerLine = 32;
/** Of a vector, in the list of all. */
const lanesShown = 8;

function wordRow(context: Context, name: string, word: bigint): string[] {
  const bits = BigInt.asUintN(64, word);
  const symbol = context.code.nameOf(Number(bits));
  return [
    name,
    hex(bits),
    symbol ? `<${symbol}>` : String(BigInt.asIntN(64, word)),
  ];
}

export function showRegisters(context: Context, text: string): void {
  const names = text ? text.split(/\s+/) : [...ggprNames.slice(1), "pc"];
  const rows = names
    .map((name) => name.replace(/^\$/, ""))
    .map((name) =>
      wordRow(context, name, integerIn(context, evaluate(context, `$${name}`))),
    );
  context.print(...aligned(rows));
}

export function showBarg(context: Context): void {
  const { state } = context;
  const block = state.block() ?? refuse("the program has ended between blocks");
  const { kind, bindings, body } = block;
  const { next, taken } = state.barg;
  const registers = (indices: readonly number[]): string =>
    indices.map((index) => ggprNames[index]).join(", ");
  const flags = {
    atomic: bindings.isAtomic,
    acquire: bindings.acquires,
    release: bindings.releases,
  };

  const rows = [
    ["Block", `${kind.name} ${block.branch}`],
    ["BPC", context.describe(block.address)],
    ["TPC", context.describe(state.address)],
    [body ? "LRA" : "BPCN", context.describe(BigInt.asUintN(64, next))],
    [
      "TAKEN",
      bargFieldsOf(kind).includes("TAKEN") ? String(Number(taken)) : "",
    ],
    ["Body", body ? context.describe(body.address) : ""],
    ["GroupID", String(state.group()?.number ?? "")],
    ["Inputs", registers(bindings.inputs)],
    ["Outputs", registers(bindings.outputs)],
    [
      "Tiles",
      bindings.inputTiles
        .map((tile) => tileName(tile).toUpperCase())
        .join(", "),
    ],
    [
      "Attributes",
      Object.entries(flags)
        .flatMap(([name, isSet]) => (isSet ? name : []))
        .join(", "),
    ],
  ];
  context.print(...aligned(rows.filter(([, value]) => value)));
}

export function showQueues(context: Context): void {
  const { state } = context;
  const scalars = state.queues().map((entry) => wordRow(context, ...entry));
  context.print(...aligned(scalars));

  const group = state.group();
  const vectors = (group?.vectors() ?? []).map((vector) => {
    const { type, lanes } = lanesOf(group as GroupView, vector);
    const first = lanes
      .slice(0, lanesShown)
      .map((bits) => numberText(context, type, bits));
    const more = lanes.length > lanesShown ? ", ..." : "";
    const use = vector.releasedBy === undefined ? "live" : "released";
    return [
      vector.name,
      `${type.bits} bits`,
      use,
      `{${first.join(", ")}${more}}`,
    ];
  });
  context.print(...aligned(vectors));
}

export function showLanes(context: Context): void {
  const group = context.group("a group of lanes");
  const { grid, number, size, mask } = group;
  const counters = (lane: number): string =>
    `(${grid.iterationOf(number, lane).join(", ")})`;
  const marks = Array.from({ length: size }, (_, lane) =>
    group.isActive(lane) ? "#" : ".",
  );

  context.print(
    `group ${number} of ${grid.groups}, with ${size} lanes: (lc0, lc1, lc2) from ${counters(0)} to ${counters(size - 1)}`,
    `p = ${hex(mask)}, with ${marks.filter((mark) => mark === "#").length} on`,
  );
  for (let first = 0; first < size; first += lanesPerLine) {
    const line = marks.slice(first, first + lanesPerLine).join("");
    context.print(
      `${`[${first}]`.padStart(4)}  ${line.replace(/.{8}/g, "$& ")}`,
    );
  }
}

export function selectLane(context: Context, text: string): void {
  const group = context.group("a lane");
  if (text)
    context.selectLane(Number(integerIn(context, evaluate(context, text))));
  const { lane } = context;

  const rows = group.vectors().map((vector) => {
    const { type, lanes } = lanesOf(group, vector);
    const formats = type.bits >= 16 ? ["x", "d", "f"] : ["x", "d"];
    const texts = formats.map((format) =>
      numberText(context, type, lanes[lane] ?? 0n, format),
    );
    return [vector.name, ...texts];
  });
  context.print(
    `${group.grid.describe(group.number, lane)} is ${group.isActive(lane) ? "on" : "off"}`,
  );
  context.print(...aligned(rows));
}

export function showFormals(context: Context): void {
  const group = context.group("a formal");
  const { inputs = [], outputs = [] } = context.state.block()?.bindings ?? {};
  const bound = (
    prefix: string,
    words: readonly bigint[],
    registers: readonly number[],
  ): string[][] =>
    words.map((word, at) =>
      wordRow(
        context,
        `${prefix}${at} (${ggprNames[registers[at] ?? 0]})`,
        word,
      ),
    );

  context.print(
    group.grid.bounds.map((each, at) => `lb${at} = ${each}`).join(", "),
    ...aligned([
      ...bound("ri", group.inputs, inputs),
      ...bound("ro", group.outputs, outputs),
    ]),
    ...tileLines(context, group.tiles()),
  );
}

export function showTiles(context: Context): void {
  const { state } = context;
  const tiles = [...state.liveTiles(), ...(state.group()?.tiles() ?? [])];
  context.print(
    ...(tiles.length > 0 ? tileLines(context, tiles) : ["No tile is live."]),
  );
}

function tileLines(context: Context, tiles: readonly TileView[]): string[] {
  const rows = tiles.map((tile) => [
    tile.name,
    summaryOf(tile),
    `from ${placeText(context, tile.producer)}`,
  ]);
  return aligned(rows);
}
