/**
 * Interprets the groups of a launch, one after another in the order of its schedule.
 *
 * Where a handler may resume the block, traps are precise: groups go in ascending order,
 * and an instruction that traps in one lane has had no effect on memory in any. The
 * number of the group and its registers then say all that is left to do.
 */
import type { RunContext } from "../execute/engine.ts";
import { batchesIn, Group, type Launch } from "../state/launch.ts";
import { Trap } from "../state/traps.ts";
import { WorkLimitReached, workLeft } from "../state/work.ts";
import {
  isResumable,
  restoreGroup,
  restoreLaunch,
  saveBlock,
  savedBlockOf,
} from "../system/saved-block.ts";
import { GroupInterpreter } from "./group-interpreter.ts";
import { Outputs } from "./outputs.ts";

export class GroupSequence {
  readonly launch: Launch;
  readonly #context: RunContext;
  readonly #isPrecise: boolean;
  readonly #waiting: Iterator<GroupInterpreter, void>;
  #running: GroupInterpreter | undefined;
  #instructions = 0;

  constructor(context: RunContext, launch: Launch) {
    this.launch = launch;
    this.#context = context;
    this.#isPrecise = isResumable(context.machine, launch);
    this.#waiting = this.#enterGroups();
  }

  /** Returns how many instructions all the groups have run. Called again after a pause, it goes on. */
  run(): number {
    try {
      this.#running ??= this.#next();
      while (this.#running) {
        this.#instructions += this.#running.run();
        this.#running = this.#next();
      }
      return this.#instructions;
    } catch (stop) {
      if (stop instanceof Trap && this.#isPrecise && this.#running)
        this.#save(this.#running);
      throw stop;
    }
  }

  #next(): GroupInterpreter | undefined {
    return this.#waiting.next().value ?? undefined;
  }

  #save({ group, instructions }: GroupInterpreter): void {
    const { machine } = this.#context;
    machine.system.interrupted = saveBlock(group);
    machine.barg.group = group.number;
    machine.instructions += this.#instructions + instructions;
  }

  *#enterGroups(): Generator<GroupInterpreter, void> {
    const { machine, observers } = this.#context;
    const { barg, system } = machine;
    const from = this.#isPrecise ? barg.group : undefined;
    let { launch } = this;
    const saved =
      from === undefined ? undefined : savedBlockOf(machine, launch);
    if (saved) launch = restoreLaunch(launch, saved);
    if (this.#isPrecise) {
      launch = { ...launch, schedule: "forward" };
      barg.group = undefined;
      system.interrupted = undefined;
    }

    const outputs = new Outputs(launch, system.float);
    for (const { first, count } of batchesIn(launch)) {
      for (let at = Math.max(first, from ?? 0); at < first + count; at++) {
        if (this.#instructions >= workLeft(this.#context, launch))
          throw new WorkLimitReached();

        const group = new Group(launch, at);
        observers.notify?.enterGroup(group);
        if (saved && at === from) {
          restoreGroup(group, saved);
          observers.notify?.resumeGroup();
        } else {
          launch.scratch?.bytes.fill(0);
          if (launch.counts) launch.counts.groups += 1;
        }
        yield new GroupInterpreter(
          this.#context,
          group,
          outputs,
          this.#isPrecise,
        );
      }
    }
    outputs.finish();
  }
}
