/** The observer that counts what a run does, at each instruction of each block. */
import { getOrInsert } from "@linx/diagnostics";
import {
  applyUnary,
  type Effect,
  type Load,
  memoize,
  nodesOf,
  type Store,
} from "@linx/isa";
import type { Observer } from "../../execute/observer.ts";
import type { Group } from "../../state/launch.ts";
import type { AccessKind } from "../../state/memory.ts";
import {
  closingOf,
  isCrossCalled,
  kindNameOf,
  type LoadedBlock,
  openingOf,
} from "../../state/program.ts";
import type { ObservedProgram } from "../stack/unwind.ts";

/** The counts of `--stats` and `--profile`. They are events, not cycles. */
export interface Tally {
  /** Committed. */
  blocks: number;
  /** Those of a body count once for each group. */
  instructions: number;
  groups: number;
  /**
   * Summed over the instructions that run in each lane: the lanes that the machine has, and those
   * that were active.
   */
  offeredLanes: number;
  activeLanes: number;
  /** From and to memory. */
  bytesLoaded: number;
  bytesStored: number;
  /** By bodies, from and to their tiles. */
  localBytesLoaded: number;
  localBytesStored: number;
}

export type Counts = Readonly<Tally>;

export function noCounts(): Tally {
  // biome-ignore format: a line per subject
  return {
    blocks: 0, instructions: 0, groups: 0,
    offeredLanes: 0, activeLanes: 0,
    bytesLoaded: 0, bytesStored: 0, localBytesLoaded: 0, localBytesStored: 0,
  };
}

export function addTo(sum: Tally, more: Counts): Tally {
  for (const name of Object.keys(sum) as (keyof Tally)[])
    sum[name] += more[name];
  return sum;
}

export interface CountedSite {
  readonly address: number;
  readonly kind: string;
  /** The start of its block, or of its body. */
  readonly start: number;
  /** The start of its function, or of its body. */
  readonly owner: number;
  readonly counts: Counts;
}

interface CountedBlock {
  readonly block: LoadedBlock;
  commits: number;
  /** By the address of the instruction. The accesses of a tile block are counted at its header. */
  readonly own: Map<number, Tally>;
  readonly body: Map<number, Tally>;
}

export class Counter implements Observer {
  peakTileBytes = 0;

  readonly #observed: ObservedProgram;
  readonly #blocks = new Map<number | string, CountedBlock>();

  #running: CountedBlock | undefined;
  #tally = noCounts();
  #group: Group | undefined;
  #activeLanes = 0;
  #isHostCall = false;
  /** The lanes and addresses that the running instruction has loaded. Undefined in a tile block. */
  #loaded: Set<string> | undefined;

  constructor(observed: ObservedProgram) {
    this.#observed = observed;
  }

  enterBlock(block: LoadedBlock): void {
    const { address, header } = block;
    const key = isCrossCalled(block)
      ? `${address} ${header?.address}`
      : address;
    const counted = getOrInsert(this.#blocks, key, () => ({
      block,
      commits: 0,
      own: new Map(),
      body: new Map(),
    }));
    this.#running = counted;
    this.#tally = tallyAt(counted.own, address);
    this.#group = undefined;
    this.#isHostCall = false;
    this.#loaded = undefined;
  }

  leaveBlock(): void {
    (this.#running as CountedBlock).commits += 1;
  }

  enterGroup(group: Group): void {
    this.#group = group;
    this.#inBody(group.launch.body.address).groups += 1;
  }

  /** `enterGroup` has just counted it a second time. */
  resumeGroup(): void {
    this.#inBody((this.#group as Group).launch.body.address).groups -= 1;
  }

  leaveGroup(stop: number | undefined): void {
    if (stop !== undefined) this.#inBody(stop).instructions += 1;
  }

  enterStep(address: number, effects: readonly Effect[]): void {
    this.#loaded = new Set();
    if (this.#group) {
      this.#tally = this.#inBody(address);
      const { activeLanes } = this.#group;
      this.#activeLanes = Number(applyUnary("popcount", activeLanes));
    } else {
      this.#tally = tallyAt((this.#running as CountedBlock).own, address);
      this.#isHostCall = callsHost(effects);
    }
  }

  leaveStep(): void {
    if (!this.#group) return;

    this.#tally.instructions += 1;
    if (!this.#group.isPerLane) return;
    this.#tally.offeredLanes += this.#observed.machine.lanes;
    this.#tally.activeLanes += this.#activeLanes;
  }

  memoryAccess(kind: AccessKind, address: number, size: number): void {
    if (this.#isHostCall) return;
    if (kind === "store") this.#tally.bytesStored += size;
    else if (this.#isFirstLoad(address)) this.#tally.bytesLoaded += size;
  }

  laneAccess({ op, space, size }: Load | Store, address: bigint): void {
    if (space !== "local") return;
    if (op === "store") this.#tally.localBytesStored += size;
    else if (this.#isFirstLoad(address)) this.#tally.localBytesLoaded += size;
  }

  commitTiles(): void {
    const { liveBytes } = this.#observed.machine.tiles;
    this.peakTileBytes = Math.max(this.peakTileBytes, liveBytes);
  }

  sites(): CountedSite[] {
    return [...this.#blocks.values()].flatMap((counted) => {
      const { block, body } = counted;
      const kind = kindNameOf(block);
      const entry = this.#observed.functions.entryOf(block.address);
      const bodyStart = block.body?.address ?? entry;
      const start = block.header?.address ?? block.address;
      return [
        ...sitesOf(this.#withCommits(counted), { kind, start, owner: entry }),
        ...sitesOf(body, { kind, start: bodyStart, owner: bodyStart }),
      ];
    });
  }

  /** Adds the block's own instructions, which all count at its commit, as they do in `machine.instructions`. */
  #withCommits({ block, commits, own }: CountedBlock): Map<number, Tally> {
    const { program } = this.#observed;
    const tallies = new Map<number, Tally>();
    for (const [address, tally] of own) addTo(tallyAt(tallies, address), tally);

    tallyAt(tallies, block.address).blocks += commits;
    const around = [...openingOf(program, block), ...closingOf(program, block)];
    for (const { address } of [...around, ...block.steps])
      tallyAt(tallies, address).instructions += commits;
    return tallies;
  }

  /**
   * An expression that uses a loaded value twice, as an atomic's does, evaluates the load twice.
   * It counts once.
   */
  #isFirstLoad(address: number | bigint): boolean {
    const key = `${this.#group?.lane} ${address}`;
    const isFirst = !this.#loaded?.has(key);
    this.#loaded?.add(key);
    return isFirst;
  }

  #inBody(address: number): Tally {
    return tallyAt((this.#running as CountedBlock).body, address);
  }
}

/** What the host reads to serve a system call is not counted as the program's traffic. */
const callsHost = memoize((effects: readonly Effect[]) =>
  nodesOf(effects).some(
    (node) => node.op === "intrinsic" && node.name === "systemCall",
  ),
);

function sitesOf(
  tallies: Map<number, Tally>,
  shared: Omit<CountedSite, "address" | "counts">,
): CountedSite[] {
  return [...tallies].map(([address, counts]) => ({
    ...shared,
    address,
    counts,
  }));
}

function tallyAt(tallies: Map<number, Tally>, address: number): Tally {
  return getOrInsert(tallies, address, noCounts);
}
