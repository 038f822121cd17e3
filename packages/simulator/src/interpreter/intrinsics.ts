/** One function for each intrinsic that the specification names. */
import { type IntrinsicName, ownNumber } from "@linx/isa";
import type { Machine } from "../state/machine.ts";
import { Trap, unsupported } from "../state/traps.ts";
import { restoreFromMemory, saveToMemory } from "../system/contexts.ts";
import * as queues from "../system/hardware-queues.ts";
import { callHigherLevel, enterLowerLevel } from "../system/privilege.ts";
import {
  readSystemRegister,
  writeSystemRegister,
} from "../system/registers.ts";
import { packedArguments } from "../system/resumption.ts";
import {
  waitForEvent,
  waitForInterrupt,
  waitForTime,
} from "../system/timers.ts";

/** Operands are in the order that the specification gives. What has no result gives nothing. */
type Implementation = (
  machine: Machine,
  ...operands: bigint[]
) => bigint | undefined;

/** A reservation outlasts any sequence from `lr` to `sc`, and then lapses, as hardware's may. */
const reservationBlocks = 64;

function withoutResult(
  work: (machine: Machine, ...operands: bigint[]) => void,
): Implementation {
  return (machine, ...operands) => {
    work(machine, ...operands);
    return undefined;
  };
}

function sizeOf(count: bigint): number {
  const size = BigInt.asUintN(64, count);
  if (size <= Number.MAX_SAFE_INTEGER) return Number(size);
  throw new Trap("memory", `no memory holds ${size} bytes`).raising("range");
}

const implementations: Readonly<Record<IntrinsicName, Implementation>> = {
  readSystemRegister,
  writeSystemRegister: withoutResult(writeSystemRegister),
  ownSystemRegister: ({ system }, number) =>
    BigInt(ownNumber(Number(number), system.ring)),
  readBlockArgument(machine, word) {
    const { address, next } = machine.barg;
    if (word > 2n) throw unsupported(`reading word ${word} of BARG`);
    return [BigInt(address), next, packedArguments(machine)][Number(word)];
  },

  systemCall: withoutResult(callHigherLevel),
  enterPrivilege: withoutResult(enterLowerLevel),
  breakpoint(_, code) {
    const trap = new Trap("breakpoint", `breakpoint ${code}`);
    throw trap.raising("breakpoint", 0n, Number(code));
  },
  assert(_, value) {
    if (value !== 0n) return undefined;
    throw new Trap("assert", "assertion failed").raising("assert");
  },

  // No other core is there to get the message.
  sendEvent({ system }, control) {
    system.common.MSGBCR = control;
    return undefined;
  },
  waitForEvent: withoutResult(waitForEvent),
  waitForInterrupt: withoutResult(waitForInterrupt),
  waitForTime: withoutResult(waitForTime),

  loadReserved(machine, address, size) {
    const value = machine.memory.load(address, Number(size), true);
    machine.memory.reservation = {
      start: Number(address),
      end: Number(address + size),
    };
    machine.reservationEnds = machine.blocks + reservationBlocks;
    return value;
  },
  storeConditional({ memory }, address, size, value) {
    const { start = 0, end = 0 } = memory.reservation ?? {};
    const isReserved = start <= address && address + size <= end;
    if (isReserved) memory.store(address, Number(size), value);
    memory.reservation = undefined;
    return isReserved ? 0n : 1n;
  },

  copyMemory({ memory, observer }, to, from, count) {
    observer?.copy(to, from, count);
    const source = memory.bytes(from, sizeOf(count));
    memory.writableBytes(to, sizeOf(count)).set(source);
    return undefined;
  },
  setMemory({ memory }, to, value, count) {
    memory.writableBytes(to, sizeOf(count)).fill(Number(value & 0xffn));
    return undefined;
  },
  saveContext: withoutResult(saveToMemory),
  restoreContext: withoutResult(restoreFromMemory),

  queueManage: ({ memory }, address, capacity, initialise, suspend, resume) =>
    queues.manage(memory, address, {
      capacity: initialise ? Number(capacity) : undefined,
      isSuspended: suspend || resume ? suspend === 1n : undefined,
    }),
  queuePush: ({ memory }, address, value, atFront) =>
    queues.push(memory, address, value, atFront === 1n),
  queueFront: ({ memory }, address) => queues.front(memory, address),
  queuePop: ({ memory }, address) => queues.pop(memory, address),
};

export function callIntrinsic(
  machine: Machine,
  name: IntrinsicName,
  operands: readonly bigint[],
): bigint {
  return implementations[name](machine, ...operands) ?? 0n;
}
