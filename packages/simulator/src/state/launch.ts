/** A launch is one execution of a separated block, with its formals bound: what all its groups share. */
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
  /** Always `forward` in a sequential block. */
  readonly schedule: Schedule;
  /** RI and RO. */
  readonly inputs: readonly bigint[];
  readonly outputs: bigint[];
  readonly spaces: { readonly global: Memory; readonly local: LocalSpace };
  /** It is zeroed for each group. */
  readonly scratch?: Tile;
}
