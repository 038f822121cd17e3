/**
 * The timers of ACR0 and ACR1, their interrupts, and the waits that they end.
 *
 * Time moves only when a block commits or waits, and an interrupt is taken only
 * between two blocks. So the block at which it is taken follows from the count of
 * instructions, and both engines find the same one.
 */
import {
  fieldIn,
  interruptNumber,
  type ManagingRing,
  managingRings,
  packFields,
  registerFields,
  timerInterrupts,
} from "@linx/isa";
import { type Machine, timeOf } from "../state/machine.ts";
import { hasHandler, type SystemState } from "../state/system.ts";
import { Trap } from "../state/traps.ts";
import { enterHandler } from "./handlers.ts";
import { Trapped } from "./trapped.ts";

const { ECONFIG, TRAPNO } = registerFields;

export function timerOf(machine: Machine, ring: ManagingRing): bigint {
  const { TIMER_TIME = 0n } = machine.system.banks[ring];
  return BigInt.asUintN(64, timeOf(machine) + TIMER_TIME);
}

/** Zero once the timer's interrupt is pending, and undefined if the timer is off. */
function ticksLeft(machine: Machine, ring: ManagingRing): bigint | undefined {
  const { TIMER_TIMECMP } = machine.system.banks[ring];
  if (!TIMER_TIMECMP) return undefined;

  const left = BigInt.asUintN(64, TIMER_TIMECMP) - timerOf(machine, ring);
  return left > 0n ? left : 0n;
}

export function isPending(machine: Machine, ring: ManagingRing): boolean {
  return ticksLeft(machine, ring) === 0n;
}

/** TOPEI: the first pending interrupt of a level or of those below it, or zero. */
export function topInterrupt(machine: Machine, ring: ManagingRing): number {
  const first = managingRings.find(
    (owner) => owner >= ring && isPending(machine, owner),
  );
  return first === undefined ? 0 : timerInterrupts[first];
}

type Filter = (system: SystemState, ring: ManagingRing) => boolean;

/** Whether a level's timer concerns the present level, whatever CSTATE.I says. */
const isEnabled: Filter = (system, ring) =>
  ring <= system.ring &&
  fieldIn(system.banks[ring].ECONFIG ?? 0n, ECONFIG.T) === 1;

const canInterrupt: Filter = (system, ring) =>
  isEnabled(system, ring) && (ring < system.ring || system.interruptsEnabled);

/** The ticks until the first of the timers that `counts` accepts, and at most `limit`. */
function earliest(
  machine: Machine,
  counts: Filter,
  limit?: bigint,
): bigint | undefined {
  let least = limit;
  for (const ring of managingRings) {
    const left = ticksLeft(machine, ring);
    if (left === undefined || !counts(machine.system, ring)) continue;
    if (least === undefined || left < least) least = left;
  }
  return least;
}

/** The ticks until the next interrupt. It holds until a system register is written or the level changes. */
export function ticksToInterrupt(machine: Machine): number {
  return Number(earliest(machine, canInterrupt) ?? Infinity);
}

/** Called between blocks. Returns whether it has entered a handler. A block that `acre` resumes runs first. */
export function takeInterrupt(machine: Machine): boolean {
  const { system } = machine;
  if (system.resumption) return false;

  for (const ring of managingRings) {
    if (!isPending(machine, ring) || !canInterrupt(system, ring)) continue;
    if (!hasHandler(system, ring)) {
      throw Trapped.between(
        machine,
        "bad-target",
        `the timer of ACR${ring} interrupts here, and EVBASE_ACR${ring} names no handler`,
      );
    }
    enterHandler(machine, ring, {
      TRAPNO: packFields(TRAPNO, { TRAPNUM: interruptNumber }),
      TRAPARG0: BigInt(timerInterrupts[ring]),
    });
    return true;
  }
  return false;
}

/**
 * A pending interrupt ends the wait even if CSTATE.I masks it, so that software can test and wait
 * without a race.
 */
export function waitForInterrupt(machine: Machine): void {
  machine.system.slept +=
    earliest(machine, isEnabled) ??
    endless("no timer is both set in TIMER_TIMECMP and enabled in ECONFIG");
}

export function waitForEvent(machine: Machine): void {
  machine.system.slept +=
    earliest(machine, canInterrupt) ??
    endless("no other core can send an event, and no timer can interrupt");
}

export function waitForTime(machine: Machine, ticks: bigint): void {
  const limit = BigInt.asUintN(64, ticks);
  machine.system.slept += earliest(machine, canInterrupt, limit) ?? limit;
}

function endless(why: string): never {
  throw new Trap("endless-wait", `nothing can end this wait: ${why}`);
}
