/** What all replays of one run share: the host's answers, the user's edits, and the checkpoints. */
import {
  type Group,
  type Machine,
  type Session,
  Snapshot,
} from "@linx/simulator";
import { refuse } from "../refusal.ts";
import type { Checkpoint } from "./checkpoints.ts";
import { Recording } from "./recording.ts";
import type { Target } from "./target.ts";
import { isBefore, type Time, timeOf } from "./time.ts";

export interface Site {
  readonly machine: Machine;
  /** Absent outside a body. */
  readonly group: Group | undefined;
}

/** A change that the user makes. Each replay makes it again, on its own machine. */
export type Edit = (site: Site) => void;

export class History {
  readonly target: Target;
  readonly recording: Recording;
  /** Both are in order of time. */
  edits: readonly { readonly time: Time; readonly edit: Edit }[] = [];
  checkpoints: readonly Checkpoint[] = [];
  /** Whether its playbacks keep the floating-point flags, for which they interpret bodies that have floats. */
  keepsFloatFlags = false;
  /** Loading runs the constructors of a called function, which may use the host. */
  answersOfLoading = 0;

  #origin: Snapshot | undefined;

  constructor(target: Target) {
    this.target = target;
    this.recording = new Recording(target.host());
  }

  /** The program as it is loaded. A run that needs no checkpoint does not pay for it. */
  get origin(): Snapshot {
    this.#origin ??= new Snapshot(this.load(undefined));
    return this.#origin;
  }

  load(from: Checkpoint | undefined, load = this.target.load): Session {
    const { recording } = this;
    const { position } = recording;
    recording.position = 0;
    const session = load(recording.host);
    this.answersOfLoading = recording.position;
    recording.position = position;

    from?.snapshot.restore(session);
    return session;
  }

  checkpointFor(time: Time): Checkpoint | undefined {
    return this.checkpoints.findLast((each) => !isBefore(time, each.time));
  }

  /**
   * Makes an edit at a time when the run has used so many answers, and forgets all that followed.
   * `apply` changes the present machine, or refuses.
   */
  rewrite(time: Time, answers: number, edit: Edit, apply: () => void): void {
    if (!this.recording.canForget(answers))
      refuse(
        "later in this run the program has changed or closed a file, which cannot be undone: run it anew to this point",
      );
    apply();

    const isPast = (each: { time: Time }): boolean =>
      !isBefore(time, each.time);
    this.recording.forget(answers);
    this.checkpoints = this.checkpoints.filter(isPast);
    this.edits = [...this.edits.filter(isPast), { time: timeOf(time), edit }];
  }
}
