/**
 * One run of a program, and the moment in it at which the debugger stands.
 *
 * A run is deterministic, so nothing is ever undone. To stand at an earlier moment,
 * the program is loaded again, and the fast engine runs it up to that moment's block.
 * To find the last moment of some kind, stretches of the past are replayed, each longer
 * and earlier than the one before. In either direction, only the blocks that could
 * stop the program are interpreted.
 */
import type { ProcessHost } from "@linx/simulator";
import type { Breakpoints } from "./breakpoints.ts";
import {
  isBefore,
  type Moment,
  never,
  startOfBlock,
  type Time,
} from "./moment.ts";
import {
  Interruption,
  Playback,
  type Poll,
  passThrough,
  type Search,
} from "./playback.ts";
import { Recording } from "./recording.ts";
import { type Hit, Sentry } from "./sentry.ts";
import type { Target } from "./target.ts";

type Goal = (moment: Moment) => boolean;

/** Where to stop, if no breakpoint or watchpoint comes first. */
interface Course {
  readonly goal?: Goal;
  /** The only addresses that the goal needs to see. Without them, it sees all. */
  readonly landmarks?: readonly number[];
  readonly until?: Time;
}

export interface Found {
  readonly hits: readonly Hit[];
  /** Absent if the run has ended. */
  readonly moment?: Moment;
  readonly reason?: "start" | "interrupted";
}

interface Candidate {
  readonly time: Time;
  readonly hits: readonly Hit[];
}

/** In blocks. A step back seldom goes far, and each stretch costs a replay. */
const firstStretch = { step: 4, resume: 4096 };
const growth = 16;
/** With more groups than this, a replay is likely to be quicker than interpreting the rest. */
const manyGroups = 1024;
/** How far into a translated body the program stands after an interruption. */
const ticksIntoBody = 1000;

export class Timeline {
  playback: Playback;

  readonly #breakpoints: Breakpoints;
  readonly #recording: Recording;
  readonly #load: () => Playback;
  readonly #isAllObserved: boolean;

  constructor(
    target: Target,
    host: ProcessHost,
    breakpoints: Breakpoints,
    isInterrupted: Poll,
  ) {
    this.#breakpoints = breakpoints;
    this.#recording = new Recording(host);
    this.#isAllObserved = target.isObserved ?? false;
    this.#load = () =>
      new Playback(target.load(this.#recording.rewind()), isInterrupted);
    this.playback = this.#load();
    this.playback.run(passThrough, startOfBlock(0));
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
    const { moment } = this.#found([]);
    return this.#found(moment ? this.#sentry().breakHits(moment) : []);
  }

  forward({ goal, landmarks, until = never }: Course): Found {
    const from = this.playback.now;
    if (this.playback.session.ending) return this.#found([]);

    const focusOf = (sentry: Sentry): Search["focus"] =>
      goal && !landmarks ? undefined : sentry.focusWith(landmarks ?? []);
    if (this.#needsReplay(focusOf(this.#sentry())))
      this.#orStay(() => this.#replayTo(startOfBlock(from.blocks)));

    const sentry = this.#sentry();
    let hits: Hit[] = [];
    const visit = (moment: Moment): boolean => {
      hits = [...sentry.watchHits(), ...sentry.breakHits(moment)];
      return hits.length > 0 || (goal?.(moment) ?? false);
    };
    const { access, laneAccess } = sentry;
    const search = { focus: focusOf(sentry), visit, access, laneAccess };
    this.playback.run(search, until, from);

    hits.push(...sentry.watchHits());
    this.#witnessTrap();
    return this.#found(hits);
  }

  /** To the `count`-th last moment that meets the goal, if no breakpoint or watchpoint comes first. */
  backward(goal?: Goal, count = 1): Found {
    return this.#orStay(() => this.#searchBackward(goal, count));
  }

  /** Where a replay is interrupted means nothing to the user, who gets the earlier place back. */
  #orStay<Result>(travel: () => Result): Result {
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
    let length = goal ? firstStretch.step : firstStretch.resume;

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

  /** At most `count`, in order of time. Nothing before a hit can be reached, so only the first may be one. */
  #lastBetween(
    start: Time,
    end: Time,
    goal: Goal | undefined,
    count: number,
  ): Candidate[] {
    this.#replayTo(start);
    const sentry = this.#sentry();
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
      for (const hit of sentry.watchHits()) note(hit.by, [hit]);
    };
    const visit = (moment: Moment): boolean => {
      noteAccesses();
      if (!isBefore(moment, end)) return true;

      const hits = sentry.breakHits(moment);
      if (hits.length > 0 || goal?.(moment)) note(moment, hits);
      return false;
    };

    const { moment } = this.#found([]);
    if (!moment || visit(moment)) return [];

    const { access, laneAccess } = sentry;
    const focus = goal ? undefined : sentry.focusWith([]);
    this.playback.run({ focus, visit, access, laneAccess }, end);
    noteAccesses();
    return candidates.slice(-count);
  }

  #replayTo(time: Time): void {
    this.playback = this.#load();
    this.playback.run(passThrough, time);
  }

  #needsReplay(focus: Search["focus"]): boolean {
    const { session, moment } = this.playback;
    if (session.pause?.isFinal) return true;
    if (this.#isAllObserved) return false;

    const launch = moment?.group?.launch;
    const isOutOfFocus = launch && focus && !focus.includes(launch.block);
    return Boolean(isOutOfFocus && launch.grid.groups > manyGroups);
  }

  /** Translated code keeps no registers of the group that has trapped. */
  #witnessTrap(): void {
    const { session, moment, now } = this.playback;
    const { ending } = session;
    const isInBody = ending?.kind === "trap" && ending.place.block?.body;
    if (isInBody && !moment?.group) this.#replayTo(now);
  }

  #sentry(): Sentry {
    const { memory } = this.playback.session.machine;
    return new Sentry(this.#breakpoints.all, memory);
  }

  #found(hits: readonly Hit[]): Found {
    const { session, moment } = this.playback;
    return { hits, moment: session.ending ? undefined : moment };
  }
}
