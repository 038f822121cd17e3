/** A tile block: its sources are found, its plan is made and carried out, and its outputs are committed. */
import { readsAccumulator } from "@linx/isa";
import type { TilePlan } from "@linx/tile-model";
import type { LoadedBlock } from "../../state/program.ts";
import type { Tile } from "../../state/tile-file.ts";
import { Trap, unsupported } from "../../state/traps.ts";
import { Trapped } from "../../system/trapped.ts";
import type { RunContext } from "../engine.ts";
import {
  boundsOf,
  commitTiles,
  discardTiles,
  findAccumulator,
  findTile,
} from "./binding.ts";
import type { TileKernels } from "./kernels.ts";
import { pad } from "./padding.ts";
import { perform } from "./perform.ts";
import { Task } from "./task.ts";

export function executeTileBlock(
  context: RunContext,
  block: LoadedBlock,
  kernels: TileKernels,
): void {
  if (!block.tileFunction) throw unsupported(`${block.kind.name} blocks`);

  const { machine } = context;
  const { tiles } = machine;
  const { operation } = block.tileFunction;
  const sources = block.bindings.inputTiles.map((input) =>
    findTile(machine, input),
  );
  const accumulator =
    operation && readsAccumulator(operation)
      ? findAccumulator(machine)
      : undefined;
  const plan = planOf(context, block, sources, accumulator);

  const outputs: Tile[] = [];
  try {
    for (const facts of plan.results) {
      const isProduct = plan.operation.work.kind === "product";
      outputs.push(
        isProduct
          ? tiles.nextAccumulator(facts)
          : tiles.allocate(facts, block.isUnlimited),
      );
    }
    const task = new Task(machine, kernels, plan, sources, outputs);
    pad(task);
    perform(task, block.isUnlimited);
  } catch (trap) {
    discardTiles(machine, block, outputs);
    throw trap instanceof Trap ? trap.noting(plan.note) : trap;
  }

  const [source] = sources;
  const [output] = outputs;
  if (output && plan.remembers && !output.holds)
    output.origin = source ? (source.origin ?? source) : "memory";
  if (accumulator) accumulator.releasedBy = block.address;
  commitTiles(context, block, sources, outputs);
}

function planOf(
  { machine, program, observers }: RunContext,
  block: LoadedBlock,
  sources: readonly Tile[],
  accumulator: Tile | undefined,
): TilePlan {
  const bounds = boundsOf(machine, block);
  const { plan, findings, obstacle } = block.plans.find({
    bounds,
    sources,
    accumulator,
  });

  const illegal =
    program.firstError(findings.filter(({ isAdvice }) => !isAdvice)) ??
    obstacle;
  if (illegal) throw Trapped.illegal(machine, block, illegal);

  for (const finding of findings) {
    if (finding.code === "unwritten")
      observers.notify?.unwrittenElements(finding);
  }
  return plan as TilePlan;
}
