/** Executes a tile block: finds its sources, plans it, allocates its outputs, performs the operation, and commits. */
import { isInteger, memoize, readsAccumulator } from "@linx/isa";
import { checkArguments, checkScalar, type TilePlan } from "@linx/tile-model";
import type { LoadedBlock } from "../../state/program.ts";
import type { Tile } from "../../state/tile-file.ts";
import { Trap, unsupported } from "../../state/traps.ts";
import { charge } from "../../state/work.ts";
import { Trapped } from "../../system/trapped.ts";
import type { RunContext } from "../engine.ts";
import {
  checkedBoundsOf,
  commitTiles,
  discardTiles,
  findAccumulator,
  findTile,
  trapOnError,
} from "./binding.ts";
import type { TileKernels } from "./kernels.ts";
import { perform } from "./perform.ts";
import { Task } from "./task.ts";

/** Whether an operation writes every byte of its outputs, so that they need no zeros first. */
const overwritesOutputs = memoize(
  ({ operation: { work }, outputs, results }: TilePlan): boolean =>
    (work.kind === "load" ||
      (work.kind === "elements" && results.length === 1)) &&
    results.every(({ size }, at) => {
      const matrix = outputs[at];
      if (!matrix) return false;
      const { valid, extent, type } = matrix;
      return (
        valid.rows === extent.rows &&
        valid.columns === extent.columns &&
        valid.rows * valid.columns * type.bits === 8 * size
      );
    }),
);

export function executeTileBlock(
  context: RunContext,
  block: LoadedBlock,
  kernels: TileKernels,
): void {
  const { plans, tileFunction } = block;
  if (!plans || !tileFunction) throw unsupported(`${block.kind.name} blocks`);

  const { machine, observers } = context;
  const { tiles } = machine;
  const { operation } = tileFunction;
  const sources = block.bindings.inputTiles.map((input) =>
    findTile(machine, input),
  );
  const accumulator =
    operation && readsAccumulator(operation)
      ? findAccumulator(machine)
      : undefined;

  const bounds = checkedBoundsOf(context, block);
  const { plan, findings, fatal } = plans.plan({
    bounds,
    sources,
    accumulator,
  });
  trapOnError(context, block, findings);
  if (fatal) throw Trapped.illegal(machine, block, fatal);
  const valueIn = (at: number): bigint => machine.registers.ggpr(at);
  trapOnError(context, block, checkArguments(block, plan, valueIn));
  // An integer that the program has computed may be meant to wrap.
  if (!isInteger(plan.type))
    trapOnError(context, block, checkScalar(block, valueIn));
  for (const finding of findings) {
    if (finding.code === "unwritten")
      observers.notify?.unwrittenElements(finding);
  }
  observers.notify?.enterTileOperation(block, plan, sources);

  const outputs: Tile[] = [];
  try {
    for (const contents of plan.results) {
      outputs.push(
        plan.operation.outputs.isAccumulator
          ? tiles.nextAccumulator(contents, block)
          : tiles.allocate(contents, block, overwritesOutputs(plan)),
      );
    }
    const task = new Task(machine, kernels, plan, sources, outputs);
    perform(task, block);
    observers.notify?.performTiles(task);
  } catch (trap) {
    discardTiles(machine, block, outputs);
    throw trap instanceof Trap ? trap.noting(plan.note) : trap;
  }

  for (const { size } of sources) charge(machine, "movedBytes", size);
  for (const { size } of outputs) charge(machine, "movedBytes", size);

  const [source] = sources;
  const [output] = outputs;
  // An output with no matrix is a plain copy of bytes. The sanitizer follows those back to their source.
  if (output && !output.holds)
    output.origin = source ? (source.origin ?? source) : "memory";
  if (accumulator) accumulator.releasedBy = block.address;
  commitTiles(context, block, sources, outputs);
}
