/** What the driver asks of an engine, and what both are given for a run. */
import type { Process } from "../linux/process.ts";
import type { Schedule } from "../state/grid.ts";
import type { Launch } from "../state/launch.ts";
import type { Machine } from "../state/machine.ts";
import type { LoadedBlock, Program } from "../state/program.ts";
import type { LaunchDivider } from "./launch-divider.ts";
import type { Observers } from "./observer.ts";
import type { Safepoints } from "./safepoints.ts";

export interface RunContext {
  readonly machine: Machine;
  readonly program: Program;
  readonly process: Process;
  readonly observers: Observers;
  readonly safepoints: Safepoints;
  readonly divider: LaunchDivider;
  /** The order in which parallel groups run. */
  readonly schedule: Schedule;
  /** How many instructions one group may run, so that a limit on blocks stops its loops too. */
  readonly groupLimit: number;
  /** How much work the whole run may do. */
  readonly workLimit: number;
  /** A power of two, for counting requests to memory. */
  readonly lineBytes: number;
}

/** An engine does the work of a block, for each of the three sorts. It throws a `Trap` for a fault. */
export interface Engine {
  /** Runs the instructions of a scalar block or a template, from the step `from` on. */
  runSteps(block: LoadedBlock, from: number): void;
  /**
   * Runs the groups of a separated block, and returns how many instructions they ran.
   * Given the same launch after a `Pause`, it goes on where it was.
   */
  runGroups(launch: Launch): number;
  runTileBlock(block: LoadedBlock): void;

  /**
   * The fast path: runs up to `limit` whole blocks from `pc` on, commits included,
   * and tells observers only what they count. It may run none, or give up in the middle of one.
   */
  runAhead?(limit: number): UnfinishedBlock | undefined;
  /** Tells the observers how often `runAhead` has committed each block since the last report. */
  reportCounts?(): void;
}

/** A block whose steps before `step` have taken effect. */
export interface UnfinishedBlock {
  readonly block: LoadedBlock;
  readonly step: number;
  /** The condition or the target that one of those steps has set. */
  readonly argument: bigint | undefined;
  /** If its tiles are bound already. */
  readonly launch?: Launch;
}
