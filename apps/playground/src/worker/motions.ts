/**
 * The page's motions, made of the debugger's. Each is a generator that yields when its
 * slice of time is up. A step passes over the runtime library, whose source the page lacks.
 */
import type { Debugger, Stop } from "@linx/debugger";
import type { Motion, Unit } from "../protocol/messages.ts";
import type { SourceMap } from "./source-map.ts";

export type SlicedMotion = Generator<void, void>;

export class Motions {
  /** A replay cannot be resumed, so it is never cut into time slices. */
  isGoingBack = false;

  readonly #debugger: Debugger;
  readonly #map: SourceMap;

  constructor(target: Debugger, map: SourceMap) {
    this.#debugger = target;
    this.#map = map;
  }

  /** From the program's entry. The first block of the source is where a first step leads. */
  *begin(motion: Motion): SlicedMotion {
    yield* this.#leaveLibrary();

    const { address } = this.#debugger.state;
    if (motion.kind === "seek") yield* this.#seek(motion.goal);
    if (motion.kind !== "run") return;

    const stops = this.#map.stopsAt(motion.breakpoints);
    if (!stops.includes(address)) yield* this.#runTo(stops);
  }

  *make(motion: Motion): SlicedMotion {
    switch (motion.kind) {
      case "run":
        return yield* this.#runTo(this.#map.stopsAt(motion.breakpoints));
      case "step":
        yield* this.#step(motion.unit);
        return yield* this.#leaveLibrary();
      case "back":
        this.#stepBack(motion.unit);
        return yield* this.#leaveLibrary();
      case "seek":
        return yield* this.#seek(motion.goal);
      case "stay":
        return;
    }
  }

  /** Into the body of the next kernel, or past the next block that has to do with tiles. */
  *#seek(goal: "kernel" | "tile"): SlicedMotion {
    const { state } = this.#debugger;
    const headers =
      goal === "kernel" ? this.#map.kernels : this.#map.tileMakers;
    if (!headers.includes(state.address)) yield* this.#runTo(headers);
    yield* this.#step(goal === "kernel" ? "instruction" : "block");
  }

  *#runTo(addresses: readonly number[]): SlicedMotion {
    const resume = (): Stop => this.#debugger.resume();
    // A slice may happen to end just where the breakpoint is.
    while (
      this.#withBreakpoint(addresses, resume).reason === "interrupted" &&
      !addresses.includes(this.#debugger.state.address)
    )
      yield;
  }

  *#step(unit: Unit): SlicedMotion {
    const from = this.#ordinalOf(unit);
    while (
      this.#debugger.step(unit).reason === "interrupted" &&
      unit !== "instruction" &&
      this.#ordinalOf(unit) === from
    )
      yield;
  }

  #stepBack(unit: Unit): void {
    this.isGoingBack = true;
    this.#debugger.stepBack(unit);
    if (this.#isInLibrary)
      this.#withBreakpoint(this.#map.blocks, () =>
        this.#debugger.resumeBackward(),
      );
    this.isGoingBack = false;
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
