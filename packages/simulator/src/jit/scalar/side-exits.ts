/**
 * Side exits: where translated code hands an instruction back to the interpreter.
 *
 * Nearly every access has one, and hardly any is ever taken. So its code stores only what is in
 * locals, and a number. That indexes a table on the host, like a deoptimisation record, with the
 * rest: the block, the step, and the deferred counts.
 */
import { scalarQueues } from "@linx/isa";
import type { UnfinishedBlock } from "../../execute/engine.ts";
import type { Machine } from "../../state/machine.ts";
import type { LoadedBlock } from "../../state/program.ts";
import { exchange } from "../layout.ts";
import type { FunctionWriter } from "../wasm.ts";
import type { Deferred } from "./state.ts";

export interface SideExit {
  readonly block: LoadedBlock;
  readonly step: number;
  readonly deferred: Deferred;
  /** The local that holds the block's condition or target, if an earlier step has set it. */
  readonly argument: number | undefined;
}

export class SideExits {
  readonly #exits: SideExit[] = [];

  /** Leaves on the stack the number for the slot `sideExit`, which is never zero. */
  write(code: FunctionWriter, exit: SideExit): void {
    const { deferred, argument } = exit;
    for (const queue of scalarQueues) {
      deferred[queue].forEach((local, at) => {
        code.storeSlot(exchange.pushed[queue] + at, () => code.get(local));
      });
    }
    if (argument !== undefined)
      code.storeSlot(exchange.argument, () => code.get(argument));
    code.i64(this.#exits.push(exit));
  }

  /** If translated code has taken a side exit, brings the machine up to that point. */
  recover(machine: Machine, slots: BigInt64Array): UnfinishedBlock | undefined {
    const number = Number(slots[exchange.sideExit]);
    if (number === 0) return undefined;

    const { block, step, deferred, argument } = this.#exits[
      number - 1
    ] as SideExit;
    for (const queue of scalarQueues) {
      const first = exchange.pushed[queue];
      const pushed = slots.slice(first, first + deferred[queue].length);
      for (const value of pushed.reverse())
        machine.registers.push(queue, value);
    }
    machine.blocks += deferred.blocks;
    machine.instructions += deferred.instructions;
    machine.pc = BigInt(block.address);
    slots[exchange.sideExit] = 0n;

    const value = argument === undefined ? undefined : slots[exchange.argument];
    return { block, step, argument: value };
  }
}
