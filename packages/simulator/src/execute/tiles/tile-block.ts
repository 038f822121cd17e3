/**
 * Executes tile blocks: finds the sources, plans the block, allocates its outputs, runs its task,
 * and commits.
 *
 * Each header has an inline cache. A block in a loop nearly always meets the same bounds and the
 * same sorts of tile as last time, and a few comparisons then stand for planning and checking it.
 */
import type { Finding } from "@linx/blocks";
import { getOrInsert } from "@linx/diagnostics";
import { ggpr, isInteger, memoize, readsAccumulator } from "@linx/isa";
import {
  areSame,
  checkArguments,
  checkScalar,
  holdAlike,
  type TileContents,
  type TilePlan,
} from "@linx/tile-model";
import type { LoadedBlock } from "../../state/program.ts";
import { RegisterWatch } from "../../state/registers.ts";
import type { Tile } from "../../state/tile-file.ts";
import { Trap, unsupported } from "../../state/traps.ts";
import { Trapped } from "../../system/trapped.ts";
import type { RunContext } from "../engine.ts";
import {
  checkedBoundsOf,
  commitTiles,
  discardTiles,
  findAccumulator,
  findInputs,
  trapOnError,
} from "./binding.ts";
import { compose } from "./compose.ts";
import type { TileKernels } from "./kernels.ts";
import { Task } from "./task.ts";

/** The sources may be any that have the plan. */
type TaskOf = (plan: TilePlan, sources: readonly Tile[]) => Task;

/** A task, and what it was planned for. */
export interface Planned {
  readonly task: Task;
  readonly sources: readonly Tile[];
  readonly accumulator: Tile | undefined;
  readonly findings: readonly Finding[];
}

export type TileBlocks = (block: LoadedBlock) => TileBlock;

/** Unrolled code has many headers with one plan, and they share its task. */
export function tileBlocksOf(
  context: RunContext,
  kernels: TileKernels,
): TileBlocks {
  const tasks = new WeakMap<TilePlan, Task>();
  const taskOf: TaskOf = (plan, sources) =>
    getOrInsert(tasks, plan, () =>
      compose(new Task(context.machine, kernels, plan, sources)),
    );
  return memoize((block: LoadedBlock) => new TileBlock(context, block, taskOf));
}

export class TileBlock {
  readonly #context: RunContext;
  readonly #block: LoadedBlock;
  readonly #taskOf: TaskOf;
  readonly #readsAccumulator: boolean;
  readonly #bounds: RegisterWatch;
  /** The inputs that have rules of their own, which a base address has not. */
  readonly #arguments: RegisterWatch;

  /** Absent unless it suits the tiles and the bounds of the latest run. */
  #planned: Planned | undefined;
  #areArgumentsChecked = false;

  constructor(context: RunContext, block: LoadedBlock, taskOf: TaskOf) {
    const { registers } = context.machine;
    const { dimensions, inputs } = block.bindings;
    const operation = block.tileFunction?.operation;
    this.#context = context;
    this.#block = block;
    this.#taskOf = taskOf;
    this.#readsAccumulator = !!operation && readsAccumulator(operation);
    this.#bounds = new RegisterWatch(
      registers,
      dimensions.map(({ register }) => register).filter((n) => n !== ggpr.zero),
    );
    this.#arguments = new RegisterWatch(
      registers,
      inputs.filter((_, at) => operation?.registers[at] !== "base"),
    );
  }

  get planned(): Planned | undefined {
    return this.#planned;
  }

  /**
   * Returns the work that it has done. If it traps, nothing has changed that the program can see.
   * If it would do more than `budget`, it does nothing, and returns undefined.
   */
  execute(budget = Infinity): number | undefined {
    const context = this.#context;
    const { machine, observers } = context;
    const block = this.#block;
    const sources = findInputs(machine, block);
    const accumulator = this.#readsAccumulator
      ? findAccumulator(machine)
      : undefined;
    const { task, findings } = this.#prepare(sources, accumulator);
    if (task.work > budget) return undefined;
    if (observers.notify) this.#announce(task.plan, findings, sources);

    const outputs = this.#run(task, sources);
    observers.notify?.performTiles(task);
    machine.extraWork += task.work;

    // An output with no matrix is a plain copy of bytes. The sanitizer follows those back to their source.
    const output = outputs.length > 0 ? outputs[0] : undefined;
    if (output && !output.holds)
      output.origin = sources[0] ? (sources[0].origin ?? sources[0]) : "memory";
    if (accumulator) machine.tiles.release(accumulator, block.address);
    commitTiles(context, block, sources, outputs);
    return task.work;
  }

  /** Traps if the block breaks a rule. */
  #prepare(sources: readonly Tile[], accumulator: Tile | undefined): Planned {
    const last = this.#planned;
    if (
      this.#bounds.hasChanged() ||
      !last ||
      !suits(last, sources, accumulator)
    )
      this.#planned = undefined;
    this.#planned ??= this.#plan(sources, accumulator);

    if (this.#arguments.hasChanged()) this.#areArgumentsChecked = false;
    if (!this.#areArgumentsChecked)
      this.#checkArguments(this.#planned.task.plan);
    return this.#planned;
  }

  #plan(sources: readonly Tile[], accumulator: Tile | undefined): Planned {
    const context = this.#context;
    const block = this.#block;
    if (!block.plans) throw unsupported(`${block.kind.name} blocks`);

    const { plan, findings, fatal } = block.plans.plan({
      bounds: checkedBoundsOf(context, block),
      sources,
      accumulator,
    });
    trapOnError(context, block, findings);
    if (fatal) throw Trapped.illegal(context.machine, block, fatal);
    this.#areArgumentsChecked = false;
    return {
      task: this.#taskOf(plan, sources),
      sources,
      accumulator,
      findings,
    };
  }

  #checkArguments(plan: TilePlan): void {
    const context = this.#context;
    const block = this.#block;
    const valueIn = (at: number): bigint => context.machine.registers.ggpr(at);
    trapOnError(context, block, checkArguments(block, plan, valueIn));
    // An integer that the program has computed may be meant to wrap.
    if (!isInteger(plan.type))
      trapOnError(context, block, checkScalar(block, valueIn));
    this.#areArgumentsChecked = true;
  }

  #announce(
    plan: TilePlan,
    findings: readonly Finding[],
    sources: readonly Tile[],
  ): void {
    const { notify } = this.#context.observers;
    for (const finding of findings)
      if (finding.code === "unwritten") notify?.unwrittenElements(finding);
    notify?.enterTileOperation(this.#block, plan, sources);
  }

  /** Returns the outputs. */
  #run(task: Task, sources: readonly Tile[]): Tile[] {
    const { machine } = this.#context;
    const { results, operation, note } = task.plan;
    const block = this.#block;
    const outputs = new Array<Tile>(results.length);
    try {
      for (let at = 0; at < results.length; at++) {
        const contents = results[at] as TileContents;
        outputs[at] = operation.outputs.isAccumulator
          ? machine.tiles.nextAccumulator(contents, block)
          : machine.tiles.allocate(contents, block, task.overwritesOutputs);
      }
      task.run(block, sources, outputs);
      return outputs;
    } catch (trap) {
      discardTiles(machine, block, outputs);
      throw trap instanceof Trap ? trap.noting(note) : trap;
    }
  }
}

function suits(
  planned: Planned,
  sources: readonly Tile[],
  accumulator: Tile | undefined,
): boolean {
  // A finding may name the block that made a source, and a plan alone does not.
  const compare = planned.findings.length > 0 ? areSame : holdAlike;
  for (let at = 0; at < sources.length; at++)
    if (!compare(sources[at], planned.sources[at])) return false;
  return !accumulator || compare(accumulator, planned.accumulator);
}
