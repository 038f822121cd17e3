/** One run of the program from its start, which goes only forward and can stop at any position. */
import {
  type Focus,
  type Group,
  type LoadedBlock,
  type Observer,
  Pause,
  type Session,
} from "@linx/simulator";

/** Logical time. A position has the same time in every replay, on either engine. */
export interface Time {
  /** How many blocks have been committed. */
  readonly blocks: number;
  /** Zero at the header, and rising through the block. */
  readonly tick: number;
}

/** Where a run can stop: before a header, an instruction, or the BSTOP of a group. */
export interface Position extends Time {
  readonly block: LoadedBlock;
  readonly address: number;
  readonly group?: Group;
  /** The tick at which the group started, or zero outside a body. */
  readonly groupStart: number;
}

export const never: Time = { blocks: Infinity, tick: 0 };

export function startOfBlock(blocks: number): Time {
  return { blocks, tick: 0 };
}

export function isBefore(a: Time, b: Time): boolean {
  return a.blocks < b.blocks || (a.blocks === b.blocks && a.tick < b.tick);
}

/** What is looked for in a part of the run. */
export interface Search {
  /** Without one, every position is visited. */
  readonly focus: Focus | undefined;
  /** Returns true to stop there. */
  visit(position: Position): boolean;
  /** Returns true if the next position must be visited, in focus or not. */
  access?(
    kind: "load" | "store",
    address: number,
    size: number,
    by: Position,
  ): boolean;
  laneAccess?(address: number, size: number, lane: number): void;
}

export const runThrough: Search = {
  focus: { includes: () => false, accesses: { load: [], store: [] } },
  visit: () => false,
};

/**
 * Called at safepoints, and returns true to stop the program. A stop in a replay or in a
 * translated body loses the work done there, so a host that only wants to yield should wait for a
 * better time.
 */
export type Poll = (wouldLoseWork: boolean) => boolean;

/** The host has asked to stop. If the run was in a translated body, it has ended there. */
export class Interruption extends Error {}

export class Playback {
  readonly session: Session;
  /** The last position that the interpreter has reached. It is the present one unless the run has ended. */
  position: Position | undefined;

  /** The session reads its focus before each block. With none, every block is interpreted. */
  readonly #observer: Observer & { focus?: Focus };
  #search = runThrough;
  #after: Time = { blocks: -1, tick: 0 };
  #until: Time = this.#after;
  #isInterrupted = false;
  #group: Group | undefined;
  #groupStart = 0;
  #ticksInBody = 0;

  constructor(session: Session, isInterrupted: Poll) {
    this.session = session;
    this.#observer = this.#newObserver();
    session.watch(this.#observer);
    session.pollWith((inBody) => {
      // Translated code has no position to stop at, so the run must end there.
      const isTranslated = inBody !== undefined && !this.#group;
      if (!isInterrupted(isTranslated || this.#search === runThrough))
        return false;

      this.#isInterrupted = true;
      this.#observer.focus = undefined;
      return isTranslated;
    });
  }

  /** The end of the run comes after all the positions of its block. */
  get now(): Time {
    const { machine, ending } = this.session;
    if (ending || !this.position)
      return { blocks: machine.blocks, tick: ending ? Infinity : -1 };
    return this.position;
  }

  /** Searches the positions that follow `after`. If it finds none, it stops at the first at or after `until`. */
  run(search: Search, until: Time, after: Time = this.now): void {
    const { session } = this;
    const { machine, pause } = session;
    this.#search = search;
    this.#after = after;
    this.#until = until;
    this.#isInterrupted = false;

    this.#observer.focus = this.#search.focus;
    if (until.blocks > machine.blocks)
      session.advance(until.blocks - machine.blocks);

    const hasStopped = session.pause && session.pause !== pause;
    if (!hasStopped) {
      this.#observer.focus = undefined;
      session.finish();
    }
    if (this.#isInterrupted) throw new Interruption();
  }

  #newObserver(): Observer {
    return {
      readsFloatFlags: true,
      enterBlock: (block) => {
        this.#group = undefined;
        this.#ticksInBody = 0;
        this.#reach(block.address);
      },
      enterGroup: (group) => {
        this.#group = group;
        this.#groupStart = ++this.#ticksInBody;
      },
      enterStep: (address) => this.#reach(address),
      leaveStep: () => {
        this.#ticksInBody += 1;
      },
      leaveGroup: (stop) => {
        if (stop !== undefined) this.#reach(stop);
      },
      memoryAccess: (kind, address, size) => {
        const by = this.position;
        if (!by || isBefore(by, this.#after)) return;
        if (this.#search.access?.(kind, address, size, by))
          this.#observer.focus = undefined;
      },
      laneAccess: ({ space, size }, address, lane) => {
        if (space === "global" && lane !== undefined)
          this.#search.laneAccess?.(Number(address), size, lane);
      },
    };
  }

  #reach(address: number): void {
    const { machine } = this.session;
    const block = machine.barg.block as LoadedBlock;
    // A side exit may enter a scalar block halfway, so its ticks are byte offsets, not counts.
    const group = block.body && this.#group;
    const tick = group ? this.#ticksInBody : address - block.address;
    const groupStart = group ? this.#groupStart : 0;
    const { blocks } = machine;
    const position = { blocks, tick, block, address, group, groupStart };

    this.position = position;
    if (!isBefore(this.#after, position)) return;

    this.#after = position;
    if (position.blocks < this.#until.blocks)
      this.#observer.focus = this.#search.focus;
    const isFound = this.#search.visit(position);
    if (isFound || this.#isInterrupted || !isBefore(position, this.#until))
      throw new Pause();
  }
}
