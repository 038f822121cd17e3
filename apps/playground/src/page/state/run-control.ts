/** The page's side of a run: it asks the worker for one time slice after another, until told to stop. */
import type { Snapshot } from "../../protocol/machine-views.ts";
import type { Motion, Program } from "../../protocol/messages.ts";
import { Abandoned, type Runner } from "./connection.ts";

export interface RunState {
  /** `stopped` is by the user, and `killed` is stopped by force, which loses the machine. */
  readonly phase: "idle" | "moving" | "stopped" | "killed";
  readonly program?: Program;
  /** The latest. */
  readonly motion?: Motion;
  readonly snapshot?: Snapshot;
  /** Whether Stop is waiting for the time slice to end. */
  readonly isStopping?: boolean;
}

/** How many milliseconds Stop waits for the time slice to end. Killing the worker is the last resort. */
const stopTimeout = 15_000;

export class RunControl {
  readonly runner: Runner;
  state: RunState = { phase: "idle" };
  onChange: ((state: RunState) => void) | undefined;
  /** The lines that have them now. */
  breakpoints = (): readonly number[] => [];

  /** Asked for during a step, and made after it. */
  #waiting: Motion[] = [];
  #killTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(runner: Runner) {
    this.runner = runner;
  }

  /** It starts the program anew if it is another than before, or can go no further. */
  async move(program: Program, motion: Motion): Promise<void> {
    if (!isSameProgram(program, this.state.program)) this.clear();
    if (this.state.phase === "moving") {
      if (!isRunning(this.state)) this.#waiting.push(motion);
      return;
    }

    const { snapshot } = this.state;
    const isResumed = motion.kind !== "stay" && this.#canMake(motion);
    this.#set({ phase: "moving", program, motion, snapshot });

    try {
      await this.#follow(
        isResumed
          ? this.runner.ask("move", motion, this.breakpoints())
          : this.runner.ask("start", program, motion, this.breakpoints()),
      );
    } catch (error) {
      if (error instanceof Abandoned) return;
      this.#waiting = [];
      this.#set({ phase: "idle" });
      throw error;
    } finally {
      clearTimeout(this.#killTimer);
      this.#killTimer = undefined;
    }

    const next = this.#waiting.shift();
    // A step that waited does not start an ended program again.
    if (next && (next.kind === "stay" || this.#canMake(next)))
      await this.move(program, next);
    else this.#waiting = [];
  }

  stop(): void {
    if (this.state.phase !== "moving") return;

    this.#waiting = [];
    this.#set({ ...this.state, isStopping: true });
    this.#killTimer ??= setTimeout(() => {
      const { program, snapshot } = this.state;
      this.runner.replaceWorker();
      this.#set({
        phase: "killed",
        program,
        snapshot: snapshot && { ...snapshot, machine: undefined },
      });
    }, stopTimeout);
  }

  /** Forgets the run, and ends it if it is going on. */
  clear(): void {
    this.#waiting = [];
    if (this.state.phase === "moving") this.runner.replaceWorker();
    this.#set({ phase: "idle" });
  }

  async #follow(first: Promise<Snapshot>): Promise<void> {
    let snapshot = await first;
    while (snapshot.status.kind === "running" && !this.state.isStopping) {
      this.#set({ ...this.state, snapshot });
      snapshot = await this.runner.ask("proceed", this.breakpoints());
    }

    const phase = snapshot.status.kind === "running" ? "stopped" : "idle";
    this.#set({ ...this.state, phase, snapshot, isStopping: false });
  }

  #canMake({ kind }: Motion): boolean {
    const { snapshot } = this.state;
    if (!snapshot?.machine) return false;
    return kind === "back" || !hasEnded(snapshot);
  }

  #set(state: RunState): void {
    this.state = state;
    this.onChange?.(state);
  }
}

/** As opposed to taking a step. */
export function isRunning({ phase, motion }: RunState): boolean {
  return phase === "moving" && motion?.kind === "run";
}

export function hasEnded({ status }: Snapshot): boolean {
  return status.kind === "exited" || status.kind === "trapped";
}

export function isSameProgram(a: Program, b: Program | undefined): boolean {
  return (
    a.source === b?.source && a.lanes === b.lanes && a.sanitize === b.sanitize
  );
}
