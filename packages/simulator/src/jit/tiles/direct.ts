/**
 * Tile blocks within a region. A block that traps has had no effect, so the region takes a side
 * exit, and the driver runs the block again and raises the trap.
 */
import { memoize } from "@linx/isa";
import { findInputs } from "../../execute/tiles/binding.ts";
import type { Task } from "../../execute/tiles/task.ts";
import type { TileBlock, TileBlocks } from "../../execute/tiles/tile-block.ts";
import type { LoadedBlock } from "../../state/program.ts";
import { isTrap, type JitContext } from "../host.ts";
import type { Slots } from "../lanes/host/slots.ts";
import { exchange, tileCounters } from "../layout.ts";
import type { CompiledKernels } from "./kernels.ts";
import { replay } from "./replay.ts";
import { Stubs } from "./stub.ts";

export class DirectTileBlocks {
  readonly #context: JitContext;
  readonly #tileBlocks: TileBlocks;
  readonly #kernels: CompiledKernels;
  readonly #slots: Slots;
  /** The stubs that count. Each has two slots of `tileCounters`: its runs, and their requests. */
  readonly #counted: { block: LoadedBlock; task: Task; slot: number }[] = [];
  /** The stubs that rely on what an observer has found quiet. */
  readonly #checked = new Set<Stubs>();

  constructor(
    context: JitContext,
    tileBlocks: TileBlocks,
    kernels: CompiledKernels,
    slots: Slots,
  ) {
    this.#context = context;
    this.#tileBlocks = tileBlocks;
    this.#kernels = kernels;
    this.#slots = slots;
  }

  /** ESAVE and ERCOV may trap when they are half done. */
  allows(block: LoadedBlock): boolean {
    const { tileFunction, illegal, bindings } = block;
    const kind = tileFunction?.operation?.work.kind;
    return (
      kind !== undefined &&
      kind !== "save" &&
      kind !== "restore" &&
      !illegal &&
      !bindings.isAtomic &&
      !bindings.trapsAfterCommit &&
      this.#context.observers.allowDirectLaunches(block)
    );
  }

  /** For a region that is being translated. The observers may have changed since the last one was. */
  stubsOf(block: LoadedBlock): Stubs {
    const stubs = this.#stubsOf(block);
    stubs.clear();
    return stubs;
  }

  readonly #stubsOf = memoize((block: LoadedBlock): Stubs => {
    const tileBlock = this.#tileBlocks(block);
    const stubs: Stubs = new Stubs(this.#context, block, () => {
      try {
        return stubs.isDue()
          ? this.#record(block, stubs)
          : this.#serve(tileBlock);
      } catch (stop) {
        if (isTrap(stop)) return false;
        throw stop;
      }
    });
    return stubs;
  });

  reportCounts(): void {
    const { notify } = this.#context.observers;
    const take = (slot: number): number => this.#slots.take(slot);
    for (const { block, task, slot } of this.#counted)
      notify?.countTiles(block, task, take(slot), take(slot + 1));
    notify?.countLiveBytes(take(exchange.peakTileBytes));
  }

  #serve(tileBlock: TileBlock): boolean {
    const budget = this.#slots.get(exchange.tileBudget);
    const work = tileBlock.execute(budget - 1);
    if (work === undefined) return false;
    this.#slots.set(exchange.tileBudget, budget - work);
    return true;
  }

  readonly #revoke = (): void => {
    for (const stubs of this.#checked) stubs.clear();
    this.#checked.clear();
  };

  /** Serves the block, and adds a stub that makes the same calls of kernels. */
  #record(block: LoadedBlock, stubs: Stubs): boolean {
    const context = this.#context;
    const inputs = findInputs(context.machine, block);
    const tileBlock = this.#tileBlocks(block);
    const [isDone, calls] = this.#kernels.record(() => this.#serve(tileBlock));
    const { planned } = tileBlock;
    if (!isDone || !calls || !planned || planned.task.needsHost) return isDone;

    const checker = context.observers.checkerOf(block);
    const bases = checker?.quietBases?.(block, planned.task.plan, this.#revoke);
    if (checker && !bases) return true;
    if (bases) this.#checked.add(stubs);

    let slot: number | undefined;
    if (context.observers.areCounting) {
      slot = tileCounters.start / 8 + 2 * this.#counted.length;
      if (8 * slot >= tileCounters.end) return true;
      this.#counted.push({ block, task: planned.task, slot });
    }
    const run = {
      ...planned,
      block,
      calls,
      counters: slot,
      checked: bases && { inputs, bases },
    };
    stubs.add((writer) => replay(writer, context, run));
    return true;
  }
}
