/**
 * The writes to scalar and system registers. An instruction's destinations are always listed. Any
 * other change, as on entry to a handler or the rollback of an atomic block, is found by comparing
 * the machine with a shadow copy of what the trace has said so far.
 */
import {
  type Destination,
  ggprNames,
  type ManagingRing,
  type ScalarQueue,
  type SystemRegister,
} from "@linx/isa";
import type { Machine } from "../../state/machine.ts";
import { oldestFirst, Registers } from "../../state/registers.ts";
import { commonStateOf } from "../../state/system.ts";
import { timerOf } from "../../system/timers.ts";
import { type TraceWrite, wordOf } from "./records.ts";

/** What an instruction has just put in each of its scalar destinations. */
export function* scalarResults(
  registers: Registers,
  destinations: readonly Destination[],
): Generator<[Destination & { file: "ggpr" | "queue" }, bigint]> {
  for (const [at, to] of destinations.entries()) {
    if (to.file === "ggpr") yield [to, registers.ggpr(to.index)];
    if (to.file !== "queue") continue;

    const pushes = destinations
      .slice(at)
      .filter((later) => later.file === "queue" && later.queue === to.queue);
    yield [to, registers.entry(to.queue, pushes.length)];
  }
}

export class RegisterWrites {
  readonly #machine: Machine;
  readonly #told = new Registers();
  readonly #toldSystem = new Map<string, bigint>();
  #named: SystemRegister | undefined;

  constructor(machine: Machine) {
    this.#machine = machine;
  }

  /** Lists this register in the next `take`, even if its value is unchanged. */
  expect(register: SystemRegister): void {
    this.#named = register;
  }

  /** The writes since the last call. */
  *take(destinations: readonly Destination[] = []): Generator<TraceWrite> {
    const { registers } = this.#machine;
    for (const [to, value] of scalarResults(registers, destinations)) {
      yield to.file === "ggpr"
        ? this.#set(to.index, value)
        : this.#push(to.queue, value);
    }

    for (const index of ggprNames.keys()) {
      const value = registers.ggpr(index);
      if (value !== this.#told.ggpr(index)) yield this.#set(index, value);
    }
    yield* this.#refill("t");
    yield* this.#refill("u");
    yield* this.#systemWrites();
  }

  #set(index: number, value: bigint): TraceWrite {
    this.#told.setGgpr(index, value);
    const name = ggprNames[index] as string;
    return { to: "register", name, value: wordOf(value) };
  }

  #push(queue: ScalarQueue, value: bigint): TraceWrite {
    this.#told.push(queue, value);
    return { to: "queue", name: queue, value: wordOf(value) };
  }

  #refill(queue: ScalarQueue): TraceWrite[] {
    const { registers } = this.#machine;
    const isAsTold = oldestFirst.every(
      (at) => registers.entry(queue, at) === this.#told.entry(queue, at),
    );
    return isAsTold
      ? []
      : oldestFirst.map((at) => this.#push(queue, registers.entry(queue, at)));
  }

  *#systemWrites(): Generator<TraceWrite> {
    const named = this.#named;
    this.#named = undefined;

    for (const [name, value] of systemValues(this.#machine, named)) {
      const told = this.#toldSystem.get(name) ?? 0n;
      if (value === told && name !== named?.fullName) continue;
      this.#toldSystem.set(name, value);
      yield { to: "system", name, value: wordOf(value) };
    }
  }
}

/** A timer changes at every tick, so it is included only when it is written. */
function systemValues(
  machine: Machine,
  named: SystemRegister | undefined,
): [string, bigint][] {
  const { system } = machine;
  const values: [string, bigint][] = [
    ["CSTATE", commonStateOf(system)],
    ...Object.entries(system.common),
  ];
  system.banks.forEach((bank, ring) => {
    for (const [name, value] of Object.entries(bank))
      if (name !== "TIMER_TIME") values.push([`${name}_ACR${ring}`, value]);
  });
  if (named?.name === "TIMER_TIME")
    values.push([named.fullName, timerOf(machine, named.ring as ManagingRing)]);
  return values.sort(([a], [b]) => (a < b ? -1 : 1));
}
