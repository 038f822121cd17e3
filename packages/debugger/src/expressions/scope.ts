/** What the names in an expression refer to: the program where it stands, and a lane of it. */
import { hex } from "@linx/diagnostics";
import type { Code } from "../code.ts";
import type { Debugger, Stop } from "../debugger.ts";
import { refuse } from "../refusal.ts";
import type { GroupView } from "../views/group-view.ts";
import type { Inspection } from "../views/inspection.ts";

export class Scope {
  readonly debugger: Debugger;
  readonly code: Code;
  /** The lane that expressions see in a body. */
  lane = 0;
  /** The error of a condition that could not be evaluated, and so stopped the program. */
  failure: string | undefined;

  constructor(target: Debugger) {
    this.debugger = target;
    this.code = target.code;
  }

  get state(): Inspection {
    return this.debugger.state;
  }

  /** The running group. Outside a body, refuses with a message about `subject`. */
  group(subject: string): GroupView {
    return (
      this.state.group() ??
      refuse(`${subject} exists only in the body of a separated block`)
    );
  }

  selectLane(lane: number): void {
    const { size } = this.group("a lane");
    if (lane < 0 || lane >= size)
      refuse(`this group has the lanes 0 to ${size - 1}, and no lane ${lane}`);
    this.lane = lane;
  }

  /** Selects the lane that is the cause of a stop, or else keeps the last, if the group has it. */
  follow({ hits }: Stop): void {
    const { state } = this;
    const cause =
      state.faultingLane ?? hits.find(({ lane }) => lane !== undefined)?.lane;
    const lane = cause ?? this.lane;
    this.lane = lane < (state.group()?.size ?? 0) ? lane : 0;
  }

  /** `0x10010 <x+0x10>`. */
  describe(address: number | bigint): string {
    const name = this.code.nameOf(Number(address));
    return name ? `${hex(address)} <${name}>` : hex(address);
  }
}
