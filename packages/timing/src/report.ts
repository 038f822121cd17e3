/** What `--cycles` reports, from the model of a finished run. */
import { groupBy } from "@linx/diagnostics";
import { blockKinds } from "@linx/isa";
import type { CountedSite } from "@linx/simulator";
import type { Machine } from "./machine.ts";
import type { AdviceKind, Model, Saving, Site } from "./model.ts";
import { type Unit, units, type Wait } from "./unit.ts";

export interface CodePlace {
  readonly address: string;
  /** Such as `main+0x1c`. */
  readonly symbol: string;
  readonly file?: string;
  readonly line?: number;
}

export interface UnitCycles {
  readonly unit: Unit | "scalar";
  /** The cycles for which blocks held it, and their share of the total. */
  readonly work: number;
  readonly utilisation: number;
  /** Its idle cycles, by their cause. */
  readonly waitedFor: Readonly<Partial<Record<Wait, number>>>;
}

/** The executions of one block: they held `unit` for `cycles`, because they had `amount` of `quantity`. */
export interface LineCycles extends CodePlace {
  readonly operation: string;
  readonly unit: Unit | "scalar";
  readonly count: number;
  readonly cycles: number;
  readonly quantity: string;
  readonly amount: number;
}

export interface Advice extends CodePlace {
  readonly kind: AdviceKind;
  /** Of the whole run, if the change is made here and in `others` more blocks. */
  readonly saves: number;
  readonly others: number;
  readonly message: string;
  readonly help: string;
}

/** All are estimates. */
export interface Cycles {
  readonly total: number;
  /** The roofline: the work of the busiest unit, which is `boundBy`. */
  readonly lowerBound: number;
  readonly boundBy: Unit | "scalar";
  readonly units: readonly UnitCycles[];
  /** The costliest first. */
  readonly lines: readonly LineCycles[];
  /** The greatest gain first. */
  readonly advice: readonly Advice[];
  /** What this run did that the model was never compared on. */
  readonly uncalibrated: readonly string[];
  readonly machine: Machine;
}

export type Locate = (address: number) => CodePlace;

/** Advice must promise this share of the run. */
const leastGain = 0.01;
/** A run is called scalar-bound if decoding takes this share of its time after start-up. */
const muchScalarCode = 0.25;

export function reportOf(
  model: Model,
  counted: readonly CountedSite[],
  placeOf: Locate,
): Cycles {
  const total = model.schedule.finish();

  const byUnit = unitsOf(model, total);
  const busiest = byUnit.reduce((a, b) => (b.work > a.work ? b : a));
  const lines = [
    ...model.sites.values(),
    ...scalarSites(counted, model.machine),
  ]
    .filter(({ cycles }) => cycles > 0)
    .sort((a, b) => b.cycles - a.cycles || a.address - b.address)
    .map((site) => ({
      ...site,
      ...placeOf(site.address),
      cycles: Math.round(site.cycles),
      amount: Math.round(site.amount),
    }));
  const afterStart = total - model.machine.startCycles;
  const isScalarBound = model.decodeCycles >= muchScalarCode * afterStart;

  return {
    total: Math.round(total),
    lowerBound: busiest.work,
    boundBy: busiest.unit,
    units: byUnit,
    lines,
    advice: adviceOf(model, total, placeOf),
    uncalibrated: [
      ...(isScalarBound ? ["scalar-bound code"] : []),
      ...[...model.uncalibrated].sort(),
    ],
    machine: model.machine,
  };
}

function unitsOf(model: Model, total: number): UnitCycles[] {
  const row = (
    unit: UnitCycles["unit"],
    work: number,
    waits: Partial<Record<Wait, number>>,
  ): UnitCycles => ({
    unit,
    work: Math.round(work),
    utilisation: total > 0 ? work / total : 0,
    waitedFor: Object.fromEntries(
      Object.entries(waits)
        .map(([cause, cycles]) => [cause, Math.round(cycles)] as const)
        .filter(([, cycles]) => cycles > 0)
        .sort(([, a], [, b]) => b - a),
    ),
  });

  return [
    row("scalar", model.decodeCycles, model.schedule.stalls),
    ...units.map((unit) => {
      const { work, waitedFor, freeAt } = model.units[unit];
      const waits = work > 0 ? { ...waitedFor, end: total - freeAt } : {};
      return row(unit, work, waits);
    }),
  ];
}

/** A site for each scalar block. The counts have one for each instruction. */
function scalarSites(
  counted: readonly CountedSite[],
  machine: Machine,
): (Omit<Site, "unit"> & { unit: "scalar" })[] {
  const kindsOfJobs: string[] = Object.values(blockKinds)
    .filter(({ model }) => model === "lanes" || model === "bodiless")
    .map(({ name }) => name);
  const scalar = counted.filter(({ kind }) => !kindsOfJobs.includes(kind));

  return [...groupBy(scalar, ({ start }) => start)].map(([address, sites]) => {
    const sum = (name: "blocks" | "instructions"): number =>
      sites.reduce((total, { counts }) => total + counts[name], 0);
    return {
      address,
      operation: (sites[0] as CountedSite).kind,
      unit: "scalar",
      count: sum("blocks"),
      cycles: sum("instructions") / machine.decodeInstructionsPerCycle,
      quantity: "instructions",
      amount: sum("instructions"),
    };
  });
}

/** Each piece names the block where its remedy spares the most. */
function adviceOf(
  { alternatives }: Model,
  total: number,
  placeOf: Locate,
): Advice[] {
  return [...alternatives]
    .flatMap(([kind, { schedule, savings }]) => {
      const saves = Math.round(total - schedule.finish());
      const [best, ...others] = [...savings]
        .filter(([, saving]) => saving.total > 0)
        .sort(([, a], [, b]) => b.total - a.total);
      if (!best || saves < leastGain * total) return [];

      const [header, { address = header, words }]: [number, Saving] = best;
      const [message, help] = words();
      const place = placeOf(address);
      return { kind, saves, others: others.length, message, help, ...place };
    })
    .sort((a, b) => b.saves - a.saves);
}
