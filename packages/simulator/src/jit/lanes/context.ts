import type { FunctionWriter } from "../wasm.ts";
import type { GroupLocals } from "./group.ts";
import type { ByLane } from "./scalarize.ts";
import type { Vectors } from "./vectors.ts";

/** What all parts of one body's translation share. */
export interface BodyContext {
  readonly code: FunctionWriter;
  readonly group: GroupLocals;
  readonly vectors: Vectors;
  readonly byLane: ByLane;
}
