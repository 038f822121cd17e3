/** A separated block: its formals are bound, its groups run, and its outputs are committed. */
import { type LaneKind, type TileInput, tileHands } from "@linx/isa";
import { Grid, type Iteration } from "../grid.ts";
import type { Launch } from "../launch.ts";
import { firstOutputWindow, LocalSpace } from "../local-space.ts";
import type { Machine } from "../machine.ts";
import type { LoadedBlock } from "../program.ts";
import { batchesOf } from "../schedule.ts";
import { Trap } from "../stops.ts";
import type { Tile } from "../tiles.ts";
import { describe } from "../trapped.ts";
import { Group } from "./group.ts";
import { Outputs } from "./outputs.ts";

/** Runs all the groups of a launch, and gives the number of instructions that they ran. */
export type GroupRunner = (machine: Machine, launch: Launch) => number;

export function executeSeparated(
  machine: Machine,
  block: LoadedBlock,
  kind: LaneKind,
  runGroups: GroupRunner,
): void {
  const launch = bind(machine, block, kind);
  const instructions = runGroups(machine, launch);
  commit(machine, launch);
  machine.instructions += instructions;
}

export function interpretGroups(machine: Machine, launch: Launch): number {
  const outputs = new Outputs(launch);
  let instructions = 0;
  for (const { first, count } of batchesOf(
    launch.grid.groups,
    launch.schedule,
  )) {
    for (let number = first; number < first + count; number++) {
      launch.scratch?.bytes.fill(0);
      machine.observer?.enterGroup(launch, number);
      instructions += new Group(machine, launch, outputs, number).run();
    }
  }
  outputs.finish();
  return instructions;
}

function bind(machine: Machine, block: LoadedBlock, kind: LaneKind): Launch {
  const { registers, tiles } = machine;
  const { bindings, body } = block;
  if (!body)
    throw new Trap(
      "bad-body",
      "this block has no body to run: is it a weak symbol that nothing defines?",
    );

  const grid = new Grid(
    boundsOf(machine, block),
    machine.lanes,
    bindings.flatGroups,
  );
  const inputTiles = bindings.inputTiles.map((input) =>
    findTile(machine, input),
  );
  const outputTiles = bindings.outputTiles.map((output) => {
    if (output?.to === "s")
      return tiles.scratch(output.bytes, grid.groups, block.address);
    return output && tiles.allocate(output.bytes, block.address);
  });

  return {
    block,
    kind,
    body,
    grid,
    schedule: kind.isParallel ? machine.schedule : "forward",
    inputs: bindings.inputs.map((index) => registers.ggpr(index)),
    outputs: bindings.outputs.map((index) => registers.ggpr(index)),
    spaces: {
      global: machine.memory,
      local: new LocalSpace(inputTiles, outputTiles, kind.rules),
    },
    scratch: outputTiles.find((tile) => tile?.isScratch),
  };
}

/** LB0 to LB2. One that is not set is 1. */
function boundsOf(
  { registers }: Machine,
  { bindings }: LoadedBlock,
): Iteration {
  const bounds: [number, number, number] = [1, 1, 1];
  for (const { dimension, register, offset } of bindings.dimensions) {
    bounds[dimension] = Number(
      BigInt.asUintN(16, registers.ggpr(register) + BigInt(offset)),
    );
  }
  return bounds;
}

function findTile(machine: Machine, input: TileInput): Tile {
  const name = `${tileHands[input.hand]}#${input.distance}`;
  const tile = machine.tiles.find(input);
  if (!tile) throw new Trap("B7", `no block has made the tile ${name}`);
  if (tile.releasedBy === undefined) return tile;

  const reader = describe(machine, tile.releasedBy);
  throw new Trap(
    "B7",
    `the tile ${name} was released by the block at ${reader}, which read it without \`.reuse\``,
    [tile.releasedBy, "released by this block"],
  );
}

function commit(
  { registers, tiles }: Machine,
  { block, outputs, spaces }: Launch,
): void {
  const { bindings, address } = block;
  const bound = spaces.local.tiles;

  bindings.outputs.forEach((index, at) => {
    registers.setGgpr(index, outputs[at] as bigint);
  });
  bindings.inputTiles.forEach(({ reuse }, at) => {
    const tile = bound[1 + at];
    if (tile && !reuse) tiles.release(tile, address);
  });
  bindings.outputTiles.forEach((output, at) => {
    const tile = bound[firstOutputWindow + at];
    const hand = (tileHands as readonly unknown[]).indexOf(output?.to);
    if (tile && hand >= 0) tiles.push(hand, tile);
  });
}
