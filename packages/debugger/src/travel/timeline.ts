/**
 * Reverse execution by deterministic replay.
 *
 * Nothing is ever undone. To go to an earlier position, the program is loaded again, the last
 * checkpoint before it is restored, and the JIT runs the rest of the way. To find the last hit
 * before block 1,000,000, it replays the 256 blocks before that, then the 4,096 before those, and
 * so on until a window has one. In a long launch, windows are counted in groups. In either
 * direction, only the blocks that could stop the program are interpreted.
 *
 * No checkpoint holds the sanitizer's state, and none needs to, since a replay could find nothing
 * new. The run that has the sanitizer waits at the furthest point, and takes over again from there.
 */
import { refuse } from "../refusal.ts";
import { type Breakpoints, isIgnored } from "./breakpoints.ts";
import { type Edit, History } from "./history.ts";
import { BreakpointMatcher, type Hit } from "./matcher.ts";
import { Interruption, Playback, runThrough } from "./playback.ts";
import type { Target } from "./target.ts";
import {
  earlierOf,
  isBefore,
  never,
  type Position,
  startOfBlock,
  startOfGroup,
  type Time,
  timeOf,
} from "./time.ts";

type Goal = (position: Position) => boolean;

/** Where to stop, if no breakpoint or watchpoint comes first. */
interface Destination {
  readonly goal?: Goal;
  /** The only addresses that the goal needs to see. Without them, it sees every position. */
  readonly goalAddresses?: readonly number[];
  readonly until?: Time;
}

export interface Found {
  readonly hits: readonly Hit[];
  /** Absent if the run has ended. */
  readonly position?: Position;
  readonly reason?: "start" | "interrupted";
}

interface Candidate {
  readonly time: Time;
  readonly hits: readonly Hit[];
}

interface Window {
  /** It moves up if a long launch is found in the window. */
  start: Time;
  readonly end: Time;
  /** In blocks, and also the most groups of any launch. */
  readonly length: number;
}

/** The length of the first window. A step back seldom goes far, and each window costs a replay. */
const firstWindow = { step: 2, resume: 256 };
const growth = 16;
/** Translated code cannot stop inside a group. After an interruption there, a replay stops this far into it. */
const ticksIntoGroup = 1000;

export class Timeline {
  playback: Playback;

  readonly #breakpoints: Breakpoints;
  readonly #history: History;
  /** The run that has the target's own observer, if there is one. */
  #observed: Playback | undefined;

  constructor(
    target: Target,
    breakpoints: Breakpoints,
    keepsFloatFlags: boolean,
  ) {
    this.#breakpoints = breakpoints;
    this.#history = new History(target);
    // An observed run cannot begin to keep them later.
    this.#history.keepsFloatFlags =
      keepsFloatFlags || target.loadObserved !== undefined;
    this.#observed = this.#newObserved();
    this.playback = this.#observed ?? this.#newReplay(startOfBlock(0));
    this.playback.run(runThrough, startOfBlock(0));
  }

  close(): void {
    this.#history.recording.close();
  }

  edit(edit: Edit): void {
    if (this.playback.session.ending)
      refuse("the program has ended: go back a step to change it");
    if (this.#observed) refuse("a sanitized program cannot be changed");
    this.playback.edit(edit);
  }

  /** No checkpoint has the flags yet, so this repeats the run from its start. */
  keepFloatFlags(): void {
    const history = this.#history;
    if (history.keepsFloatFlags) return;

    try {
      this.#undoIfInterrupted(() => {
        history.keepsFloatFlags = true;
        history.checkpoints = [];
        this.#replayTo(this.playback.now);
        this.#replayTrap();
      });
    } catch (stop) {
      history.keepsFloatFlags = false;
      if (!(stop instanceof Interruption)) throw stop;
      refuse(
        "interrupted while repeating the run for its floating-point flags",
      );
    }
  }

  /** An interruption leaves the program wherever it has got to. */
  interruptibly(motion: () => Found): Found {
    try {
      return motion();
    } catch (stop) {
      if (!(stop instanceof Interruption)) throw stop;
    }

    const { session, lastGroupStart } = this.playback;
    return this.interruptibly(() => {
      if (session.ending?.kind === "stopped")
        this.#undoIfInterrupted(() =>
          this.#replayTo({ ...lastGroupStart, tick: ticksIntoGroup }),
        );
      return { ...this.#found([]), reason: "interrupted" };
    });
  }

  here(): Found {
    const { position } = this.#found([]);
    return this.#found(position ? this.#matcher().breakHits(position) : []);
  }

  forward({ goal, goalAddresses, until = never }: Destination): Found {
    if (this.playback.session.ending) return this.#found([]);

    for (;;) {
      const from = this.playback.now;
      const handover = this.#undoIfInterrupted(() => this.#prepareToGoOn());
      const matcher = this.#matcher();
      let hits: Hit[] = [];
      let isFound = false;
      const visit = (position: Position): boolean => {
        hits = [...matcher.watchHits(), ...matcher.breakHits(position)].filter(
          ({ point }) => !isIgnored(point),
        );
        isFound = hits.length > 0 || (goal?.(position) ?? false);
        return isFound;
      };

      const { access, laneAccess } = matcher;
      const focus =
        goal && !goalAddresses
          ? undefined
          : matcher.focusWith(goalAddresses ?? []);
      try {
        const search = { focus, visit, access, laneAccess };
        this.playback.run(search, earlierOf(until, handover), from);
      } catch (stop) {
        // A hit stops the program as well, and must not be lost.
        if (!(stop instanceof Interruption && hits.length > 0)) throw stop;
      }

      const { session, now } = this.playback;
      if (isFound || session.ending || !isBefore(now, until)) {
        hits.push(...matcher.watchHits());
        this.#replayTrap();
        return this.#found(hits);
      }
    }
  }

  /** Goes to the `count`-th last position that meets the goal, if no breakpoint or watchpoint comes first. */
  backward(goal?: Goal, count = 1): Found {
    return this.#undoIfInterrupted(() => this.#searchBackward(goal, count));
  }

  /**
   * As `backward`, to the headers of blocks. A block in which nothing could stop the program is not
   * searched, since it may be a long launch.
   */
  backToHeader(count: number): Found {
    const { session, position, now } = this.playback;
    const { includes } = this.#matcher().focusWith([]);
    const isPastHeader = isBefore(startOfBlock(now.blocks), now);
    const last = isPastHeader
      ? position?.blocks === now.blocks
        ? position.block
        : undefined
      : session.program.blockAt(session.machine.previous);
    if (count > 1 || !last?.body || includes(last))
      return this.backward(({ groups, tick }) => groups + tick === 0, count);

    return this.#undoIfInterrupted(() => {
      this.#replayTo(startOfBlock(now.blocks - (isPastHeader ? 0 : 1)));
      return this.#found([]);
    });
  }

  /**
   * If a replay is interrupted, the user gets the earlier position back, since its progress means
   * nothing to them.
   */
  #undoIfInterrupted<Result>(travel: () => Result): Result {
    const { playback } = this;
    const { checkpoints } = this.#history;
    try {
      return travel();
    } catch (stop) {
      this.playback = playback;
      this.#history.checkpoints = checkpoints;
      throw stop;
    }
  }

  /**
   * Makes the playback one that can run on, which may stand earlier in the block. Returns the
   * time at which the observed run must take over from it.
   */
  #prepareToGoOn(): Time {
    const { now } = this.playback;
    const header = startOfBlock(now.blocks);
    const observed = this.#observed;
    const isObservedNext =
      observed && !isBefore(now, observed.now) && !hasEnded(observed);

    if (isObservedNext) {
      this.playback = observed;
      if (observed.canGoOn && !isBefore(observed.now, now)) return never;

      this.#observed = this.#newObserved();
      this.playback = this.#observed ?? observed;
      this.playback.run(runThrough, header);
      return never;
    }

    if (!this.playback.canGoOn) this.#replayTo(header);
    return observed && !hasEnded(observed) ? observed.now : never;
  }

  #searchBackward(goal: Goal | undefined, count: number): Found {
    let left = count;
    let end = timeOf(this.playback.now);
    const { position } = this.playback;
    const dividedBlock = position?.group?.launch.part && position.blocks;
    let length = goal ? firstWindow.step : firstWindow.resume;

    while (isBefore(startOfBlock(0), end)) {
      const start =
        end.blocks === dividedBlock && end.groups > length
          ? startOfGroup(end.blocks, end.groups - length)
          : startOfBlock(Math.max(0, end.blocks - length));
      const window = { start, end, length };
      const candidates = this.#lastIn(window, goal, left);
      const [first] = candidates;
      left -= candidates.length;
      if (first && (left === 0 || first.hits.length > 0)) {
        this.#replayTo(first.time);
        return this.#found(first.hits);
      }
      end = window.start;
      length *= growth;
    }

    this.#replayTo(startOfBlock(0));
    return { ...this.#found([]), reason: "start" };
  }

  /**
   * The last `count` candidates of a window, in order of time. A hit stops the way back, so only
   * the first can be one.
   */
  #lastIn(window: Window, goal: Goal | undefined, count: number): Candidate[] {
    const { start, end } = window;
    this.#replayTo(start);
    const matcher = this.#matcher();
    let candidates: Candidate[] = [];

    const note = (at: Time, hits: readonly Hit[]): void => {
      const time = timeOf(at);
      const last = candidates.at(-1);
      const earlier = last && !isBefore(last.time, time) ? last.hits : [];
      if (hits.length > 0) candidates = [];
      if (candidates.length > 2 * count) candidates = candidates.slice(-count);
      candidates.push({ time, hits: [...earlier, ...hits] });
    };
    const noteAccesses = (): void => {
      for (const hit of matcher.watchHits()) note(hit.by, [hit]);
    };
    const visit = (position: Position): boolean => {
      noteAccesses();
      if (!isBefore(position, end)) return true;

      window.start = skipAhead(window, position);
      if (window.start !== start) return true;

      const hits = matcher.breakHits(position);
      if (hits.length > 0 || goal?.(position)) note(position, hits);
      return false;
    };

    const { position } = this.#found([]);
    if (position && !visit(position)) {
      const { access, laneAccess } = matcher;
      const focus = goal ? undefined : matcher.focusWith([]);
      this.playback.run({ focus, visit, access, laneAccess }, end);
      noteAccesses();
    }
    return window.start === start
      ? candidates.slice(-count)
      : this.#lastIn(window, goal, count);
  }

  #replayTo(time: Time): void {
    this.playback = this.#newReplay(time);
    this.playback.run(runThrough, time);
  }

  #newReplay(to: Time): Playback {
    const history = this.#history;
    const from = history.checkpointFor(to);
    return new Playback(history, history.load(from), from).divideLaunches();
  }

  #newObserved(): Playback | undefined {
    const history = this.#history;
    const { loadObserved } = history.target;
    return (
      loadObserved &&
      new Playback(history, history.load(undefined, loadObserved))
    );
  }

  /**
   * Translated code keeps no registers of a group that has trapped, so that group is replayed in
   * the interpreter.
   */
  #replayTrap(): void {
    const { session, position, lastGroupStart } = this.playback;
    const isInBody =
      session.ending?.kind === "trap" &&
      lastGroupStart.blocks === session.machine.blocks;
    if (!isInBody || position?.group) return;

    this.#replayTo(lastGroupStart);
    if (!this.playback.canGoOn)
      this.#replayTo(startOfBlock(lastGroupStart.blocks));
    this.playback.run({ focus: undefined, visit: () => false }, never);
  }

  #matcher(): BreakpointMatcher {
    const { memory } = this.playback.session.machine;
    return new BreakpointMatcher(this.#breakpoints.all, memory);
  }

  #found(hits: readonly Hit[]): Found {
    const { session, position } = this.playback;
    return { hits, position: session.ending ? undefined : position };
  }
}

/** An interruption in translated code ends a session too, but not the run. */
function hasEnded({ session: { ending } }: Playback): boolean {
  return ending !== undefined && ending.kind !== "stopped";
}

/** The start of the window, or a later one if it has more of this group's launch than its length. */
function skipAhead({ start, end, length }: Window, at: Position): Time {
  const launch = at.group?.launch;
  if (!launch?.part) return start;

  const last = at.blocks === end.blocks ? end.groups : Infinity;
  const skipped = Math.min(launch.grid.groups, last) - length;
  return skipped >= at.groups ? startOfGroup(at.blocks, skipped) : start;
}
