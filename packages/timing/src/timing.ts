/**
 * The observer that turns committed blocks into the jobs of the timing model. It needs nothing
 * interpreted but MCOPY and MSET, and sees the same in either engine.
 */
import { memoize, nodesOf, readsAccumulator } from "@linx/isa";
import {
  type BodyCounts,
  type CountedSite,
  type Focus,
  type Launch,
  type LoadedBlock,
  noBlocks,
  type Observer,
  type Machine as State,
  type Task,
  type Tile,
  Traffic,
  tileWorkOf,
} from "@linx/simulator";
import { bodyWorkOf } from "./body-work.ts";
import type { Work } from "./costs.ts";
import type { Machine } from "./machine.ts";
import { Model } from "./model.ts";
import { Reloads } from "./reloads.ts";
import { type Cycles, type Locate, reportOf } from "./report.ts";
import { type TimelineBar, timeline } from "./timeline.ts";

export interface TimingOptions {
  readonly machine: Machine;
  readonly locate: Locate;
  /** Takes the bars in the order in which they end. */
  readonly onBar?: (bar: TimelineBar) => void;
}

/** The number of no block. */
const none = -1;

export class Timing implements Observer {
  readonly focus: Focus = { ...noBlocks, includes: movesMemory };

  readonly #state: State;
  readonly #options: TimingOptions;
  readonly #model: Model;
  readonly #reloads = new Reloads();

  /** The number of the block that made each live tile, by where its bytes are. */
  readonly #makers = new Map<number, number>();
  #lastProduct = none;
  #lastStore = none;
  #lastMemoryBlock = none;
  /** The count of instructions when the last job committed, and when the running block began. */
  #decoded = 0;
  #entered = 0;

  /** Of the running block. */
  #traffic: Traffic | undefined;
  #work: Work | undefined;
  #producers: number[] = [];
  #outputs: readonly (Tile | undefined)[] = [];

  constructor(state: State, options: TimingOptions) {
    const { machine, locate, onBar } = options;
    this.#state = state;
    this.#options = options;
    this.#model = new Model(
      machine,
      state.lanes,
      onBar && timeline(locate, onBar),
    );
  }

  enterBlock(block: LoadedBlock): void {
    const isMeasured = block.tileFunction || movesMemory(block);
    const { lineBytes } = this.#options.machine;
    this.#traffic = isMeasured ? new Traffic(lineBytes) : undefined;
    this.#entered = this.#state.instructions;
    this.#work = undefined;
    this.#producers = [];
  }

  takeOver(block: LoadedBlock): void {
    this.enterBlock(block);
  }

  memoryAccess(_: unknown, address: number, size: number): void {
    this.#traffic?.add(address, size);
  }

  performTiles(task: Task): void {
    const work = tileWorkOf(task, this.#traffic as Traffic);
    this.#work = work;
    if (readsAccumulator(task.plan.operation))
      this.#producers.push(this.#lastProduct);
    if ("requests" in work) this.#producers.push(this.#lastMemoryBlock);
    if (work.kind === "product") this.#lastProduct = this.#state.blocks;
    if (work.kind === "store") this.#lastStore = this.#state.blocks;
  }

  /** A memory block acquires and releases: it follows earlier stores, and later accesses follow it. */
  countBody(launch: Launch, counts: BodyCounts): void {
    this.#work = bodyWorkOf(launch, counts, this.#options.machine.lineBytes);
    if (launch.kind.rules.noMemory) return;

    this.#producers.push(this.#lastStore, this.#lastMemoryBlock);
    this.#lastMemoryBlock = this.#state.blocks;
  }

  commitTiles(
    outputs: readonly (Tile | undefined)[],
    inputs: readonly (Tile | undefined)[],
  ): void {
    const makers = this.#makers;
    this.#outputs = outputs;
    for (const tile of inputs)
      if (tile) this.#producers.push(makers.get(tile.bytes.byteOffset) ?? none);
    for (const tile of outputs)
      if (tile) makers.set(tile.bytes.byteOffset, this.#state.blocks);
  }

  leaveBlock(block: LoadedBlock): void {
    const isMove = movesMemory(block);
    const work = isMove ? moveOf(this.#traffic as Traffic) : this.#work;
    if (!work) return;

    const { blocks, instructions } = this.#state;
    this.#model.decode(blocks, this.#entered + block.length - this.#decoded);
    this.#decoded = instructions;
    this.#model.dispatch({
      block,
      number: blocks - 1,
      work,
      producers: this.#producers,
      isAwaited: isMove || block.bindings.outputs.length > 0,
      isReload: this.#reloads.note(work, this.#outputs),
    });
  }

  /** Once the run has ended. The counts say where the scalar instructions were. */
  report(counted: readonly CountedSite[]): Cycles {
    const { blocks, instructions } = this.#state;
    this.#model.decode(blocks, instructions - this.#decoded);
    return reportOf(this.#model, counted, this.#options.locate);
  }
}

function moveOf({ lines }: Traffic): Work {
  return { kind: "template", requests: lines };
}

/** Whether the block is an MCOPY or an MSET. */
function movesMemory(block: LoadedBlock): boolean {
  return block.kind.model === "template" && callsMove(block);
}

const callsMove = memoize(({ steps }: LoadedBlock) =>
  nodesOf(steps.flatMap(({ effects }) => effects)).some(
    (node) =>
      node.op === "intrinsic" &&
      (node.name === "copyMemory" || node.name === "setMemory"),
  ),
);
