/** What the rules ask of a lane load or store, beyond what it does. */
import { effectsOf, type Instruction } from "../encoding/form.ts";
import { nodesOf, sourcesOf } from "../meaning/search.ts";
import { fieldOf } from "../operands/numbers.ts";
import type { Source } from "../registers/registers.ts";

export interface LaneAccess {
  readonly direction: "load" | "store";
  /** In bytes. */
  readonly size: number;
  /** Whether its address has the `lc0` term. */
  readonly isContiguous: boolean;
  /** The registers of its base and offset, without the `lc0` term. */
  readonly addressing: readonly Source[];
}

export function isBridged({ form }: Instruction): boolean {
  return form.mnemonic.endsWith(".brg");
}

/** Undefined for all but the contiguous and the bridged forms. */
export function laneAccessOf(instruction: Instruction): LaneAccess | undefined {
  const isContiguous = fieldOf(instruction, "contiguous") === 1;
  if (!isContiguous && !isBridged(instruction)) return undefined;

  const access = nodesOf(effectsOf(instruction)).find(
    (node) => node.op === "load" || node.op === "store",
  );
  if (!access) return undefined;

  // The `lc0` term is added last.
  const { op, size, address } = access;
  const start =
    isContiguous && address.op === "binary" ? address.left : address;
  return { direction: op, size, isContiguous, addressing: sourcesOf([start]) };
}
