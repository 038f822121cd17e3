/** The privileged state: CSTATE, the system registers of each level, and what an exception has saved. */
import {
  fieldIn,
  isReservedRounding,
  type ManagingRing,
  packFields,
  type Ring,
  registerFields,
  type SystemRegisterName,
} from "@linx/isa";
import { Trap } from "./traps.ts";

/** What has been written to some system registers. The others hold zero. */
export type Bank = Partial<Record<SystemRegisterName, bigint>>;

/** CSTATE's part for floating point. */
export interface FloatState {
  /** FFLAGS, from bit 0 up: NV, DZ, OF, UF and NX. */
  flags: number;
  /** FRM, from 0 up: to nearest even, toward zero, down and up. */
  rounding: number;
}

/** The registers with which a handler was entered. Only the stack unwinder reads them. */
export interface HandlerEntry {
  readonly ra: bigint;
  readonly sp: bigint;
}

/** Where `acre` returns into a block, from the registers of the handler's level. */
export interface Resumption {
  readonly EBPC: bigint;
  readonly ETPC: bigint;
  readonly EBPCN: bigint;
  readonly EBARG: bigint;
  /** True for `acre 1`, which restores BARG, and false for `acre 0`. */
  readonly restores: boolean;
}

/** A separated block that an exception has stopped. */
export interface SavedBlock {
  /** The very bytes that ESAVE writes, so a handler that edits them changes the block. */
  readonly registers: DataView;
  /** Its output tiles as far as they are written, scratch included. */
  readonly tiles: readonly Uint8Array[];
}

export interface SystemState {
  /** CSTATE.ACR. */
  ring: Ring;
  /** CSTATE.I. */
  interruptsEnabled: boolean;
  readonly float: FloatState;

  readonly common: Bank;
  /** By level. TIMER_TIME is kept as its distance from TIME. */
  readonly banks: readonly [Bank, Bank, Bank];
  /** The ticks spent in waits. */
  slept: bigint;
  /** The handlers that have not returned, the innermost last. */
  readonly handlers: HandlerEntry[];

  /** While the block that an XB calls is running, the level that it returns to. */
  caller?: Ring;
  /** The separated block that an exception stopped, until another one runs. */
  interrupted?: SavedBlock;
  /** Set from the commit of an `acre` until the block that it returns into starts. */
  resumption?: Resumption;
}

export function systemAtReset(ring: Ring): SystemState {
  const ECONFIG = packFields(registerFields.ECONFIG, { V: true, C: true });
  return {
    ring,
    interruptsEnabled: false,
    float: { flags: 0, rounding: 0 },
    common: { BLOCKNUM: 1n },
    banks: [{ ECONFIG }, { ECONFIG }, {}],
    slept: 0n,
    handlers: [],
  };
}

/** The level that handles the exceptions of the present one. */
export function managerOf({ ring }: SystemState): ManagingRing {
  return ring === 0 ? 0 : 1;
}

export function hasHandler(
  system: SystemState,
  ring = managerOf(system),
): boolean {
  return Boolean(system.banks[ring].EVBASE);
}

const { CSTATE } = registerFields;

/** CSTATE as one word, which is also how ECSTATE keeps it. */
export function commonStateOf(system: SystemState): bigint {
  return packFields(CSTATE, {
    ACR: system.ring,
    I: system.interruptsEnabled,
    FFLAGS: system.float.flags,
    FRM: system.float.rounding,
  });
}

/** Sets all fields but ACR, which no write to CSTATE changes. */
export function setCommonState(system: SystemState, value: bigint): void {
  const rounding = fieldIn(value, CSTATE.FRM);
  if (isReservedRounding(rounding))
    throw new Trap(
      "illegal-instruction",
      `rounding mode ${rounding} in FRM of CSTATE is reserved`,
    );

  system.interruptsEnabled = fieldIn(value, CSTATE.I) === 1;
  system.float.flags = fieldIn(value, CSTATE.FFLAGS);
  system.float.rounding = rounding;
}
