/**
 * Runs a separated block so that a handler can resume it: the groups go in
 * ascending order, and an instruction that traps in one lane has had no effect on
 * memory in any. GroupID and the group's own registers then say all that is left
 * to do.
 */
import type { Launch } from "../state/launch.ts";
import type { Machine } from "../state/machine.ts";
import { Trap } from "../state/traps.ts";
import {
  headerAddressOf,
  restoreGroup,
  restoreLaunch,
  type SavedBlock,
  saveBlock,
} from "../system/saved-block.ts";
import { allOrNothing } from "../system/transactions.ts";
import { Group } from "./group.ts";
import { Outputs } from "./outputs.ts";

export function runResumableGroups(machine: Machine, bound: Launch): number {
  const { barg, system, memory, observer } = machine;
  const first = barg.group ?? 0;
  const saved = barg.group === undefined ? undefined : savedOf(machine, bound);
  barg.group = undefined;
  system.interrupted = undefined;

  const ordered: Launch = { ...bound, schedule: "forward" };
  const launch = saved ? restoreLaunch(ordered, saved) : ordered;
  const outputs = new Outputs(launch, machine.system.float);
  let instructions = 0;

  for (let number = first; number < launch.grid.groups; number++) {
    const group = new Group(machine, launch, outputs, number);
    observer?.enterGroup(launch, number, group.state);
    if (saved && number === first) {
      restoreGroup(group, saved);
      observer?.resumeGroup();
    } else {
      launch.scratch?.bytes.fill(0);
    }

    try {
      instructions += group.run((work) => allOrNothing(memory, work));
    } catch (stop) {
      if (!(stop instanceof Trap)) throw stop;
      system.interrupted = saveBlock(launch, group);
      barg.group = number;
      machine.instructions += instructions + group.instructions;
      throw stop;
    }
  }
  return instructions;
}

function savedOf({ system }: Machine, { block }: Launch): SavedBlock {
  const saved = system.interrupted;
  if (saved && headerAddressOf(saved) === block.address) return saved;

  throw new Trap(
    "context",
    "`acre 1` resumes this block, whose registers are no longer there",
  ).noting(
    "keep them with ESAVE and ERCOV if another separated block runs in between, or start the block again with `acre 0`",
  );
}
