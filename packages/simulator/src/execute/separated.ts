/** A separated block: its formals are bound, its groups run, and its outputs are committed. */
import type { LaneKind } from "@linx/isa";
import { GroupSequence } from "../interpreter/group-sequence.ts";
import { Grid } from "../state/grid.ts";
import type { Launch } from "../state/launch.ts";
import { firstOutputWindow, LocalSpace } from "../state/local-space.ts";
import type { Machine } from "../state/machine.ts";
import type { LoadedBlock } from "../state/program.ts";
import { Trap } from "../state/traps.ts";
import { Pause } from "./pause.ts";
import {
  boundsOf,
  commitTiles,
  discardTiles,
  findTile,
} from "./tiles/binding.ts";

/** Runs all the groups of a launch, and gives the number of instructions that they ran. */
export type GroupRunner = (machine: Machine, launch: Launch) => number;

export function executeSeparated(
  machine: Machine,
  block: LoadedBlock,
  kind: LaneKind,
  runGroups: GroupRunner,
): void {
  const paused = machine.barg.groups;
  const launch = paused?.launch ?? bind(machine, block, kind);
  try {
    const instructions = paused ? paused.run() : runGroups(machine, launch);
    machine.instructions += instructions;
  } catch (stop) {
    if (stop instanceof Pause) throw stop;

    const { tiles } = launch.spaces.local;
    discardTiles(machine, block, tiles.slice(firstOutputWindow));
    throw stop;
  }
  commit(machine, launch);
}

export function interpretGroups(machine: Machine, launch: Launch): number {
  machine.barg.groups = new GroupSequence(machine, launch);
  return machine.barg.groups.run();
}

function bind(machine: Machine, block: LoadedBlock, kind: LaneKind): Launch {
  const { registers, tiles } = machine;
  const { bindings, body } = block;
  if (!body)
    throw new Trap(
      "bad-body",
      "this block has no body to run: is it a weak symbol that nothing defines?",
    );

  const bounds = boundsOf(machine, block);
  const grid = new Grid(
    [bounds[0] ?? 1, bounds[1] ?? 1, bounds[2] ?? 1],
    machine.lanes,
    bindings.flatGroups,
  );
  const inputTiles = bindings.inputTiles.map((input) =>
    findTile(machine, input),
  );
  const outputTiles = bindings.outputTiles.map((output, at) => {
    if (output?.to === "s")
      return tiles.scratch(
        output.bytes,
        grid.groups,
        block.address,
        block.isUnlimited,
      );
    return (
      output &&
      tiles.allocate(
        {
          size: output.bytes,
          producer: block.address,
          storedBits: block.storedBits[at],
        },
        block.isUnlimited,
      )
    );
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

function commit(machine: Machine, { block, outputs, spaces }: Launch): void {
  const { tiles } = spaces.local;
  block.bindings.outputs.forEach((index, at) => {
    machine.registers.setGgpr(index, outputs[at] as bigint);
  });
  commitTiles(machine, block, tiles.slice(1), tiles.slice(firstOutputWindow));
}
