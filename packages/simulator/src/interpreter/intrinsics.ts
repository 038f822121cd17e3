/** One function for each intrinsic that the specification names. */
import { type IntrinsicName, ownNumber, serviceRequests } from "@linx/isa";
import { checkCopy } from "@linx/validator";
import type { RunContext } from "../execute/engine.ts";
import { trapOnError } from "../execute/tiles/binding.ts";
import { serveSystemCall, servesSystemCall } from "../linux/system-calls.ts";
import type { Machine } from "../state/machine.ts";
import type { LoadedBlock } from "../state/program.ts";
import { Trap } from "../state/traps.ts";
import { charge, freeBulkBytes } from "../state/work.ts";
import { restoreFromMemory, saveToMemory } from "../system/contexts.ts";
import { packedArguments } from "../system/handlers.ts";
import * as queues from "../system/hardware-queues.ts";
import { callHigherLevel, enterLowerLevel } from "../system/privilege.ts";
import {
  readSystemRegister,
  writeSystemRegister,
} from "../system/registers.ts";
import {
  waitForEvent,
  waitForInterrupt,
  waitForTime,
} from "../system/timers.ts";

/** Operands are in the order that the specification gives. Some intrinsics have no result. */
type Implementation =
  | ((context: RunContext, ...operands: bigint[]) => bigint)
  | ((context: RunContext, ...operands: bigint[]) => void);

/**
 * A reservation expires after this many blocks, as it may in hardware. That is enough for any
 * `lr`/`sc` sequence.
 */
const reservationBlocks = 64;

function sizeOf(count: bigint): number {
  const size = BigInt.asUintN(64, count);
  if (size <= Number.MAX_SAFE_INTEGER) return Number(size);
  throw new Trap("memory", `no memory holds ${size} bytes`).raising("range");
}

function chargeBulk(machine: Machine, size: number): void {
  if (size > freeBulkBytes) charge(machine, "movedBytes", size);
}

const implementations: Readonly<Record<IntrinsicName, Implementation>> = {
  readSystemRegister: ({ machine }, number) =>
    readSystemRegister(machine, number),
  writeSystemRegister({ machine, observers }, number, value) {
    const register = writeSystemRegister(machine, number, value);
    observers.notify?.systemWrite(register);
  },
  ownSystemRegister: ({ machine }, number) =>
    BigInt(ownNumber(Number(number), machine.system.ring)),
  readBlockArgument({ machine }, word) {
    const { address, next } = machine.barg;
    return [BigInt(address), next, packedArguments(machine)][Number(word)];
  },

  systemCall({ machine, process }, request) {
    if (
      Number(request) === serviceRequests.SCT_SYS &&
      servesSystemCall(process)
    ) {
      serveSystemCall(process);
      // It is answered already, but still replaces an earlier request of this block.
      machine.barg.request = () => {};
    } else {
      callHigherLevel(machine, Number(request));
    }
  },
  enterPrivilege: ({ machine }, request) => enterLowerLevel(machine, request),
  breakpoint(_, code) {
    const trap = new Trap("breakpoint", `breakpoint ${code}`);
    throw trap.raising("breakpoint", 0n, Number(code));
  },
  assert(_, value) {
    if (value === 0n)
      throw new Trap("assert", "assertion failed").raising("assert");
  },

  // There is no other core to get the message.
  sendEvent({ machine }, control) {
    machine.system.common.MSGBCR = control;
  },
  waitForEvent: ({ machine }) => waitForEvent(machine),
  waitForInterrupt: ({ machine }) => waitForInterrupt(machine),
  waitForTime: ({ machine }, ticks) => waitForTime(machine, ticks),

  loadReserved({ machine }, address, size) {
    const value = machine.memory.load(address, Number(size), true);
    const start = Number(address);
    machine.memory.reservation = { start, end: start + Number(size) };
    machine.reservationEnds = machine.blocks + reservationBlocks;
    return value;
  },
  storeConditional({ machine: { memory } }, address, size, value) {
    const { start = 0, end = 0 } = memory.reservation ?? {};
    const isReserved = start <= address && address + size <= end;
    if (isReserved) memory.store(address, Number(size), value);
    memory.reservation = undefined;
    return isReserved ? 0n : 1n;
  },

  copyMemory(context, to, from, count) {
    const { memory, barg } = context.machine;
    const size = sizeOf(count);
    const finding = checkCopy(barg.instruction, to, from, count);
    if (finding) trapOnError(context, barg.block as LoadedBlock, [finding]);

    context.observers.notify?.copy(to, from, count);
    const source = memory.bytes(from, size);
    const target = memory.writableBytes(to, size);
    // The manual copies from the lowest byte up, so a target inside the source repeats its start.
    const step = to > from ? Number(to - from) : size;
    for (let at = 0; at < size; at += step)
      target.set(source.subarray(at, at + step), at);
    chargeBulk(context.machine, size);
  },
  setMemory({ machine }, to, value, count) {
    const size = sizeOf(count);
    machine.memory.writableBytes(to, size).fill(Number(value & 0xffn));
    chargeBulk(machine, size);
  },
  saveContext: ({ machine }, base, length, kind) =>
    saveToMemory(machine, base, length, kind),
  restoreContext: ({ machine }, base, length, kind) =>
    restoreFromMemory(machine, base, length, kind),

  queueManage({ machine, observers }, address, size, create, suspend, resume) {
    const capacity = create ? Number(size) : undefined;
    const isSuspended = suspend || resume ? suspend === 1n : undefined;
    const status = queues.manage(
      machine.memory,
      address,
      capacity,
      isSuspended,
    );
    if (capacity !== undefined)
      observers.notify?.makeQueue(Number(address), queues.bytesFor(capacity));
    return status;
  },
  queuePush: ({ machine }, address, value, atFront) =>
    queues.push(machine.memory, address, value, atFront === 1n),
  queueFront: ({ machine }, address) => queues.front(machine.memory, address),
  queuePop: ({ machine }, address) => queues.pop(machine.memory, address),
};

export function callIntrinsic(
  context: RunContext,
  name: IntrinsicName,
  operands: readonly bigint[],
): bigint {
  const result = implementations[name](context, ...operands);
  return typeof result === "bigint" ? result : 0n;
}
