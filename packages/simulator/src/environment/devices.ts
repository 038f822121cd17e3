/** The UART and the finisher of QEMU's `virt` board. */
import type { AddressRange, Devices } from "../memory.ts";
import { Exit } from "../stops.ts";
import type { Output } from "./process.ts";

const uartData = 0x1000_0000;
/** Stored to, this is the exit of older boards. */
const uartStatus = 0x1000_0004;
const finisher = 0x1000_9000;

const canSend = 1n;
const finisherPass = 0x5555;

export const deviceRange: AddressRange = { start: uartData, end: 0x1001_0000 };

export function virtDevices(output: Output): Devices {
  return {
    load: (address) => (address === uartStatus ? canSend : undefined),
    store(address, bits) {
      const value = Number(BigInt.asUintN(32, bits));
      if (address === uartStatus) throw new Exit(value & 0xff);
      if (address === finisher) {
        // A failure must not look like success, whatever its code.
        throw new Exit(
          (value & 0xffff) === finisherPass ? 0 : (value >>> 16) & 0xff || 1,
        );
      }
      if (address === uartData) output(1, Uint8Array.of(value));
      return address === uartData;
    },
  };
}
