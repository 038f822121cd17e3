/**
 * The timing model of one run. It gives each committed block a cost, and feeds it to the schedule of
 * the run as it is, and to one more schedule for each thing that advice may propose.
 */
import { getOrInsert } from "@linx/diagnostics";
import { kindNameOf, type LoadedBlock } from "@linx/simulator";
import { type Cost, costOf, type Work } from "./costs.ts";
import type { Machine } from "./machine.ts";
import { type Improvement, remedies } from "./remedies.ts";
import { isChain, Schedule } from "./schedule.ts";
import { byUnit, type Entry, type Job, type Unit, type Wait } from "./unit.ts";

export type AdviceKind = keyof typeof remedies | "chain";
const adviceKinds = [...Object.keys(remedies), "chain"] as AdviceKind[];

export interface Committed extends Omit<Job, keyof Cost> {
  readonly block: LoadedBlock;
  readonly work: Work;
  readonly isReload: boolean;
}

/** The executions of one block that the same limit has bounded. */
export interface Site {
  readonly address: number;
  readonly operation: string;
  readonly unit: Unit;
  readonly quantity: string;
  count: number;
  cycles: number;
  amount: number;
}

export interface SiteJob extends Job {
  readonly site: Site;
}

export interface UnitTotals {
  work: number;
  freeAt: number;
  readonly waitedFor: Partial<Record<Wait, number>>;
}

/** The run with one remedy applied throughout. It forks off at the first block that the remedy improves. */
interface Alternative {
  readonly schedule: Schedule;
  /** By the address of each block that it improves: the cycles of its unit that it spares, and its best case. */
  readonly savings: Map<number, Saving>;
}

export interface Saving extends Omit<Improvement, "work"> {
  readonly total: number;
  readonly best: number;
}

/** The operations that the model's parameters were fitted on. */
// biome-ignore format: a line
const calibrated = new Set(["TLOAD", "TSTORE", "MGATHER", "TMOV", "TMATMUL", "TMATMUL.ACC", "ACCCVT", "VPAR"]);

export class Model {
  readonly machine: Machine;
  readonly schedule: Schedule<SiteJob>;
  readonly alternatives = new Map<AdviceKind, Alternative>();
  readonly sites = new Map<string, Site>();
  readonly uncalibrated = new Set<string>();
  readonly units = byUnit<UnitTotals>(() => ({
    work: 0,
    freeAt: 0,
    waitedFor: {},
  }));
  decodeCycles = 0;

  readonly #lanes: number;

  constructor(
    machine: Machine,
    lanes: number,
    onEnd?: (entry: Entry<SiteJob>) => void,
  ) {
    this.machine = machine;
    this.#lanes = lanes;
    this.schedule = new Schedule(machine, {
      onEnd: (entry) => {
        this.#account(entry);
        onEnd?.(entry);
      },
    });
    this.alternatives.set("chain", {
      schedule: new Schedule(machine, { ignoresChains: true }),
      savings: new Map(),
    });
  }

  /** The front end reads so many instructions, up to the block with this number. */
  decode(upTo: number, instructions: number): void {
    const cycles = instructions / this.machine.decodeInstructionsPerCycle;
    this.decodeCycles += cycles;
    this.schedule.decode(upTo, cycles);
    for (const { schedule } of this.alternatives.values())
      schedule.decode(upTo, cycles);
  }

  dispatch(committed: Committed): void {
    const { block, number, work, producers, isAwaited, isReload } = committed;
    const cost = costOf(work, this.machine, this.#lanes);
    const { unit, slots, cycles, latency } = cost;
    const site = this.#siteOf(block, work, cost);
    // biome-ignore format: field by field, since a spread is slow
    const job = { number, unit, slots, cycles, latency, producers, isAwaited, site };

    const context = { lineBytes: this.machine.lineBytes, isReload };
    for (const kind of adviceKinds) {
      const improvement = kind !== "chain" && remedies[kind](work, context);
      if (!improvement) {
        this.alternatives.get(kind)?.schedule.dispatch(job);
        continue;
      }

      const better = costOf(improvement.work, this.machine, this.#lanes);
      const { schedule } = getOrInsert(this.alternatives, kind, () => ({
        schedule: this.schedule.fork(),
        savings: new Map(),
      }));
      schedule.dispatch({
        ...job,
        slots: better.slots,
        cycles: better.cycles,
        latency: better.latency,
      });
      this.#save(kind, block.address, cycles - better.cycles, improvement);
    }
    this.schedule.dispatch(job);
  }

  #siteOf(block: LoadedBlock, work: Work, cost: Cost): Site {
    const { address } = block;
    const { unit, quantity } = cost;
    const operation = block.tileFunction?.operation?.name ?? kindNameOf(block);
    const site = getOrInsert(this.sites, `${address} ${quantity}`, () => {
      return {
        address,
        operation,
        unit,
        quantity,
        count: 0,
        cycles: 0,
        amount: 0,
      };
    });
    site.count += 1;
    site.cycles += cost.cycles;
    site.amount += cost.amount;

    if (!calibrated.has(operation)) this.uncalibrated.add(operation);
    if (work.kind === "body" && work.branches)
      this.uncalibrated.add("bodies that branch or loop");
    return site;
  }

  #account({ job, end, idle, waitedFor }: Entry<SiteJob>): void {
    const totals = this.units[job.unit];
    totals.work += job.cycles;
    totals.freeAt = end;
    if (idle === 0) return;

    totals.waitedFor[waitedFor] = (totals.waitedFor[waitedFor] ?? 0) + idle;
    if (!isChain(waitedFor, job.unit)) return;
    this.#save("chain", job.site.address, idle, {
      words: () => [
        `a chain leaves the ${job.unit} unit idle: this block waits for a result of the ${waitedFor} unit`,
        "give each block more to do, or interleave enough independent chains to fill the wait; MPAR and MSEQ blocks never overlap",
      ],
    });
  }

  #save(
    kind: AdviceKind,
    address: number,
    cycles: number,
    improvement: Omit<Improvement, "work">,
  ): void {
    const { savings } = this.alternatives.get(kind) as Alternative;
    const known = savings.get(address);
    const total = (known?.total ?? 0) + cycles;
    const isBest = !known || cycles > known.best;
    savings.set(
      address,
      isBest ? { ...improvement, total, best: cycles } : { ...known, total },
    );
  }
}
