/** What the reference engine tells of a run as it goes. An observer changes nothing. */
import type { Effect, Load, Store } from "@linx/isa";
import type { Finding } from "@linx/validator";
import type { Launch } from "../launch.ts";
import type { LoadedBlock } from "../program.ts";

export interface Observer {
  enterBlock(block: LoadedBlock): void;
  enterGroup(launch: Launch, group: number): void;
  /** The group just entered goes on after an exception, with what it had before. */
  resumeGroup(): void;
  /** An instruction of a block or of a body. One that traps is never left. */
  enterStep(address: number, effects: readonly Effect[]): void;
  leaveStep(): void;
  /** A body has made this access, for one lane or once for its group. `stored` is zero for a load. */
  laneAccess(
    access: Load | Store,
    address: bigint,
    lane: number | undefined,
    stored: bigint,
  ): void;
  /** A tile block is about to read padding that nothing has specified. */
  unwrittenElements(finding: Finding): void;
  /** MCOPY is about to run. */
  copy(to: bigint, from: bigint, count: bigint): void;
  /** `hl.qmt` has made a hardware queue of these bytes. */
  makeQueue(address: number, size: number): void;
  /** Anything has reached memory, and not a device. */
  memoryAccess(kind: "load" | "store", address: number, size: number): void;
}
