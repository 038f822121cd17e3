/**
 * Reverse execution by deterministic replay.
 *
 * Nothing is ever undone. To go to an earlier position, the program is loaded again, and the JIT
 * runs it up to that position's block. To find the last hit before block 1,000,000, it replays the
 * 4,096 blocks before that, then the 65,536 before those, and so on until a window has one. In
 * either direction, only the blocks that could stop the program are interpreted.
 */
import type { Breakpoints } from "./breakpoints.ts";
import { BreakpointMatcher, type Hit } from "./matcher.ts";
import {
  Interruption,
  isBefore,
  never,
  Playback,
  type Position,
  runThrough,
  type Search,
  startOfBlock,
  type Time,
} from "./playback.ts";
import { Recording } from "./recording.ts";
import type { Target } from "./target.ts";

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

/** The length of the first window, in blocks. A step back seldom goes far, and each window costs a replay. */
const firstWindow = { step: 4, resume: 4096 };
const growth = 16;
/**
 * With more groups than this, a translated replay is likely to be faster than interpreting the
 * rest of a launch.
 */
const manyGroups = 1024;
/** Translated code cannot stop inside a body. After an interruption there, a replay stops this far into it. */
const ticksIntoBody = 1000;

export class Timeline {
  playback: Playback;

  readonly #breakpoints: Breakpoints;
  readonly #recording: Recording;
  readonly #load: () => Playback;
  readonly #isAllObserved: boolean;

  constructor(target: Target, breakpoints: Breakpoints) {
    const { host, isInterrupted = (): boolean => false } = target;
    this.#breakpoints = breakpoints;
    this.#recording = new Recording(host());
    this.#isAllObserved = target.isObserved ?? false;
    this.#load = () =>
      new Playback(target.load(this.#recording.rewind()), isInterrupted);
    this.playback = this.#load();
    this.playback.run(runThrough, startOfBlock(0));
  }

  close(): void {
    this.#recording.close();
  }

  /** An interruption leaves the program wherever it has got to. */
  interruptibly(motion: () => Found): Found {
    try {
      return motion();
    } catch (stop) {
      if (!(stop instanceof Interruption)) throw stop;
    }

    const { session, now } = this.playback;
    return this.interruptibly(() => {
      if (session.ending?.kind === "stopped")
        this.#replayTo({ blocks: now.blocks, tick: ticksIntoBody });
      return { ...this.#found([]), reason: "interrupted" };
    });
  }

  here(): Found {
    const { position } = this.#found([]);
    return this.#found(position ? this.#matcher().breakHits(position) : []);
  }

  forward({ goal, goalAddresses, until = never }: Destination): Found {
    const from = this.playback.now;
    if (this.playback.session.ending) return this.#found([]);

    const focusOf = (matcher: BreakpointMatcher): Search["focus"] =>
      goal && !goalAddresses
        ? undefined
        : matcher.focusWith(goalAddresses ?? []);
    if (this.#needsReplay(focusOf(this.#matcher())))
      this.#undoIfInterrupted(() => this.#replayTo(startOfBlock(from.blocks)));

    const matcher = this.#matcher();
    let hits: Hit[] = [];
    const visit = (position: Position): boolean => {
      hits = [...matcher.watchHits(), ...matcher.breakHits(position)];
      return hits.length > 0 || (goal?.(position) ?? false);
    };
    const { access, laneAccess } = matcher;
    const search = { focus: focusOf(matcher), visit, access, laneAccess };
    this.playback.run(search, until, from);

    hits.push(...matcher.watchHits());
    this.#replayTrap();
    return this.#found(hits);
  }

  /** Goes to the `count`-th last position that meets the goal, if no breakpoint or watchpoint comes first. */
  backward(goal?: Goal, count = 1): Found {
    return this.#undoIfInterrupted(() => this.#searchBackward(goal, count));
  }

  /**
   * If a replay is interrupted, the user gets the earlier position back, since its progress means
   * nothing to them.
   */
  #undoIfInterrupted<Result>(travel: () => Result): Result {
    const { playback } = this;
    try {
      return travel();
    } catch (stop) {
      this.playback = playback;
      throw stop;
    }
  }

  #searchBackward(goal: Goal | undefined, count: number): Found {
    let left = count;
    let end = this.playback.now;
    let length = goal ? firstWindow.step : firstWindow.resume;

    while (isBefore(startOfBlock(0), end)) {
      const start = startOfBlock(Math.max(0, end.blocks - length));
      const candidates = this.#lastBetween(start, end, goal, left);
      const [first] = candidates;
      left -= candidates.length;
      if (first && (left === 0 || first.hits.length > 0)) {
        this.#replayTo(first.time);
        return this.#found(first.hits);
      }
      end = start;
      length *= growth;
    }

    this.#replayTo(startOfBlock(0));
    return { ...this.#found([]), reason: "start" };
  }

  /**
   * The last `count` candidates of a window, in order of time. A hit stops the way back, so only
   * the first can be one.
   */
  #lastBetween(
    start: Time,
    end: Time,
    goal: Goal | undefined,
    count: number,
  ): Candidate[] {
    this.#replayTo(start);
    const matcher = this.#matcher();
    let candidates: Candidate[] = [];

    const note = ({ blocks, tick }: Time, hits: readonly Hit[]): void => {
      const time = { blocks, tick };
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

      const hits = matcher.breakHits(position);
      if (hits.length > 0 || goal?.(position)) note(position, hits);
      return false;
    };

    const { position } = this.#found([]);
    if (!position || visit(position)) return [];

    const { access, laneAccess } = matcher;
    const focus = goal ? undefined : matcher.focusWith([]);
    this.playback.run({ focus, visit, access, laneAccess }, end);
    noteAccesses();
    return candidates.slice(-count);
  }

  #replayTo(time: Time): void {
    this.playback = this.#load();
    this.playback.run(runThrough, time);
  }

  #needsReplay(focus: Search["focus"]): boolean {
    const { session, position } = this.playback;
    if (session.pause?.isFinal) return true;
    if (this.#isAllObserved) return false;

    const launch = position?.group?.launch;
    const isOutOfFocus = launch && focus && !focus.includes(launch.block);
    return Boolean(isOutOfFocus && launch.grid.groups > manyGroups);
  }

  /**
   * Translated code keeps no registers of a group that has trapped, so its block is replayed in
   * the interpreter.
   */
  #replayTrap(): void {
    const { session, position, now } = this.playback;
    const { ending } = session;
    const isInBody = ending?.kind === "trap" && ending.place.block?.body;
    if (isInBody && !position?.group) this.#replayTo(now);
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
