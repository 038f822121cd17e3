/** The UART and the finisher of QEMU's `virt` board. */
import type { AddressRange, Devices } from "../state/memory.ts";
import { Exit } from "../state/traps.ts";
import type { Output } from "./process.ts";

const uartData = 0x1000_0000;
/** On older boards, a store here ends the run. */
const uartStatus = 0x1000_0004;
const finisher = 0x1000_9000;

const canSend = 1n;
const finisherPass = 0x5555;

export const deviceRange: AddressRange = { start: uartData, end: 0x1001_0000 };

export function virtDevices(output: Output): Devices {
  const ports = new Map<number, (bits: bigint) => void>([
    [uartData, (bits) => output(1, Uint8Array.of(Number(bits & 0xffn)))],
    [uartStatus, (bits) => exit(Number(bits & 0xffn))],
    [finisher, (bits) => exit(statusOf(Number(BigInt.asUintN(32, bits))))],
  ]);
  return {
    load: (address) => (address === uartStatus ? canSend : undefined),
    portAt: (address) => ports.get(address),
  };
}

function exit(status: number): never {
  throw new Exit(status);
}

/** A failure must not look like success, whatever its code. */
function statusOf(verdict: number): number {
  if ((verdict & 0xffff) === finisherPass) return 0;
  return (verdict >>> 16) & 0xff || 1;
}
