/**
 * Observers see a run event by event, as it is interpreted. Counting, tracing, the sanitizer and
 * the debugger are observers.
 *
 * One with a focus lets the JIT run all else. It is then still told of each tile block and
 * separated block, and `machine.instructions` says how much scalar code has run in between.
 */
import type { Finding } from "@linx/blocks";
import type { DiagnosticCode } from "@linx/diagnostics";
import type { Effect, Load, Store, SystemRegister } from "@linx/isa";
import type { TilePlan } from "@linx/tile-model";
import type { BodyCounts } from "../state/body-counts.ts";
import type { Group, Launch } from "../state/launch.ts";
import type {
  AccessKind,
  AddressRange,
  MemoryEvents,
} from "../state/memory.ts";
import type { LoadedBlock } from "../state/program.ts";
import type { Tile } from "../state/tile-file.ts";
import type { LaunchGuard, Proof } from "./launch-guard.ts";
import type { Task } from "./tiles/task.ts";

export interface Events extends MemoryEvents {
  enterBlock(block: LoadedBlock): void;
  /** In place of `enterBlock`: translated code has run the block's steps before this one. */
  takeOver(block: LoadedBlock, step: number): void;
  /** The block has committed, and the machine's `pc` says where it goes. */
  leaveBlock(block: LoadedBlock): void;
  /** The block breaks off at a fault, and will commit to its fixup. */
  takeFixup(): void;
  /** A handler is about to run. If a block was running, it gets no `leaveBlock`. */
  takeException(finding: Finding<DiagnosticCode>): void;
  /** The handler of an interrupt is about to run. */
  takeInterrupt(): void;

  enterGroup(group: Group): void;
  /** The group just entered is resumed after an exception, with its saved registers. */
  resumeGroup(): void;
  /** `stop` is the address of its BSTOP, or undefined if it has run into a header. */
  leaveGroup(stop: number | undefined): void;

  /** An instruction of a block or of a body is about to run. If it traps, it gets no `leaveStep`. */
  enterStep(address: number, effects: readonly Effect[]): void;
  leaveStep(): void;

  /** A body has made this access, for one lane or once for its group. `stored` is zero for a load. */
  laneAccess(
    access: Load | Store,
    address: bigint,
    lane: number | undefined,
    stored: bigint,
  ): void;
  /** The running instruction has written this register. */
  systemWrite(register: SystemRegister): void;
  /** The block's work is done, and its inputs are not yet released. The outputs are by formal. */
  commitTiles(
    outputs: readonly (Tile | undefined)[],
    inputs: readonly (Tile | undefined)[],
    block: LoadedBlock,
  ): void;
  /** A tile block has done its work. `commitTiles` follows. */
  performTiles(task: Task): void;

  /** A tile block has been planned, and is about to read these sources. */
  enterTileOperation(
    block: LoadedBlock,
    plan: TilePlan,
    sources: readonly Tile[],
  ): void;
  /** A tile block is about to read padding that nothing has specified. */
  unwrittenElements(finding: Finding): void;
  /** MCOPY is about to run. */
  copy(to: bigint, from: bigint, count: bigint): void;
  /** `hl.qmt` has made a hardware queue of these bytes. */
  makeQueue(address: number, size: number): void;

  /**
   * At the end of a slice: translated code has committed a scalar block so often, with no other
   * event. An MCOPY or an MSET has stored `bulkBytes` in all.
   */
  countBlock(block: LoadedBlock, commits: number, bulkBytes: number): void;
  /** A launch is over, in either engine, though it may have trapped or been stopped. */
  countBody(launch: Launch, counts: BodyCounts): void;
  /**
   * At the end of a slice: the sum of the launches that translated code has made of a block, with
   * no other event but `countBlock`. It makes such launches only if every observer takes this, or ignores them.
   * It then runs tile blocks too. Neither they nor their accesses are announced, but the events of tiles are sent.
   */
  countLaunches(block: LoadedBlock, counts: BodyCounts): void;
  /**
   * At the end of a slice: translated code has run a task so often, with so many requests to memory
   * in all. It leaves out the events of tiles only if every observer takes this, or ignores launches.
   */
  countTiles(
    block: LoadedBlock,
    task: Task,
    runs: number,
    requests: number,
  ): void;
  /** The most bytes that were live at any of its commits. */
  countLiveBytes(bytes: number): void;
}

/**
 * The blocks that an observer must see, so that the JIT may run all others unobserved. It
 * may be shown more, and a scalar block from the middle on. A new focus flushes the code
 * cache, so keep the same object for as long as it holds.
 */
export interface Focus {
  readonly includes: (block: LoadedBlock) => boolean;
  /** Scalar accesses to these addresses are shown too, in any block. */
  readonly accesses: Readonly<Record<AccessKind, readonly AddressRange[]>>;
  readonly filters?: readonly AccessFilter[];
}

/** Translated code asks about each scalar access to the range as it makes it. Only one that does not pass is shown. */
export interface AccessFilter extends AddressRange {
  passes(kind: AccessKind, address: number, size: number): boolean;
}

/** The focus of an observer that needs nothing interpreted. */
export const noBlocks: Focus = {
  includes: () => false,
  accesses: { load: [], store: [] },
};

/** It implements the events that concern it, and never changes the machine. */
export interface Observer extends Partial<Events> {
  /** Without one, every block is interpreted. It may change at any event. */
  readonly focus?: Focus;
  /**
   * Offers a proof that a launch in its focus need not be seen. The interpreter may still finish a
   * group of it, which `isTakenOver`. `revoke` withdraws all the proofs so far.
   */
  prove?(launch: Launch, revoke: () => void): Proof | undefined;
  /** Whether translated code may run a separated block or a tile block unannounced, for as long as the focus holds. */
  ignoresLaunches?(block: LoadedBlock): boolean;
  /**
   * After a tile block in its focus has run: the bases for which it need not see the block again, until
   * `revoke`. That holds while the other registers are the same, and the tiles alike (see `notesOf`).
   */
  quietBases?(
    block: LoadedBlock,
    plan: TilePlan,
    revoke: () => void,
  ): AddressRange | undefined;
  /** Offers a check under which a launch may run translated, though it is in focus. */
  guardFor?(launch: Launch): LaunchGuard | undefined;
  /** Whether it looks at the floating-point flags, which the JIT keeps only if something does. */
  readonly readsFloatFlags?: boolean;
}

/**
 * Thrown by an observer from `enterBlock`, `enterStep` or `leaveGroup` to end the slice
 * there. The next slice goes on from that point, and sends the event again unless it was `enterBlock`.
 */
export class Pause extends Error {
  /** Set in an atomic block, whose state can then be read but not continued from. */
  isFinal = false;
}

export class Observers {
  /** Passes each event to all of them. Absent while there are none, so that events cost nothing. */
  notify: Events | undefined;
  /** Whether one of them takes counts. The engines keep them only then. */
  areCounting = false;
  #all: readonly Observer[] = [];
  /** The union of their focuses, and the focuses that it was made from. */
  #union: Focus | undefined = noBlocks;
  #focuses: readonly (Focus | undefined)[] = [];

  /** Returns the function that removes it. */
  add(observer: Observer): () => void {
    this.#set([...this.#all, observer]);
    return () => this.#set(this.#all.filter((other) => other !== observer));
  }

  /** What any of them must see, or undefined for everything. It is the same object until one of theirs changes. */
  get focus(): Focus | undefined {
    if (this.#all.some(({ focus }, at) => focus !== this.#focuses[at]))
      this.#refocus();
    return this.#union;
  }

  allowDirectLaunches(block: LoadedBlock): boolean {
    return this.#all.every(
      (each) =>
        each.ignoresLaunches?.(block) ??
        (each.countLaunches && !sees(each, block)),
    );
  }

  get needTileEvents(): boolean {
    return this.#all.some((each) => !each.countTiles && !each.ignoresLaunches);
  }

  get readFloatFlags(): boolean {
    return this.#all.some(({ readsFloatFlags }) => readsFloatFlags);
  }

  need(block: LoadedBlock): boolean {
    return this.focus?.includes(block) ?? true;
  }

  /** The observer that needs a block, if only one does. Its proof or its guard may then stand in for it. */
  checkerOf(block: LoadedBlock): Observer | undefined {
    let checker: Observer | undefined;
    for (const observer of this.#all) {
      if (!sees(observer, block)) continue;
      if (checker) return undefined;
      checker = observer;
    }
    return checker;
  }

  #set(all: readonly Observer[]): void {
    this.#all = all;
    this.notify = all.length > 0 ? broadcast(all) : undefined;
    this.areCounting = all.some((each) => each.countBlock ?? each.countBody);
    this.#refocus();
  }

  #refocus(): void {
    const focuses = this.#all.map(({ focus }) => focus);
    this.#focuses = focuses;
    this.#union = focuses.every((focus) => focus !== undefined)
      ? unionOf(focuses)
      : undefined;
  }
}

function sees({ focus }: Observer, block: LoadedBlock): boolean {
  return focus?.includes(block) ?? true;
}

function unionOf(focuses: readonly Focus[]): Focus {
  const rangesOf = (kind: AccessKind): AddressRange[] =>
    focuses.flatMap(({ accesses }) => accesses[kind]);
  return {
    includes: (block) => focuses.some((focus) => focus.includes(block)),
    accesses: { load: rangesOf("load"), store: rangesOf("store") },
    filters: focuses.flatMap(({ filters = [] }) => filters),
  };
}

const ignore = (): void => {};

// biome-ignore format: a line per subject
const ignoreAll: Events = {
  enterBlock: ignore, takeOver: ignore, leaveBlock: ignore,
  takeFixup: ignore, takeException: ignore, takeInterrupt: ignore,
  enterGroup: ignore, resumeGroup: ignore, leaveGroup: ignore,
  enterStep: ignore, leaveStep: ignore,
  laneAccess: ignore, memoryAccess: ignore, deviceStore: ignore,
  systemWrite: ignore, commitTiles: ignore,
  enterTileOperation: ignore, performTiles: ignore,
  unwrittenElements: ignore, copy: ignore, makeQueue: ignore,
  countBlock: ignore, countBody: ignore, countLaunches: ignore,
  countTiles: ignore, countLiveBytes: ignore,
};

type Listener = (...values: never[]) => void;

/** Passes each event to the observers that take it, in their order. */
function broadcast(observers: readonly Observer[]): Events {
  const listeners: Record<keyof Events, Listener> = { ...ignoreAll };
  for (const name of Object.keys(ignoreAll) as (keyof Events)[]) {
    for (const observer of observers) {
      const earlier = listeners[name];
      const own = (observer[name] as Listener | undefined)?.bind(observer);
      if (own) listeners[name] = earlier === ignore ? own : both(earlier, own);
    }
  }
  return listeners as Events;
}

function both(first: Listener, second: Listener): Listener {
  return (...values) => {
    first(...values);
    second(...values);
  };
}
