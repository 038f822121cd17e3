/** What the names in an expression refer to: the program where it stands, and a lane of it. */
import { hex } from "@linx/diagnostics";
import type { Code } from "../code.ts";
import type { Debugger } from "../debugger.ts";
import { refuse } from "../refusal.ts";
import type { GroupView } from "../views/group-view.ts";
import type { Inspection } from "../views/inspection.ts";

export class Scope {
  readonly debugger: Debugger;
  readonly code: Code;
  /** The lane that expressions see in a body. */
  lane = 0;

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

  /** `0x10010 <x+0x10>`. */
  describe(address: number | bigint): string {
    const name = this.code.nameOf(Number(address));
    return name ? `${hex(address)} <${name}>` : hex(address);
  }
}
