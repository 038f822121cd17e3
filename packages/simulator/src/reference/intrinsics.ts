/** One function for each intrinsic that the specification names. */
import { hex } from "@linx/diagnostics";
import {
  type IntrinsicName,
  systemCallRequest,
  systemRegisters,
} from "@linx/isa";
import { serveSystemCall } from "../environment/system-calls.ts";
import type { Machine } from "../machine.ts";
import { Trap, unsupported } from "../stops.ts";
import * as queues from "./hardware-queues.ts";

/** Operands are in the order that the specification gives. What has no result gives nothing. */
type Implementation = (
  machine: Machine,
  ...operands: bigint[]
) => bigint | undefined;

/** A reservation outlasts any sequence from `lr` to `sc`, and then lapses, as hardware's may. */
const reservationBlocks = 64;

function notBuilt(what: string): Implementation {
  return () => {
    throw unsupported(what);
  };
}

function sizeOf(count: bigint): number {
  const size = BigInt.asUintN(64, count);
  if (size <= Number.MAX_SAFE_INTEGER) return Number(size);
  throw new Trap("memory", `no memory holds ${size} bytes`);
}

const implementations: Readonly<Record<IntrinsicName, Implementation>> = {
  readSystemRegister,
  writeSystemRegister(machine, id, value) {
    if (!machine.systemRegisters.has(Number(id)))
      throw unsupported(`writing system register ${hex(id)}`);
    machine.systemRegisters.set(Number(id), value);
    return undefined;
  },
  readBlockArgument({ barg }, word) {
    if (word > 1n) throw unsupported(`reading word ${word} of BARG`);
    return word === 0n ? BigInt(barg.address) : barg.next;
  },

  systemCall(machine, request) {
    if (Number(request) !== systemCallRequest)
      throw unsupported(`\`acrc ${request}\``);
    serveSystemCall(machine);
    return undefined;
  },
  breakpoint(_, code) {
    throw new Trap("breakpoint", `breakpoint ${code}`);
  },
  assert(_, value) {
    if (value === 0n) throw new Trap("assert", "assertion failed");
    return undefined;
  },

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

  queueManage: ({ memory }, address, capacity, initialise, suspend, resume) =>
    queues.manage(memory, address, {
      capacity: initialise ? Number(capacity) : undefined,
      isSuspended: suspend || resume ? suspend === 1n : undefined,
    }),
  queuePush: ({ memory }, address, value, atFront) =>
    queues.push(memory, address, value, atFront === 1n),
  queueFront: ({ memory }, address) => queues.front(memory, address),
  queuePop: ({ memory }, address) => queues.pop(memory, address),

  enterPrivilege: notBuilt("privilege levels"),
  waitOrSignal: notBuilt("waits and events"),
  saveContext: notBuilt("ESAVE"),
  restoreContext: notBuilt("ERCOV"),
};

function readSystemRegister(machine: Machine, id: bigint): bigint {
  const register = Number(id);
  if (register === systemRegisters.TIME || register === systemRegisters.CYCLE) {
    return BigInt(machine.instructions);
  }
  if (register === systemRegisters.LCFR)
    return BigInt(Math.log2(machine.lanes) << 16);

  const value = machine.systemRegisters.get(register);
  if (value === undefined)
    throw unsupported(`reading system register ${hex(id)}`);
  return value;
}

export function callIntrinsic(
  machine: Machine,
  name: IntrinsicName,
  operands: readonly bigint[],
): bigint {
  return implementations[name](machine, ...operands) ?? 0n;
}
