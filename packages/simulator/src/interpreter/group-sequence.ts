/** The groups of a launch, interpreted one after another in the order of its schedule. */
import type { Launch } from "../state/launch.ts";
import type { Machine } from "../state/machine.ts";
import { batchesOf } from "../state/schedule.ts";
import { Group } from "./group.ts";
import { Outputs } from "./outputs.ts";

export class GroupSequence {
  readonly launch: Launch;
  readonly #outputs: Outputs;
  readonly #waiting: Iterator<Group, undefined>;
  #running: Group | undefined;
  #instructions = 0;

  constructor(machine: Machine, launch: Launch) {
    this.launch = launch;
    this.#outputs = new Outputs(launch, machine.system.float);
    this.#waiting = enterGroups(machine, launch, this.#outputs);
  }

  /** Gives the number of instructions that all have run. Called again after a pause, it goes on. */
  run(): number {
    this.#running ??= this.#waiting.next().value;
    while (this.#running) {
      this.#instructions += this.#running.run();
      this.#running = this.#waiting.next().value;
    }

    this.#outputs.finish();
    return this.#instructions;
  }
}

function* enterGroups(
  machine: Machine,
  launch: Launch,
  outputs: Outputs,
): Generator<Group, undefined> {
  const { grid, schedule, scratch } = launch;
  for (const { first, count } of batchesOf(grid.groups, schedule)) {
    for (let number = first; number < first + count; number++) {
      scratch?.bytes.fill(0);
      const group = new Group(machine, launch, outputs, number);
      machine.observer?.enterGroup(launch, number, group.state);
      yield group;
    }
  }
  return undefined;
}
