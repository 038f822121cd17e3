/** How a run ends, and where it stands. */
import type { Finding } from "@linx/blocks";
import type { DiagnosticCode } from "@linx/diagnostics";
import type { LoadedBlock } from "../state/program.ts";

/** A position in the program, as reports and call stacks show it. */
export interface ProgramPoint {
  /** Absent if no block starts there, and none has run before. */
  readonly block?: LoadedBlock;
  /** The instruction that has yet to take effect, or the header. */
  readonly address: number;
  /** Whether all of the block has taken effect. */
  readonly isCommitted?: boolean;
}

export type Ending =
  | {
      readonly kind: "exit";
      readonly status: number;
      /** a0, if a called function returned. */
      readonly returned?: bigint;
    }
  | {
      readonly kind: "trap" | "limit" | "stopped";
      readonly finding: Finding<DiagnosticCode>;
      readonly place: ProgramPoint;
    };
