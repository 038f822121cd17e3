/** One run of the program from its start or from a checkpoint, which goes only forward and can stop at any position. */
import { memoize } from "@linx/isa";
import {
  type Focus,
  type Group,
  type LoadedBlock,
  type Observer,
  Pause,
  type Progress,
  type Session,
  Snapshot,
} from "@linx/simulator";
import { type Checkpoint, withCheckpoint } from "./checkpoints.ts";
import type { Edit, History } from "./history.ts";
import { CheckpointTimer, SliceSize } from "./pacing.ts";
import {
  earlierOf,
  isBefore,
  never,
  type Position,
  startOfBlock,
  startOfGroup,
  type Time,
} from "./time.ts";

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

/** The host has asked to stop. If the run was in a translated body, it has ended there. */
export class Interruption extends Error {}

/** A long replay leaves a checkpoint this many blocks before its end, for the steps back that will follow. */
const leadIn = 1024;
/** Of a slice. A trap in translated code costs the interpretation of its part of the launch. */
const largest = { blocks: 2 ** 24, groups: 1024 };

export class Playback {
  readonly session: Session;
  /** The last position that the interpreter has reached. It is the present one unless the run has ended. */
  position: Position | undefined;
  /** If translated code has ended the run in a body, a start of a group at or before that place. */
  lastGroupStart = never;

  readonly #history: History;
  readonly #timer: CheckpointTimer;
  readonly #slice = new SliceSize(largest.blocks);
  readonly #partOf = memoize((_: LoadedBlock) => new SliceSize(largest.groups));
  /** The checkpoint that it has started from, or has taken since. */
  #snapshot: Snapshot | undefined;
  #answers: number;
  #edits: number;

  /** The session reads its focus before each block, and each part of a launch. With none, all is interpreted. */
  readonly #observer: Observer & { focus?: Focus };
  #search = runThrough;
  #after = never;
  #until = never;
  #isInterrupted = false;
  #mustVisitNext = false;

  #group: Group | undefined;
  #groups = 0;
  /** The time in blocks of the last launch that was run in parts. */
  #divided: number | undefined;
  #ticksInGroup = 0;

  constructor(history: History, session: Session, from?: Checkpoint) {
    this.session = session;
    this.#history = history;
    this.#timer = new CheckpointTimer(history.target.checkpointInterval);
    this.#snapshot = from?.snapshot;
    this.#answers = from?.answers ?? history.answersOfLoading;
    this.#edits = from?.edits ?? 0;

    this.#observer = this.#newObserver();
    session.watch(this.#observer);
    session.pollWith((inBody) => {
      // Translated code has no position to stop at, so the run must end there.
      const isTranslated = inBody !== undefined && !this.#group;
      if (!this.#poll(isTranslated) || !isTranslated) return false;
      if (this.#divided === session.machine.blocks)
        this.lastGroupStart = startOfGroup(
          session.machine.blocks,
          inBody.group,
        );
      return true;
    });
  }

  /** Lets it take checkpoints in a launch, and translate the groups that it need not see. */
  divideLaunches(): this {
    this.session.divider.sizeOfNext = (progress) => this.#beginPart(progress);
    return this;
  }

  /** The end of the run comes after all the positions of its group, or else of its block. */
  get now(): Time {
    const { session, position } = this;
    const { blocks } = session.machine;
    if (!session.ending) return position ?? { blocks, groups: 0, tick: -1 };

    const isInGroup = position?.group && position.blocks === blocks;
    const groups = isInGroup ? position.groups : Infinity;
    return { blocks, groups, tick: Infinity };
  }

  /** False after its end, and in an atomic block, which can only be read. */
  get canGoOn(): boolean {
    return !this.session.ending && !this.session.pause?.isFinal;
  }

  /** Searches the positions that follow `after`. If it finds none, it stops at the first at or after `until`. */
  run(search: Search, until: Time, after: Time = this.now): void {
    const { session } = this;
    const { recording } = this.#history;
    const { machine, pause } = session;
    this.#search = search;
    this.#after = after;
    this.#until = until;
    this.#isInterrupted = false;

    recording.position = this.#answers;
    this.#timer.start();
    while (!session.ending && (!session.pause || session.pause === pause)) {
      this.#refocus();
      const blocks = this.#nextStop.blocks - machine.blocks;
      const lead = search === runThrough && blocks > leadIn ? leadIn : 0;
      const slice = this.#slice.next();
      session.advance(Math.max(1, Math.min(slice, blocks - lead)));
      const isWanted = lead > 0 && slice >= blocks - lead;
      if (!session.ending && !session.pause)
        this.#timer.ifDue(() => this.#takeCheckpoint(), isWanted);
    }
    this.#timer.stop();
    this.#answers = recording.position;
    if (this.#isInterrupted) throw new Interruption();
  }

  /** Changes the machine where it stands, for all later replays too. */
  edit(edit: Edit): void {
    this.#history.rewrite(this.now, this.#answers, edit, () =>
      edit({ machine: this.session.machine, group: this.#group }),
    );
    this.#edits = this.#history.edits.length;
  }

  /** The next position that must be interpreted, whatever the search is. */
  get #nextStop(): Time {
    const { time = never } = this.#history.edits[this.#edits] ?? {};
    return earlierOf(this.#until, time);
  }

  #refocus(
    isAtStop = this.session.machine.blocks >= this.#nextStop.blocks,
  ): void {
    const seesAll = isAtStop || this.#mustVisitNext || this.#isInterrupted;
    this.#observer.focus = seesAll ? undefined : this.#search.focus;
  }

  #poll(isTranslated: boolean): boolean {
    const wouldLoseWork = isTranslated || this.#search === runThrough;
    if (!this.#history.target.isInterrupted?.(wouldLoseWork)) return false;

    this.#isInterrupted = true;
    this.#refocus();
    return true;
  }

  /** Returns how many groups the part has. Those that are to be interpreted go one by one. */
  #beginPart(progress: Progress): number {
    const { blocks } = this.session.machine;
    const { launch, groups } = progress;
    this.#divided = blocks;
    this.#group = undefined;
    this.#groups = groups;
    this.position &&= { ...this.position, group: undefined };
    this.lastGroupStart = startOfGroup(blocks, groups);
    if (groups > 0) {
      this.#timer.ifDue(() => this.#takeCheckpoint(progress));
      this.#poll(false);
    }

    const stop = this.#nextStop;
    const beforeStop =
      stop.blocks > blocks ? Infinity : stop.groups - 1 - groups;
    this.#refocus(beforeStop <= 0);
    const isSeen = this.#observer.focus?.includes(launch.block) ?? true;
    return isSeen ? 1 : Math.min(beforeStop, this.#partOf(launch.block).next());
  }

  #takeCheckpoint(progress?: Progress): void {
    const { session } = this;
    const history = this.#history;
    const { blocks } = session.machine;
    const last = this.#snapshot ?? history.origin;
    this.#snapshot = new Snapshot(session, last, progress);
    history.checkpoints = withCheckpoint(history.checkpoints, {
      time: progress
        ? startOfGroup(blocks, progress.groups)
        : startOfBlock(blocks),
      snapshot: this.#snapshot,
      answers: history.recording.position,
      edits: this.#edits,
    });
  }

  #newObserver(): Observer {
    return {
      readsFloatFlags: this.#history.keepsFloatFlags,
      enterBlock: (block) => {
        this.#group = undefined;
        this.#groups = 0;
        if (block.body)
          this.lastGroupStart = startOfGroup(this.session.machine.blocks, 0);
        this.#reach(block.address);
      },
      takeOver: () => {
        this.#group = undefined;
        this.#groups = 0;
      },
      enterGroup: (group) => {
        this.#group = group.isTakenOver ? undefined : group;
        this.#groups += 1;
        this.#ticksInGroup = 0;
      },
      enterStep: (address) => this.#reach(address),
      leaveStep: () => {
        this.#ticksInGroup += 1;
      },
      leaveGroup: (stop) => {
        if (stop !== undefined) this.#reach(stop);
      },
      memoryAccess: (kind, address, size) => {
        const by = this.position;
        if (!by || isBefore(by, this.#after)) return;
        if (!this.#search.access?.(kind, address, size, by)) return;

        this.#mustVisitNext = true;
        this.#refocus();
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
    const group = this.#group;
    if (block.body && !group && this.#groups > 0) return;

    // A side exit may enter a scalar block halfway, so its ticks are byte offsets, not counts.
    const tick = group ? this.#ticksInGroup : address - block.address;
    const { blocks } = machine;
    const groups = this.#groups;
    const position = { blocks, groups, tick, block, address, group };

    this.position = position;
    this.#repeatEdits(position);
    if (!isBefore(this.#after, position)) return;

    this.#after = position;
    this.#mustVisitNext = false;
    this.#refocus();
    const isFound = this.#search.visit(position);
    if (isFound || this.#isInterrupted || !isBefore(position, this.#until))
      throw new Pause();
  }

  #repeatEdits(position: Position): void {
    for (;;) {
      const next = this.#history.edits[this.#edits];
      if (!next || isBefore(position, next.time)) return;

      next.edit({ machine: this.session.machine, group: position.group });
      this.#edits += 1;
    }
  }
}
