/** CSTATE as one word, which is also how ECSTATE keeps it. */
import { fieldIn, packFields, registerFields } from "@linx/isa";
import type { SystemState } from "../state/system.ts";

const { CSTATE } = registerFields;

export function commonStateOf(system: SystemState): bigint {
  return packFields(CSTATE, {
    ACR: system.ring,
    I: system.interruptsEnabled,
    FFLAGS: system.float.flags,
    FRM: system.float.rounding,
  });
}

/** All but the level, which no write changes. */
export function setCommonState(system: SystemState, value: bigint): void {
  system.interruptsEnabled = fieldIn(value, CSTATE.I) === 1;
  system.float.flags = fieldIn(value, CSTATE.FFLAGS);
  system.float.rounding = fieldIn(value, CSTATE.FRM);
}
