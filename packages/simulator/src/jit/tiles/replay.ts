/** The stub of a tile block: it repeats the latest run, on other tiles and at another address in memory. */
import { builders, type ExpressionLike, ggpr, isInteger } from "@linx/isa";
import {
  type MemoryRegion,
  rowClassesOf,
} from "../../execute/tiles/regions.ts";
import type { Planned } from "../../execute/tiles/tile-block.ts";
import { operandOfBase } from "../../execute/tiles/views.ts";
import type { AddressRange } from "../../state/memory.ts";
import { limitSlots } from "../../state/memory-map.ts";
import type { LoadedBlock } from "../../state/program.ts";
import { slots } from "../../state/registers.ts";
import type { Tile } from "../../state/tile-file.ts";
import { formOf } from "../../state/tile-table.ts";
import type { JitContext } from "../host.ts";
import { exchange, kernelArguments } from "../layout.ts";
import type { KernelCall } from "./kernels.ts";
import type { StubTile, StubWriter } from "./stub-writer.ts";

const { add, and, divU, geU, ltU, mul, ne, remU, shrS, sub } = builders;

export interface RecordedRun extends Planned {
  readonly block: LoadedBlock;
  readonly calls: readonly KernelCall[];
  /** The slot that counts runs, if they are counted. The next is for their requests to memory. */
  readonly counters: number | undefined;
  /** Present if an observer has checked the run: its inputs, and the bases with which it would have gone alike. */
  readonly checked?: { inputs: readonly Tile[]; bases: AddressRange };
}

export function replay(
  writer: StubWriter,
  context: JitContext,
  run: RecordedRun,
): void {
  const { block, task, calls, counters } = run;
  const { results, operation } = task.plan;
  const { memory, tiles } = context.machine;

  const sources = writer.findInputs();
  const accumulator = run.accumulator && writer.findAccumulator();
  run.sources.forEach((tile, at) => {
    guardTile(writer, sources[at] as StubTile, tile, run);
  });
  if (accumulator) guardTile(writer, accumulator, run.accumulator as Tile, run);
  guardRegisters(writer, context, run);
  const base = task.region ? guardRegion(writer, context, run, task.region) : 0;
  if (run.checked) {
    const { start, end } = run.checked.bases;
    writer.guardNotes(sources, run.checked.inputs);
    if (task.region) writer.missIf(geU(sub(base, start), end - start));
  }
  const budget = writer.readSlot(exchange.tileBudget);
  writer.missIf(geU(task.work, budget));

  const { isAccumulator } = operation.outputs;
  const reserved = isAccumulator ? [] : results;
  const outputs = isAccumulator
    ? [{ offset: tiles.accumulatorBytes.byteOffset }]
    : writer.reserve(reserved);
  if (!task.overwritesOutputs)
    for (const [at, { size }] of reserved.entries())
      writer.clear(outputs[at] as StubTile, size);

  const offsets = [...sources, ...outputs].map(({ offset }) => offset);
  const bases = [0, add(base, memory.bias), ...offsets];
  for (const call of calls) callKernel(writer, call, bases);

  writer.writeSlot(exchange.tileBudget, sub(budget, task.work));
  if (counters) writer.addToSlot(counters, 1);
  if (counters && task.region)
    writer.addToSlot(counters + 1, linesOf(task.region, base, context));

  if (accumulator) writer.markReleased(accumulator);
  writer.commit(sources, reserved);
  results.forEach((contents, at) => {
    const tile = outputs[at] as StubTile;
    const { hand = -1 } = block.newTiles[at] ?? {};
    if (hand >= 0) writer.push(hand, tile, contents);
    else writer.setAccumulator(tile, contents);
  });
}

function guardTile(
  writer: StubWriter,
  tile: StubTile,
  planned: Tile,
  { findings }: RecordedRun,
): void {
  writer.missIf(
    ne(writer.read(tile, "size"), planned.size),
    ne(writer.read(tile, "form"), formOf(planned)),
  );
  if (findings.length > 0)
    writer.missIf(ne(writer.read(tile, "producer"), planned.producer));
}

/** A base and a scalar may change, but not the bits that say whether a float fits its type. */
function guardRegisters(
  writer: StubWriter,
  { machine }: JitContext,
  { block, task }: RecordedRun,
): void {
  const { dimensions, inputs } = block.bindings;
  const { operation, type } = task.plan;
  const guardFrom = (bit: number, index: number): void => {
    if (index === ggpr.zero) return;
    const now = writer.readSlot(slots.ggprs + index);
    const then = machine.registers.ggpr(index);
    writer.missIf(ne(shrS(now, bit), then >> BigInt(bit)));
  };

  for (const { register } of dimensions) guardFrom(0, register);
  inputs.forEach((index, at) => {
    const role = operation.registers[at];
    if (role === "base") return;
    const isScalar = role === "scalar" || role === "scale";
    if (isScalar && !isInteger(type)) guardFrom(type.bits - 1, index);
    else if (role !== "scalar") guardFrom(0, index);
  });
}

/** It misses unless the region is plain memory. Returns its base. */
function guardRegion(
  writer: StubWriter,
  { machine }: JitContext,
  { block, task }: RecordedRun,
  { stride, rows, rowBytes }: MemoryRegion,
): ExpressionLike {
  const access = task.plan.operation.work.kind === "load" ? "load" : "store";
  const { start, end } = machine.memory.plainRange(access);
  const [register = ggpr.zero] = block.bindings.inputs;
  const base = writer.readSlot(slots.ggprs + register);
  const length = (rows > 1 ? (rows - 1) * stride : 0) + rowBytes;
  const room = end - start - length;
  writer.missIf(
    stride < 0 || room < 0 ? 1 : ltU(room, sub(base, start)),
    and(
      ltU(base, writer.readSlot(limitSlots.gapEnd)),
      ltU(writer.readSlot(limitSlots.gapStart), add(base, length)),
    ),
  );
  return base;
}

function callKernel(
  writer: StubWriter,
  { run, values }: KernelCall,
  bases: readonly ExpressionLike[],
): void {
  values.forEach((value, at) => {
    const base = bases[operandOfBase(value)] as ExpressionLike;
    writer.store(kernelArguments + 4 * at, add(base, value >>> 0), 4);
  });
  writer.call(run);
}

function linesOf(
  region: MemoryRegion,
  base: ExpressionLike,
  { lineBytes }: JitContext,
): ExpressionLike {
  let lines: ExpressionLike = 0;
  for (const { offset, count } of rowClassesOf(region, lineBytes)) {
    const end = add(remU(add(base, offset), lineBytes), region.rowBytes);
    lines = add(lines, mul(divU(add(end, lineBytes - 1), lineBytes), count));
  }
  return lines;
}
