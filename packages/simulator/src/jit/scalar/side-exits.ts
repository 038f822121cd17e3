/**
 * Side exits: where translated code hands an instruction back to the interpreter.
 *
 * Nearly every access has one, and hardly any is ever taken. So its code stores only what is in
 * locals, and a number. That indexes a table on the host, like a deoptimisation record, with the
 * rest: the block, the step, and how many entries to push.
 */

import { scalarQueues } from "@linx/isa";
import type { UnfinishedBlock } from "../../execute/engine.ts";
import type { Machine } from "../../state/machine.ts";
import { numberOf } from "../../state/numbers.ts";
import type { LoadedBlock } from "../../state/program.ts";
import type { Value } from "../ir/values.ts";
import { exchange } from "../layout.ts";
import type { Pending } from "./pending.ts";

interface ExitRecord {
  readonly block: LoadedBlock;
  readonly step: number;
  readonly pending: Pending;
  /** Whether an earlier step has set the block's condition or target. */
  readonly hasArgument: boolean;
  /** Called when it is taken. */
  readonly onFailure?: () => void;
}

export interface SideExit extends ExitRecord {
  /** Whether it is for the fuel or for a launch, and so no failure of a guess. */
  readonly isRoutine?: boolean;
  /** What its code stores, by slot. */
  readonly saved: ReadonlyMap<number, Value>;
}

export class SideExits {
  readonly #records: ExitRecord[] = [];

  /** Returns the number for the slot `sideExit`, which is never zero. */
  add(
    { block, step, pending, hasArgument }: SideExit,
    onFailure?: () => void,
  ): number {
    return this.#records.push({ block, step, pending, hasArgument, onFailure });
  }

  /** If translated code has taken a side exit, brings the machine up to that point. */
  recover(machine: Machine, slots: BigInt64Array): UnfinishedBlock | undefined {
    const number = numberOf(slots[exchange.sideExit] as bigint);
    const record = number > 0 && this.#records[number - 1];
    if (!record) return undefined;

    const { block, step, pending, hasArgument } = record;
    for (const queue of scalarQueues) {
      for (let depth = pending[queue] - 1; depth >= 0; depth--) {
        const value = slots[exchange.pushed[queue] + depth] as bigint;
        machine.registers.push(queue, value);
      }
    }
    machine.pc = BigInt(block.address);
    slots[exchange.sideExit] = 0n;
    record.onFailure?.();

    const argument = hasArgument ? slots[exchange.argument] : undefined;
    return { block, step, argument };
  }
}
