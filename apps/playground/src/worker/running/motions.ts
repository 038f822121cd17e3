/**
 * The page's motions, made of the debugger's. Each is a generator that yields when its
 * slice of time is up. A step passes over the runtime library, whose source the page lacks.
 */
import type { Debugger, Stop } from "@linx/debugger";
import type { Goal, Motion, Unit } from "../../protocol/messages.ts";
import type { SourceMap } from "./source-map.ts";

export type SlicedMotion = Generator<void, void>;

const stepFromHeader = { kernel: "instruction", tile: "block" } as const;

export class Motions {
  /** A replay cannot be resumed, so one that is interrupted starts again. */
  isGoingBack = false;

  readonly #debugger: Debugger;
  readonly #map: SourceMap;
  /** The addresses of the user's breakpoints, which stop every motion forward. */
  #stops: readonly number[] = [];

  constructor(target: Debugger, map: SourceMap) {
    this.#debugger = target;
    this.#map = map;
  }

  breakAt(lines: readonly number[]): void {
    this.#stops = this.#map.stopsAt(lines);
  }

  /** From the program's entry. The first block of the source is where a first step leads. */
  *begin(motion: Motion): SlicedMotion {
    yield* this.#leaveLibrary();

    const goesOn = motion.kind === "run" || motion.kind === "seek";
    if (goesOn && !this.#isAtOneOf(this.#stops)) yield* this.make(motion);
  }

  *make(motion: Motion): SlicedMotion {
    this.isGoingBack = motion.kind === "back";
    switch (motion.kind) {
      case "run":
        return yield* this.#runTo([]);
      case "step":
        yield* this.#step(motion.unit);
        return yield* this.#leaveLibrary();
      case "back":
        if (motion.unit === "kernel" || motion.unit === "tile")
          yield* this.#seekBack(motion.unit);
        else yield* this.#stepBack(motion.unit);
        return yield* this.#leaveLibrary();
      case "seek":
        return yield* this.#seek(motion.goal);
      case "stay":
        return;
    }
  }

  /** Into the body of the next kernel, or past the next block that has to do with tiles, which may be the running one. */
  *#seek(goal: Goal): SlicedMotion {
    const { state } = this.#debugger;
    const headers = this.#map.headers[goal];
    const from = goal === "tile" ? state.block()?.address : undefined;
    if (!headers.includes(from ?? state.address)) {
      yield* this.#runTo(headers);
      if (this.#isAtOneOf(this.#stops)) return;
    }
    yield* this.#step(stepFromHeader[goal]);
  }

  /** To the last place before this block at which a seek would have ended, or else to the start. */
  *#seekBack(goal: Goal): SlicedMotion {
    const { blocks } = this.#debugger.state;
    const latest = blocks - (goal === "tile" ? 2 : 1);
    do {
      const { reason } = yield* this.#runBackTo(this.#map.headers[goal]);
      if (reason === "start") return;
    } while (this.#debugger.state.blocks > latest);
    yield* this.#step(stepFromHeader[goal]);
  }

  *#runTo(addresses: readonly number[]): SlicedMotion {
    yield* this.#forward(addresses, () => this.#debugger.resume());
  }

  *#step(unit: Unit): SlicedMotion {
    const from = this.#ordinalOf(unit);
    yield* this.#forward(
      [],
      () => this.#debugger.step(unit),
      () => unit === "instruction" || this.#ordinalOf(unit) !== from,
    );
  }

  *#forward(
    goals: readonly number[],
    move: () => Stop,
    hasArrived?: () => boolean,
  ): SlicedMotion {
    for (;;) {
      const addresses = this.isGoingBack ? goals : [...goals, ...this.#stops];
      const { reason } = this.#withBreakpoint(addresses, move);
      // A slice may happen to end just where the motion would.
      const isThere = this.#isAtOneOf(addresses) || hasArrived?.();
      if (reason !== "interrupted" || isThere) return;
      yield;
    }
  }

  *#stepBack(unit: Unit): SlicedMotion {
    yield* this.#backward([], () => this.#debugger.stepBack(unit));
    if (this.#isInLibrary) yield* this.#runBackTo(this.#map.blocks);
  }

  #runBackTo(addresses: readonly number[]): Generator<void, Stop> {
    return this.#backward(addresses, () => this.#debugger.resumeBackward());
  }

  /** An interruption leaves the program where it was, which may be at its end. */
  *#backward(
    goals: readonly number[],
    move: () => Stop,
  ): Generator<void, Stop> {
    for (;;) {
      const stop = this.#withBreakpoint(goals, move);
      if (stop.reason !== "interrupted" && stop.reason !== "ended") return stop;
      yield;
    }
  }

  #isAtOneOf(addresses: readonly number[]): boolean {
    return addresses.includes(this.#debugger.state.address);
  }

  *#leaveLibrary(): SlicedMotion {
    if (this.#isInLibrary) yield* this.#runTo(this.#map.blocks);
  }

  get #isInLibrary(): boolean {
    const { address, ending } = this.#debugger.state;
    return !ending && this.#map.lineAt(address) === undefined;
  }

  /** Which block the program is in, or which group of which block. */
  #ordinalOf(unit: Unit): string {
    const { state } = this.#debugger;
    return `${state.blocks} ${unit === "group" ? state.group()?.number : ""}`;
  }

  #withBreakpoint(addresses: readonly number[], move: () => Stop): Stop {
    const { breakpoints } = this.#debugger;
    const point = breakpoints.breakAt(addresses);
    const stop = move();
    breakpoints.delete(point);
    return stop;
  }
}
