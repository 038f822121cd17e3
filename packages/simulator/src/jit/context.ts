import type { RunContext } from "../execute/engine.ts";
import type { Host } from "./host.ts";
import type { FloatFlags } from "./scalar/float-flags.ts";

/** What the translators of scalar code and of bodies share. */
export interface JitContext extends RunContext {
  readonly host: Host;
  /** How often a scalar block is interpreted before it is translated. Other work is weighed against that. */
  readonly hotAfter: number;
  /** Absent where nothing can see CSTATE's flags or set its rounding mode. */
  readonly floatFlags: FloatFlags | undefined;
}
