/** One run of a separated block, once it is prepared: what all its groups share. */
import type { Body } from "@linx/blocks";
import type { LaneKind } from "@linx/isa";
import type { Grid, Schedule } from "./grid.ts";
import type { LocalSpace } from "./local-space.ts";
import type { Memory } from "./memory.ts";
import type { LoadedBlock } from "./program.ts";
import type { Tile } from "./tile-file.ts";

export interface Launch {
  readonly block: LoadedBlock;
  readonly kind: LaneKind;
  readonly body: Body;
  readonly grid: Grid;
  /** `forward` in a sequential block, whatever the machine's is. */
  readonly schedule: Schedule;
  /** RI and RO. */
  readonly inputs: readonly bigint[];
  readonly outputs: bigint[];
  readonly spaces: { readonly global: Memory; readonly local: LocalSpace };
  /** Each group finds it filled with zeros. */
  readonly scratch?: Tile;
}
