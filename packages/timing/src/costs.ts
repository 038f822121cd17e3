/**
 * From a block's work to its cost. A unit has several limits, such as so many requests and so many
 * lines in a cycle. The block holds the unit for as long as the tightest of them demands.
 */
import { accumulatorFractal } from "@linx/isa";
import {
  multiplyAddsOf,
  type Product,
  type Sweep,
  type TileWork,
  type Transfer,
} from "@linx/simulator";
import type { BodyWork } from "./body-work.ts";
import type { Machine } from "./machine.ts";
import type { Unit } from "./unit.ts";

/** An MCOPY or an MSET. */
interface TemplateWork {
  readonly kind: "template";
  readonly requests: number;
}

export type Work = TileWork | BodyWork | TemplateWork;

export interface Cost {
  readonly unit: Unit;
  slots: number;
  /** How long the block holds its unit, and how much later its result comes. */
  cycles: number;
  readonly latency: number;
  /** What the tightest limit counts, and how many of those the block has. */
  readonly quantity: string;
  readonly amount: number;
}

type Limit = readonly [quantity: string, amount: number, perCycle: number];

export function costOf(work: Work, machine: Machine, lanes: number): Cost {
  // biome-ignore format: a table
  switch (work.kind) {
    case "load": case "store": return ofTransfer(work, machine);
    case "product":  return ofProduct(work, machine);
    case "drain":    return bounded("acccvt", machine.cubeLatencyCycles, [tileLines(work.bytes, machine)]);
    case "move":     return bounded("load", machine.tmaLatencyCycles, [tileLines(work.bytes, machine)]);
    case "rename":   return bounded("load", 0, [["tile lines", 0, 1]]);
    case "template": return bounded("store", machine.memoryLatencyCycles, [memoryRequests(work.requests, machine)]);
    case "body":     return ofBody(work, machine);
    case "elements": return ofBody(equivalentBody(work, machine, lanes), machine);
  }
}

function bounded(unit: Unit, latency: number, limits: readonly Limit[]): Cost {
  const cyclesOf = ([, amount, perCycle]: Limit): number => amount / perCycle;
  const tightest = limits.reduce((a, b) => (cyclesOf(b) > cyclesOf(a) ? b : a));
  const [quantity, amount] = tightest;
  return {
    unit,
    slots: 1,
    cycles: cyclesOf(tightest),
    latency,
    quantity,
    amount,
  };
}

function tileLines(bytes: number, machine: Machine): Limit {
  const lines = Math.ceil(bytes / machine.lineBytes);
  return ["tile lines", lines, machine.tileLinesPerCycle];
}

function memoryRequests(requests: number, machine: Machine): Limit {
  return ["memory requests", requests, machine.memoryRequestsPerCycle];
}

function ofTransfer(work: Transfer, machine: Machine): Cost {
  const latency = machine.memoryLatencyCycles + machine.tmaLatencyCycles;
  return bounded(work.kind, latency, [
    memoryRequests(work.requests, machine),
    tileLines(work.tileBytes, machine),
  ]);
}

/** A step multiplies one fractal by another. */
function ofProduct(work: Product, machine: Machine): Cost {
  const { rows, columns } = accumulatorFractal;
  const steps = multiplyAddsOf(work.shape) / (rows * columns * work.depthUnit);
  const slowdown = work.isScaled ? machine.scaledProductCyclesPerStep : 1;
  return bounded("cube", machine.cubeLatencyCycles, [
    ["product steps", steps, machine.cubeStepsPerCycle / slowdown],
  ]);
}

function ofBody(work: BodyWork, machine: Machine): Cost {
  const { groups, laneInstructions, scalarInstructions, accesses } = work;
  const instructions = laneInstructions + scalarInstructions + accesses;
  const slots = Math.min(groups || 1, machine.vectorParallelGroups);
  const atOnce = work.isParallel ? slots : 1;

  // biome-ignore format: a table
  const cost = bounded("vector", machine.vectorLatencyCycles, [
    ["lane instructions",      laneInstructions,         machine.vectorAluInstructionsPerCycle],
    ["scalar instructions",    scalarInstructions,       machine.vectorScalarInstructionsPerCycle],
    ["loads and stores",       accesses,                 machine.vectorAccessesPerCycle],
    ["body instructions",      instructions,             machine.vectorDecodeInstructionsPerCycle],
    ["stored lines",           work.storedLines,         machine.tileLinesPerCycle],
    ["memory requests",        work.requests,            machine.memoryRequestsPerCycle],
    ["groups",                 groups,                   1 / machine.vectorGroupCycles],
    ["dependent instructions", groups * work.chain,      atOnce / machine.vectorChainCyclesPerInstruction],
    ["dependent loads",        groups * work.chainLoads, atOnce / machine.memoryLatencyCycles],
  ]);
  cost.slots = slots;
  cost.cycles *= machine.vectorCyclesPerIdealCycle;
  return cost;
}

/** A TEPL operation costs what a body would that loads each source, computes once and stores. */
function equivalentBody(
  { elements, sources, bytes }: Sweep,
  { lineBytes }: Machine,
  lanes: number,
): BodyWork {
  const groups = Math.ceil(elements / lanes);
  // biome-ignore format: a line per subject
  return {
    kind: "body", groups, isParallel: true, laneInstructions: groups, scalarInstructions: 0,
    accesses: groups * (sources + 1), storedLines: Math.ceil(bytes / lineBytes),
    requests: 0, fewestRequests: 0, mostScattered: 0, chain: 3, chainLoads: 0, laneUse: 1, branches: false, storesToMemory: false,
  };
}
