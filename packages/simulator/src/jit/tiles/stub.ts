/**
 * How a region runs a block that has tiles: a polymorphic inline cache.
 *
 * The region calls the block's entry in the table of functions. At first that only calls a service,
 * which runs the block on the host. Once that has happened often, a *stub* takes the entry: code that
 * checks that all is as it was in the last run, and then does the same in WebAssembly. If a check
 * fails, it calls what the entry held before.
 */
import { memoize } from "@linx/isa";
import type { LoadedBlock } from "../../state/program.ts";
import type { Host, JitContext, Service, Translated } from "../host.ts";
import { StubWriter } from "./stub-writer.ts";

/** As multiples of `hotAfter`: the services after which a block gets a stub, and those that take as long as writing one. */
const perVisit = { threshold: 6, cost: 20 };
/** So many are written before any must be paid for. That covers a small kernel, whose services are slow while V8 is cold. */
const freeStubs = 24;
const longestChain = 4;

/** Stubs may take no longer to write than all services have taken to run, so a program of very many lukewarm blocks gets few. */
const budgetOf = memoize((_: Host) => ({ services: 0, stubs: 0 }));

export class Stubs {
  /** The entry, and the parameter that the region passes to it. */
  readonly index: number;
  readonly service: number;

  readonly #context: JitContext;
  readonly #block: LoadedBlock;
  readonly #budget: ReturnType<typeof budgetOf>;
  #length = 0;
  #services = 0;
  #threshold: number;

  constructor(context: JitContext, block: LoadedBlock, service: Service) {
    const { host, hotAfter } = context;
    this.index = host.table.grow(1, host.serviceCaller);
    this.service = host.addService(service);
    this.#context = context;
    this.#block = block;
    this.#budget = budgetOf(host);
    this.#threshold = perVisit.threshold * hotAfter;
  }

  /** Counts a service. The threshold doubles, so a block that never repeats itself gets few stubs. */
  isDue(): boolean {
    const budget = this.#budget;
    const cost = perVisit.cost * this.#context.hotAfter;
    const isAffordable = budget.services++ >= (budget.stubs - freeStubs) * cost;
    if (this.#services++ < this.#threshold || !isAffordable) return false;
    this.#services = 0;
    this.#threshold = 2 * this.#threshold + 1;
    return !this.#context.observers.needTileEvents;
  }

  add(write: (writer: StubWriter) => void): void {
    const { table } = this.#context.host;
    if (this.#length === longestChain) this.clear();
    const writer = new StubWriter(this.#context, this.#block);
    const next = table.get(this.index) as Translated;
    table.set(
      this.index,
      writer.finish(() => write(writer), next),
    );
    this.#length += 1;
    this.#budget.stubs += 1;
  }

  clear(): void {
    const { table, serviceCaller } = this.#context.host;
    if (this.#length > 0) table.set(this.index, serviceCaller);
    this.#length = 0;
  }
}
