/** A separated block: its formals are bound, its groups run, and its outputs are committed. */
import { type Body, startsBlock } from "@linx/blocks";
import { type LaneKind, memoize } from "@linx/isa";
import { BodyCounts } from "../state/body-counts.ts";
import { Grid } from "../state/grid.ts";
import type { Launch } from "../state/launch.ts";
import { LocalSpace } from "../state/local-space.ts";
import type { Machine } from "../state/machine.ts";
import type { LoadedBlock } from "../state/program.ts";
import type { Tile } from "../state/tile-file.ts";
import { Trap } from "../state/traps.ts";
import { WorkLimitReached, workLeft } from "../state/work.ts";
import type { Engine, RunContext } from "./engine.ts";
import { Pause } from "./observer.ts";
import {
  checkedBoundsOf,
  commitTiles,
  discardTiles,
  findInputs,
} from "./tiles/binding.ts";

/** How many instructions every group runs: those up to the first branch. */
const leastInstructionsOf = memoize(({ address, steps }: Body): number => {
  let count = 0;
  let step = steps.get(address);
  while (step && !startsBlock(step.instruction)) {
    count += 1;
    if (step.effects.some(({ op }) => op === "branch")) break;
    step = steps.get(step.successors[0] as number);
  }
  return Math.max(count, 1);
});

/** The tiles of a launch, by formal. The scratch is one of the outputs. */
export interface BoundTiles {
  readonly inputs: readonly Tile[];
  readonly outputs: readonly (Tile | undefined)[];
  readonly scratch: Tile | undefined;
}

/**
 * Finds the input tiles, and allocates the outputs. If it traps, it has changed nothing.
 * If translated code has begun to fill the outputs, they are not cleared.
 */
export function bindTiles(
  machine: Machine,
  block: LoadedBlock,
  groups: number,
  isBegun = false,
): BoundTiles {
  const { tiles } = machine;
  const { newTiles } = block;
  const inputs = findInputs(machine, block);
  const outputs = new Array<Tile | undefined>(newTiles.length);
  let scratch: Tile | undefined;
  try {
    for (let at = 0; at < newTiles.length; at++) {
      const output = newTiles[at];
      if (output?.isScratch) {
        scratch = tiles.scratch(output.size, groups, block);
        outputs[at] = scratch;
      } else if (output) {
        outputs[at] = tiles.allocate(output, block, isBegun);
      }
    }
  } catch (trap) {
    discardTiles(machine, block, outputs);
    throw trap;
  }
  return { inputs, outputs, scratch };
}

/** Translated code may have `bound` the tiles already. */
export function bindLaunch(
  context: RunContext,
  block: LoadedBlock,
  kind: LaneKind,
  bound?: BoundTiles,
): Launch {
  const { machine, observers, schedule } = context;
  const { registers, lanes } = machine;
  const { bindings, body } = block;
  if (!body)
    throw new Trap(
      "bad-body",
      "this block has no body to run: is it a weak symbol that nothing defines?",
    );

  const [columns = 1, rows = 1, planes = 1] = checkedBoundsOf(context, block);
  const grid = new Grid([columns, rows, planes], lanes, bindings.flatGroups);
  if (grid.groups * leastInstructionsOf(body) > workLeft(context))
    throw new WorkLimitReached();

  const tiles = bound ?? bindTiles(machine, block, grid.groups);
  return {
    block,
    kind,
    body,
    grid,
    schedule: kind.isParallel ? schedule : "forward",
    inputs: bindings.inputs.map((index) => registers.ggpr(index)),
    outputs: bindings.outputs.map((index) => registers.ggpr(index)),
    spaces: {
      global: machine.memory,
      local: new LocalSpace(tiles.inputs, tiles.outputs, kind.rules),
    },
    scratch: tiles.scratch,
    counts: observers.areCounting ? new BodyCounts() : undefined,
  };
}

export function executeLaunch(
  context: RunContext,
  launch: Launch,
  engine: Engine,
): void {
  const { machine } = context;
  const { block, outputs, spaces } = launch;
  const outputTiles = spaces.local.outputs;
  try {
    const instructions = context.divider.run(machine, launch, engine);
    machine.instructions += instructions;
  } catch (stop) {
    if (stop instanceof Pause) throw stop;
    reportCounts(context, launch);
    discardTiles(machine, block, outputTiles);
    throw stop;
  }

  reportCounts(context, launch);
  block.bindings.outputs.forEach((index, at) => {
    machine.registers.setGgpr(index, outputs[at] as bigint);
  });
  commitTiles(context, block, spaces.local.inputs, outputTiles);
}

function reportCounts({ observers }: RunContext, launch: Launch): void {
  if (launch.counts) observers.notify?.countBody(launch, launch.counts);
}
