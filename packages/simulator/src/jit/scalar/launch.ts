/**
 * A direct launch: a region runs a separated block by calling its translated body, so a hot loop
 * of small launches never leaves WebAssembly.
 *
 * If the body returns before its last group, the region takes a side exit and the host goes on
 * with the launch. So the region knows nothing of why: a failed check, or a poll that is due, or a body
 * that is not translated yet.
 */
import type { Body } from "@linx/blocks";
import { boundLimits, builders, type Expression, ggpr } from "@linx/isa";
import type { LoadedBlock } from "../../state/program.ts";
import type { Value } from "../ir/values.ts";
import { hasFixedBounds } from "../lanes/host/sites.ts";
import { slot } from "../lanes/layout.ts";
import { exchange } from "../layout.ts";
import type { RegisterFile } from "./registers.ts";
import type { SideExit } from "./side-exits.ts";
import { guard } from "./statements.ts";

const { add, divU, eq, ltU, mul, ne, sub } = builders;

export function buildLaunch(
  file: RegisterFile,
  block: LoadedBlock,
  tableIndex: number,
  lanes: number,
  exit: SideExit,
): void {
  const { values, statements } = file;
  const { inputs, outputs, dimensions, flatGroups } = block.bindings;
  const leaveIf = (conditions: Expression[], saved = exit.saved): void => {
    const tests = conditions.map((condition) => values.of(condition));
    statements.push(guard(tests, { ...exit, saved, isRoutine: true }));
  };
  const read = (index: number): Value =>
    index === ggpr.zero ? values.of(0) : file.read(index);

  const bounds = [1, 1, 1].map((bound) => values.of(bound));
  const given = dimensions.map(({ dimension, register, offset }) => {
    bounds[dimension] = values.of(add(read(register), offset));
    return bounds[dimension];
  });
  const [columns, rows, planes] = bounds as [Value, Value, Value];
  const groups = values.of(
    flatGroups
      ? divU(add(mul(columns, mul(rows, planes)), lanes - 1), lanes)
      : mul(divU(add(columns, lanes - 1), lanes), mul(rows, planes)),
  );

  const budget = file.loadSlot(exchange.launchBudget);
  const areTooLarge = given.map((bound) => ltU(boundLimits.largest, bound));
  // The body has no loop, so it cannot run more than this, and the budget is never overdrawn.
  const most = mul(groups, (block.body as Body).steps.size);
  leaveIf([ltU(budget, most), eq(groups, 0), ...areTooLarge]);

  inputs.forEach(
    (index, at) => void file.storeSlot(slot.inputs + at, read(index)),
  );
  outputs.forEach(
    (index, at) => void file.storeSlot(slot.outputs + at, read(index)),
  );
  if (!hasFixedBounds(block)) {
    bounds.forEach((bound, at) => void file.storeSlot(slot.bounds + at, bound));
    file.storeSlot(slot.rowLength, columns);
  }
  file.storeSlot(slot.endGroup, groups);
  for (const at of [
    slot.group,
    slot.instructions,
    slot.counters,
    slot.counters + 1,
    slot.counters + 2,
  ])
    file.storeSlot(at, 0);

  statements.push({
    kind: "launch",
    inputs: [],
    outputs: [],
    index: tableIndex,
  });
  const underway = new Map([...exit.saved, [slot.isUnderway, values.of(1)]]);
  leaveIf([ne(file.loadSlot(slot.group), groups)], underway);

  file.storeSlot(
    exchange.launchBudget,
    sub(budget, file.loadSlot(slot.instructions)),
  );
  outputs.forEach(
    (index, at) => void file.write(index, file.loadSlot(slot.outputs + at)),
  );
}
