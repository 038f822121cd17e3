/** What floating point keeps in CSTATE, and the instructions that can get at it. */
import { effectsOf, type Form, type Instruction } from "../encoding/form.ts";
import type { Rounding } from "../meaning/meaning.ts";
import { nodesOf } from "../meaning/search.ts";
import { ownNumber, systemRegisters } from "../registers/system-registers.ts";

type Mode = Exclude<Rounding, "dynamic">;

const modes: readonly Mode[] = ["nearestEven", "towardZero", "down", "up"];

/** The mode that a value of FRM stands for. No write to CSTATE may set a reserved one. */
export function roundingModeOf(code: number): Mode {
  return modes[code] as Mode;
}

export function isReservedRounding(code: number): boolean {
  return code >= modes.length;
}

export function namesSystemRegister({ mnemonic }: Form): boolean {
  return /\bssr(get|set|swap)$/.test(mnemonic);
}

/** CSTATE, and the copy that an exception makes and `acre` restores. */
export function holdsFloatState({ name }: { readonly name: string }): boolean {
  return name === "CSTATE" || name === "ECSTATE";
}

/** Whether it reads or writes one of those. */
export function reachesFloatState(instruction: Instruction): boolean {
  return (
    namesSystemRegister(instruction.form) &&
    nodesOf(effectsOf(instruction)).some((node) => {
      if (node.op !== "constant") return false;
      const register = systemRegisters.get(ownNumber(Number(node.value), 0));
      return register !== undefined && holdsFloatState(register);
    })
  );
}
