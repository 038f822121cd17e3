/**
 * The observer that counts what a run does. It needs nothing interpreted: an instruction's bytes
 * follow from its meaning, so it is enough to know how often each block, and each part of a body,
 * has run. Bytes are measured only in tile blocks, in intrinsics such as MCOPY, and in the scalar
 * code that is interpreted anyway.
 */
import { getOrInsert } from "@linx/diagnostics";
import {
  type Effect,
  type Load,
  memoize,
  nodesOf,
  type Store,
} from "@linx/isa";
import { noBlocks, type Observer } from "../../execute/observer.ts";
import { linesOfRegion } from "../../execute/tiles/regions.ts";
import type { Task } from "../../execute/tiles/task.ts";
import { BodyCounts } from "../../state/body-counts.ts";
import type { Group, Launch } from "../../state/launch.ts";
import type { AccessKind } from "../../state/memory.ts";
import {
  closingOf,
  isCrossCalled,
  kindNameOf,
  type LoadedBlock,
  openingOf,
  type Step,
} from "../../state/program.ts";
import type { ObservedProgram } from "../stack/unwind.ts";
import {
  addTraffic,
  type Counts,
  noCounts,
  type Tally,
  trafficNames,
} from "./tally.ts";
import { multiplyAddsOf, productOf } from "./tile-work.ts";
import { trafficOfElements } from "./traffic.ts";

export interface CountedSite {
  readonly address: number;
  readonly kind: string;
  /** The start of its block, or of its body. */
  readonly start: number;
  /** The address of its block. A separated body is part of none. */
  readonly block?: number;
  readonly counts: Counts;
}

type CountedProgram = ObservedProgram & { readonly lineBytes: number };

/** By the address of the instruction. */
type Tallies = Map<number, Tally>;

interface CountedBlock {
  readonly block: LoadedBlock;
  commits: number;
  readonly bodyCounts: BodyCounts;
  /** Bytes. Those of a tile block are counted at its header. */
  readonly own: Tallies;
  readonly header: Tally;
  /** The bytes of its body that do not follow from `bodyCounts`. */
  readonly body: Tallies;
}

export class Counter implements Observer {
  readonly focus = noBlocks;
  peakTileBytes = 0;

  readonly #observed: CountedProgram;
  readonly #blocks = new Map<number | string, CountedBlock>();

  #running: CountedBlock | undefined;
  #group: Group | undefined;
  #instruction = 0;
  /** Where accesses are counted, if they are being measured. */
  #measured: Tally | undefined;
  /** The lanes and addresses that the running instruction has loaded, if it may evaluate a load twice. */
  #loaded: Set<string> | undefined;

  constructor(observed: CountedProgram) {
    this.#observed = observed;
  }

  enterBlock(block: LoadedBlock): void {
    this.#running = this.#countedOf(block);
    this.#measured =
      block.body || block.tileFunction ? undefined : this.#running.header;
    this.#group = undefined;
    this.#loaded = undefined;
  }

  takeOver(block: LoadedBlock, step: number): void {
    this.enterBlock(block);
    this.#addSteps(block, step, 1);
  }

  leaveBlock(): void {
    (this.#running as CountedBlock).commits += 1;
  }

  countBlock(block: LoadedBlock, commits: number, bulkBytes: number): void {
    const counted = this.#countedOf(block);
    counted.commits += commits;
    this.#addSteps(block, block.steps.length, commits);
    if (bulkBytes === 0) return;

    const { address, effects } = block.steps[0] as Step;
    const tally = tallyAt(counted.own, address);
    tally.bytesStored += bulkBytes;
    if (factsOf(effects).copies) tally.bytesLoaded += bulkBytes;
  }

  countBody({ block }: Launch, counts: BodyCounts): void {
    this.countLaunches(block, counts);
  }

  countLaunches(block: LoadedBlock, counts: BodyCounts): void {
    this.#countedOf(block).bodyCounts.addAll(counts);
  }

  enterGroup(group: Group): void {
    this.#group = group;
  }

  enterStep(address: number, effects: readonly Effect[]): void {
    const { block, own, body } = this.#running as CountedBlock;
    const { loads, hasIntrinsic, callsHost } = factsOf(effects);
    // What the host reads to serve a system call is not the program's traffic.
    const isMeasured = block.body ? hasIntrinsic : !callsHost;
    this.#instruction = address;
    this.#measured = isMeasured
      ? tallyAt(block.body ? body : own, address)
      : undefined;
    this.#loaded = loads ? new Set() : undefined;
  }

  memoryAccess(kind: AccessKind, address: number, size: number): void {
    if (this.#measured && (kind === "store" || this.#isFirstLoad(address)))
      this.#measured[trafficNames.global[kind]] += size;
  }

  /** The body's counts take every access to be to memory, so one to a device is taken off again. */
  laneAccess({ op, space, size }: Load | Store, address: bigint): void {
    const { memory } = this.#observed.machine;
    if (space === "local" || memory.holds(Number(address), size)) return;
    if (op === "load" && !this.#isFirstLoad(address)) return;

    const { body } = this.#running as CountedBlock;
    tallyAt(body, this.#instruction)[trafficNames.global[op]] -= size;
  }

  performTiles(task: Task): void {
    const { region, elements, block } = task;
    const { lineBytes } = this.#observed;
    if (elements) {
      const { bytes, coalescedLines } = trafficOfElements(task, lineBytes);
      this.#addTransfer(block, task, bytes, coalescedLines);
    } else {
      const requests = region ? linesOfRegion(region, lineBytes) : 0;
      this.countTiles(block, task, 1, requests);
    }
  }

  countTiles(
    block: LoadedBlock,
    task: Task,
    runs: number,
    requests: number,
  ): void {
    const { region, plan } = task;
    if (region) {
      const bytes = runs * region.rows * region.rowBytes;
      this.#addTransfer(block, task, bytes, requests);
    } else if (plan.operation.work.kind === "product") {
      const { header } = this.#countedOf(block);
      const { useful, shape } = productOf(task);
      header.multiplyAdds += runs * multiplyAddsOf(useful);
      header.paddedMultiplyAdds += runs * multiplyAddsOf(shape);
    }
  }

  commitTiles(): void {
    this.countLiveBytes(this.#observed.machine.tiles.liveBytes);
  }

  countLiveBytes(bytes: number): void {
    this.peakTileBytes = Math.max(this.peakTileBytes, bytes);
  }

  /** In order of their blocks' addresses, since the engines meet blocks in different orders. */
  sites(): CountedSite[] {
    const blocks = [...this.#blocks.values()].sort(
      (a, b) => a.block.address - b.block.address,
    );
    return blocks.flatMap((counted) => {
      const { block } = counted;
      const kind = kindNameOf(block);
      const body = block.body?.address ?? block.address;
      const start = block.header?.address ?? block.address;
      return [
        ...sitesOf(this.#ofBlock(counted), {
          kind,
          start,
          block: block.address,
        }),
        ...sitesOf(this.#ofBody(counted), { kind, start: body }),
      ];
    });
  }

  /** The start of a site's function, or of its body. */
  ownerOf({ block, start }: CountedSite): number {
    return block === undefined
      ? start
      : this.#observed.functions.entryOf(block);
  }

  /** The block's own instructions all count at its commit, as they do in `machine.instructions`. */
  #ofBlock({ block, commits, own }: CountedBlock): Tallies {
    const { program } = this.#observed;
    const tallies = structuredClone(own);
    tallyAt(tallies, block.address).blocks += commits;
    const around = [...openingOf(program, block), ...closingOf(program, block)];
    for (const { address } of [...around, ...block.steps])
      tallyAt(tallies, address).instructions += commits;
    return tallies;
  }

  #ofBody({ block, bodyCounts, body }: CountedBlock): Tallies {
    const { lanes } = this.#observed.machine;
    const tallies = structuredClone(body);
    if (block.body)
      tallyAt(tallies, block.body.address).groups += bodyCounts.groups;

    for (const [{ instruction }, requests] of bodyCounts.requests)
      tallyAt(tallies, instruction.address).memoryRequests += requests;

    for (const [steps, { runs, activeLanes }] of bodyCounts.bySteps) {
      for (const { instruction, effects, isPerLane } of steps) {
        const tally = tallyAt(tallies, instruction.address);
        tally.instructions += runs;
        addTraffic(tally, effects, isPerLane ? activeLanes : runs);
        if (!isPerLane) continue;
        tally.offeredLanes += lanes * runs;
        tally.activeLanes += activeLanes;
      }
    }
    return tallies;
  }

  #countedOf(block: LoadedBlock): CountedBlock {
    const { address, header } = block;
    const key = isCrossCalled(block)
      ? `${address} ${header?.address}`
      : address;
    return this.#blocks.get(key) ?? this.#startCounting(block, key);
  }

  #startCounting(block: LoadedBlock, key: number | string): CountedBlock {
    const header = noCounts();
    const counted = {
      block,
      commits: 0,
      bodyCounts: new BodyCounts(),
      own: new Map([[block.address, header]]),
      header,
      body: new Map(),
    };
    this.#blocks.set(key, counted);
    return counted;
  }

  #addTransfer(
    block: LoadedBlock,
    { plan }: Task,
    bytes: number,
    requests: number,
  ): void {
    const { header } = this.#countedOf(block);
    const { kind } = plan.operation.work;
    if (kind === "load" || kind === "gather") header.bytesLoaded += bytes;
    else header.bytesStored += bytes;
    header.memoryRequests += requests;
  }

  /** Adds the bytes of the steps before `end`, which translated code has run. */
  #addSteps(block: LoadedBlock, end: number, times: number): void {
    const { own } = this.#countedOf(block);
    for (const { address, effects } of block.steps.slice(0, end))
      addTraffic(tallyAt(own, address), effects, times);
  }

  /**
   * An expression that uses a loaded value twice, as an atomic's does, evaluates the load twice.
   * It counts once.
   */
  #isFirstLoad(address: number | bigint): boolean {
    if (!this.#loaded) return true;
    const key = `${this.#group?.lane} ${address}`;
    const isFirst = !this.#loaded.has(key);
    this.#loaded.add(key);
    return isFirst;
  }
}

const factsOf = memoize((effects: readonly Effect[]) => {
  const nodes = nodesOf(effects);
  const intrinsics = nodes.filter((node) => node.op === "intrinsic");
  return {
    loads: intrinsics.length > 0 || nodes.some(({ op }) => op === "load"),
    hasIntrinsic: intrinsics.length > 0,
    copies: intrinsics.some(({ name }) => name === "copyMemory"),
    callsHost: intrinsics.some(({ name }) => name === "systemCall"),
  };
});

function sitesOf(
  tallies: Tallies,
  { kind, start, block }: Omit<CountedSite, "address" | "counts">,
): CountedSite[] {
  return [...tallies].map(([address, counts]) => ({
    address,
    kind,
    start,
    block,
    counts,
  }));
}

function tallyAt(tallies: Tallies, address: number): Tally {
  return getOrInsert(tallies, address, noCounts);
}
