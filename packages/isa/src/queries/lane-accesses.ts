/** What the rules ask of a lane load or store, beyond what it does. */
import { effectsOf, type Instruction } from "../encoding/form.ts";
import { isPerLane, nodesOf, sourcesOf } from "../meaning/search.ts";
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

  const { form, address } = instruction;
  const fields = { ...instruction.fields, contiguous: 0 };
  const access = nodesOf(effectsOf({ form, fields, address })).find(
    (node) => node.op === "load" || node.op === "store",
  );
  return (
    access && {
      direction: access.op,
      size: access.size,
      isContiguous,
      addressing: sourcesOf([access.address]),
    }
  );
}

/** A prefilter by name, because the assembler calls `scalarNameOf` for every instruction. */
const laneStore = /^v\.s[bhwd]i?\b/;

/**
 * A `v.*` store or atomic that names nothing of a lane has the bits of the `l.*`
 * one, which runs once and ignores the mask. Gives the name that says so.
 */
export function scalarNameOf(instruction: Instruction): string | undefined {
  const { mnemonic } = instruction.form;
  if (!laneStore.test(mnemonic) || isBridged(instruction)) return undefined;

  const effects = effectsOf(instruction);
  const storesOnce =
    effects.some(({ op }) => op === "store") && !isPerLane(effects, true);
  return storesOnce ? `l${mnemonic.slice(1)}` : undefined;
}
