/** The way into a handler, which the manual calls SERVICE_REQUEST. */
import {
  type ExceptionCodes,
  exceptions,
  ggpr,
  type ManagingRing,
  packFields,
  registerFields,
} from "@linx/isa";
import type { Machine } from "../state/machine.ts";
import { commonStateOf } from "../state/system.ts";
import type { Exception } from "../state/traps.ts";
import { leaveCrossCall } from "./cross-calls.ts";
import { type SavedPosition, savePosition } from "./resumption.ts";

const { ECSTATE, TRAPNO } = registerFields;

/** A handler need never return, so only the last few are remembered. */
const maxHandlers = 16;

/** Why the handler runs. */
export interface Reason {
  readonly TRAPNO: bigint;
  readonly TRAPARG0: bigint;
}

export function reasonFor({ name, argument = 0n, cause }: Exception): Reason {
  const codes: ExceptionCodes = exceptions[name];
  return {
    TRAPNO: packFields(TRAPNO, {
      E: true,
      TRAPNUM: codes.number,
      CAUSE: cause ?? codes.cause,
    }),
    TRAPARG0: argument,
  };
}

/** With no position, the program is between two blocks. T, U and the GGPRs stay as they are. */
export function enterHandler(
  machine: Machine,
  ring: ManagingRing,
  reason: Reason,
  { isInside, ...place }: SavedPosition = savePosition(machine),
): void {
  const { system, memory, registers } = machine;
  const bank = system.banks[ring];

  // The handler returns to the XB, which raises the level again. So save the level of its caller.
  leaveCrossCall(system);
  bank.ECSTATE = commonStateOf(system) | packFields(ECSTATE, { BI: isInside });
  Object.assign(bank, reason, place);

  system.handlers.push({
    ra: registers.ggpr(ggpr.ra),
    sp: registers.ggpr(ggpr.sp),
  });
  if (system.handlers.length > maxHandlers) system.handlers.shift();

  system.ring = ring;
  system.interruptsEnabled = false;
  memory.reservation = undefined;
  machine.pc = bank.EVBASE ?? 0n;
}
