/** Where each section's bytes are stored, for start-up code to copy them to the section's address. */
import { alignUp } from "@linx/elf";
import type { OutputSection } from "../sections/outputs.ts";
import type { MemoryRegion } from "./memory.ts";
import type { Scope } from "./scope.ts";
import type { OutputStep } from "./steps.ts";

/** Takes the sections of one round, in the script's order. */
export class LoadAddresses {
  readonly #scope: Scope;
  #previous: { region?: MemoryRegion; loadRegion?: MemoryRegion } = {};
  /** The last section of each region, of those that have no load region. */
  readonly #last = new Map<MemoryRegion | undefined, OutputSection>();

  constructor(scope: Scope) {
    this.#scope = scope;
  }

  /** `alignment` is the section's `ALIGN`. Gives the load region, if it has one. */
  assign(
    step: OutputStep,
    region: MemoryRegion | undefined,
    alignment: number,
  ): MemoryRegion | undefined {
    const { section, statement } = step;
    section.loadAddress = section.address;
    const loadRegion = this.#loadRegionOf(step, region);
    this.#previous = { region, loadRegion };

    const strictest = statement?.address ? alignment : section.alignment;
    if (loadRegion) {
      const needed = loadRegion === region ? strictest : alignment;
      section.loadAddress = alignUp(loadRegion.next, needed);
      return loadRegion;
    }

    // With no `AT`, a section is as far from its address as the one below it.
    const last = this.#last.get(region);
    const isAbove = last && section.address >= last.address;
    if (statement?.loadAddress) {
      section.loadAddress = this.#scope.measure(statement.loadAddress);
    } else if (isAbove) {
      const distance = (last.loadAddress ?? last.address) - last.address;
      section.loadAddress = alignUp(section.address + distance, strictest);
    }

    if (section.size > 0 || statement?.loadAddress)
      this.#last.set(region, section);
    return undefined;
  }

  /** One that says nothing of its addresses has that of the section before it, if they share a region. */
  #loadRegionOf(
    { statement, neighbour }: OutputStep,
    region: MemoryRegion | undefined,
  ): MemoryRegion | undefined {
    const named = (statement ?? neighbour)?.loadRegion;
    if (named) return this.#scope.region(named.text, named.place);

    const inherits =
      !statement?.address &&
      !statement?.loadAddress &&
      region === this.#previous.region;
    return inherits ? this.#previous.loadRegion : undefined;
  }
}
