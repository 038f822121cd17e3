/**
 * Where translated code hands an instruction back to the interpreter.
 *
 * Nearly every access has such a place, and hardly any is ever reached. So its code only
 * stores what is in locals, and a number. The host looks up the rest. That leaves much
 * less to compile.
 */
import type { UnfinishedBlock } from "../../execute/engine.ts";
import type { Machine } from "../../state/machine.ts";
import type { LoadedBlock } from "../../state/program.ts";
import { exchange } from "../layout.ts";
import type { FunctionWriter } from "../wasm.ts";
import type { Unsettled } from "./state.ts";

export interface SideExit {
  readonly block: LoadedBlock;
  readonly step: number;
  readonly unsettled: Unsettled;
  /** The local that holds the block's condition or target, if an earlier step has set it. */
  readonly argument: number | undefined;
}

const queues = ["t", "u"] as const;

export class SideExits {
  readonly #places: SideExit[] = [];

  /** Leaves on the stack the number for the slot `sideExit`, which is never zero. */
  write(code: FunctionWriter, place: SideExit): void {
    const { unsettled, argument } = place;
    for (const queue of queues) {
      unsettled[queue].forEach((local, at) => {
        code.storeSlot(exchange.pushed[queue] + at, () => code.get(local));
      });
    }
    if (argument !== undefined)
      code.storeSlot(exchange.argument, () => code.get(argument));
    code.i64(this.#places.push(place));
  }

  /** If translated code has bailed out, brings the machine up to that place, and gives it. */
  recover(machine: Machine, slots: BigInt64Array): UnfinishedBlock | undefined {
    const number = Number(slots[exchange.sideExit]);
    if (number === 0) return undefined;

    const { block, step, unsettled, argument } = this.#places[
      number - 1
    ] as SideExit;
    for (const queue of queues) {
      const first = exchange.pushed[queue];
      const pushed = slots.slice(first, first + unsettled[queue].length);
      for (const value of pushed.reverse())
        machine.registers.push(queue, value);
    }
    machine.blocks += unsettled.blocks;
    machine.instructions += unsettled.instructions;
    machine.pc = BigInt(block.address);
    slots[exchange.sideExit] = 0n;

    const value = argument === undefined ? undefined : slots[exchange.argument];
    return { block, step, argument: value };
  }
}
