/** After a check has failed, the interpreter finishes the group. Any trap is raised there. */
import { maxLanes, queueDepth, scalarQueues } from "@linx/isa";
import type { RunContext } from "../../../execute/engine.ts";
import { GroupInterpreter } from "../../../interpreter/group-interpreter.ts";
import { Outputs } from "../../../interpreter/outputs.ts";
import { Group, type Launch } from "../../../state/launch.ts";
import { oldestFirst } from "../../../state/registers.ts";
import { shapeOf } from "../body.ts";
import { area, register, slot } from "../layout.ts";
import type { Slots } from "./slots.ts";

/**
 * Goes on at `address` with the registers that the guard has saved, or without one from the start.
 * Returns the number of instructions that the whole group has run.
 */
export function finishGroup(
  context: RunContext,
  launch: Launch,
  slots: Slots,
  number: number,
  address: number | undefined,
): number {
  const group = new Group(launch, number);
  group.isTakenOver = true;
  const outputs = new Outputs(launch, context.machine.system.float);
  const interpreter = new GroupInterpreter(context, group, outputs, false);
  if (address === undefined) {
    launch.scratch?.bytes.fill(0);
  } else {
    restore(group, slots.values, address);
    interpreter.instructions = slots.get(
      slot.registers + register.instructions,
    );
  }

  if (launch.counts) launch.counts.groups += 1;
  context.observers.notify?.enterGroup(group);
  slots.takeOutputs(launch);
  const instructions = interpreter.run();
  slots.giveOutputs(launch);
  return instructions;
}

/** A dead register gets whatever its slot holds. */
function restore(group: Group, saved: BigInt64Array, address: number): void {
  const demands = shapeOf(group.launch.body)?.demands.get(address) ?? [];
  const scalar = (at: number): bigint => saved[slot.registers + at] as bigint;
  group.address = address;
  group.mask = scalar(register.mask);

  for (const queue of scalarQueues) {
    for (const distance of oldestFirst)
      group.scalars.push(queue, scalar(register[queue] + distance - 1));
  }
  for (let at = register.t - 1; at >= 0; at--) {
    const start = area.savedVectors / 8 + at * maxLanes;
    const lanes = [...saved.subarray(start, start + group.size)];
    const bits = demands[at] as number;
    group.vectors.push(Math.floor(at / queueDepth), {
      bits,
      lanes,
      producer: address,
    });
  }
}
