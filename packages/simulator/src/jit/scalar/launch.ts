/**
 * A region runs separated blocks and tile blocks without being left. A direct launch calls the
 * translated body, so a hot loop of small launches stays in WebAssembly. What has tiles or a loop
 * calls a stub or a service (see ../tiles/stub.ts).
 *
 * If either returns early, the region takes a side exit and the driver goes on with the block. So
 * the region knows nothing of why: a failed check, a trap, a poll that is due, or a body that is not
 * translated yet.
 */
import type { Body } from "@linx/blocks";
import { boundLimits, builders, type Expression, ggpr } from "@linx/isa";
import type { LoadedBlock } from "../../state/program.ts";
import { slots } from "../../state/registers.ts";
import type { Value } from "../ir/values.ts";
import type { DirectLaunches, LaunchTarget } from "../lanes/host/direct.ts";
import { hasFixedBounds } from "../lanes/host/sites.ts";
import { instructionsPerPoll, slot } from "../lanes/layout.ts";
import { exchange } from "../layout.ts";
import type { DirectTileBlocks } from "../tiles/direct.ts";
import type { Stubs } from "../tiles/stub.ts";
import type { RegisterFile } from "./registers.ts";
import type { SideExit } from "./side-exits.ts";
import { guard } from "./statements.ts";

const { add, divU, eq, ltU, mul, ne, sub } = builders;

/** Which of those blocks a region may run, and how it calls them. */
export interface DirectBlocks {
  readonly launches: DirectLaunches;
  readonly tiles: DirectTileBlocks;
}

export function buildTileBlock(
  file: RegisterFile,
  { bindings }: LoadedBlock,
  { index, service }: Stubs,
  exit: SideExit,
): void {
  const bounds = bindings.dimensions.map(({ register }) => register);
  for (const register of new Set([...bounds, ...bindings.inputs])) {
    const at = slots.ggprs + register;
    const unsaved = exit.saved.get(at);
    if (unsaved) file.storeSlot(at, unsaved);
  }
  serve(file, index, service, exit);
}

function serve(
  file: RegisterFile,
  index: number,
  service: number,
  exit: SideExit,
): void {
  const { statements, values } = file;
  statements.push({ kind: "launch", inputs: [], outputs: [], index, service });
  const isLeft = values.of(eq(file.loadSlot(exchange.isServed), 0));
  statements.push(guard([isLeft], { ...exit, isRoutine: true }));
}

export function buildLaunch(
  file: RegisterFile,
  block: LoadedBlock,
  { index, service, hasLoop, search }: LaunchTarget,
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
  // Without a loop the body cannot run more than this. With one, no group starts after a poll is due.
  const once = mul(groups, (block.body as Body).steps.size);
  const most = add(once, hasLoop ? instructionsPerPoll : 0);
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
  if (search) {
    file.storeSlot(slot.proof, search.head);
    statements.push({
      kind: "launch",
      inputs: [],
      outputs: [],
      index: search.tableIndex,
    });
    leaveIf([eq(file.loadSlot(slot.proof), 0)]);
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

  if (service !== undefined) {
    serve(file, index, service, exit);
  } else {
    statements.push({ kind: "launch", inputs: [], outputs: [], index });
    const underway = new Map([...exit.saved, [slot.isUnderway, values.of(1)]]);
    leaveIf([ne(file.loadSlot(slot.group), groups)], underway);
  }

  file.storeSlot(
    exchange.launchBudget,
    sub(budget, file.loadSlot(slot.instructions)),
  );
  outputs.forEach(
    (index, at) => void file.write(index, file.loadSlot(slot.outputs + at)),
  );
}
