/** The checks of memory against its objects: that an access stays in bounds, and reads what was written. */
import type { ElfSymbol } from "@linx/elf";
import type { Process } from "../../../linux/process.ts";
import type { Group, Launch } from "../../../state/launch.ts";
import {
  type AccessKind,
  type AddressRange,
  overlaps,
} from "../../../state/memory.ts";
import { headerMark, laneMark, type Reports } from "../reports.ts";
import type { Accessor } from "../shadow.ts";
import { Allocations } from "./allocations.ts";
import { Bounds, LaunchPointers } from "./bounds.ts";
import { MemoryGuard } from "./memory-guard.ts";
import { MemoryObjects } from "./objects.ts";
import { PageCheck } from "./pages.ts";
import { objectsOf, type SymbolObjects } from "./symbols.ts";
import { UnwrittenMemory } from "./unwritten-memory.ts";

/** An array that the host has put in the program's memory. */
export interface HostArray extends AddressRange {
  readonly name: string;
  /** Whether it has no contents yet, so that a load before a store is a mistake. */
  readonly isUnwritten?: boolean;
  /** How many bytes on each side the host has left unused. They let scalar accesses be checked too. */
  readonly redzone?: number;
}

interface Redzone extends AddressRange {
  /** The start of its array. */
  readonly array: number;
}

function redzonesOf({ start, end, redzone }: HostArray): Redzone[] {
  if (!redzone) return [];
  return [
    { start: end, end: end + redzone, array: start },
    { start: start - redzone, end: start, array: start },
  ];
}

export class MemoryCheck {
  /** Called when an object comes or goes. */
  onChange: (() => void) | undefined;
  readonly objects: MemoryObjects;
  readonly bounds: Bounds;
  readonly unwritten: UnwrittenMemory;
  readonly pages: PageCheck;
  /** An observer of its own. */
  readonly allocations: Allocations;
  readonly #redzones: readonly Redzone[];
  readonly #symbols: SymbolObjects;

  constructor(
    { machine, heap }: Process,
    symbols: readonly ElfSymbol[],
    arrays: readonly HostArray[],
    reports: Reports,
  ) {
    const named = arrays.map((each) => ({ ...each, name: `\`${each.name}\`` }));
    this.#redzones = arrays.flatMap(redzonesOf);
    this.#symbols = objectsOf(symbols);
    this.objects = new MemoryObjects(this.#symbols.objects, () =>
      this.onChange?.(),
    );
    for (const array of named) this.objects.add(array);

    this.bounds = new Bounds(machine, this.objects, reports);
    this.allocations = new Allocations(machine, symbols, this.objects);
    this.pages = new PageCheck(heap, reports);
    this.unwritten = new UnwrittenMemory(
      named.filter(({ isUnwritten }) => isUnwritten),
      reports,
    );
  }

  /** The pages and redzones in which any access gets a report. */
  forbiddenFor(kind: AccessKind): AddressRange[] {
    return [...this.pages.rangesFor(kind), ...this.#redzones];
  }

  /** If the bytes are in bounds, and in no forbidden page or redzone: a range round them in which all are. */
  unwatchedAround(
    kind: AccessKind,
    bytes: AddressRange,
    bounds: AddressRange,
  ): AddressRange | undefined {
    if (bytes.start < bounds.start || bounds.end < bytes.end) return undefined;

    let { start, end } = bounds;
    for (const range of this.forbiddenFor(kind)) {
      if (range.end <= bytes.start) start = Math.max(start, range.end);
      else if (bytes.end <= range.start) end = Math.min(end, range.start);
      else return undefined;
    }
    return { start, end };
  }

  /** Returns whether the access is out of bounds and reported, so that no race need be. */
  checkLane(
    group: Group,
    accessor: Accessor,
    kind: AccessKind,
    start: number,
    size: number,
  ): boolean {
    const { launch, number } = group;
    this.pages.check(accessor.instruction, kind, start, size);
    if (kind === "store") this.unwritten.store(start, size);
    if (this.bounds.checkLane(group, accessor, start, size)) return true;

    if (kind === "load") {
      this.unwritten.load(accessor.instruction, start, size, () => [
        laneMark(accessor, launch.grid, number),
        headerMark(launch),
      ]);
    }
    return false;
  }

  /** An access of any block but a separated one. `isBulk` is for MCOPY and MSET. */
  checkAccess(
    instruction: number,
    kind: AccessKind,
    start: number,
    size: number,
    isBulk: boolean,
  ): void {
    this.pages.check(instruction, kind, start, size);
    if (kind === "store") this.unwritten.store(start, size);
    else this.unwritten.load(instruction, start, size);

    if (!isBulk) this.bounds.checkTile(kind, start, size);
    else if (
      !this.allocations.isInAllocator &&
      !this.#symbols.isRegion(start, start + size)
    )
      this.bounds.checkTemplate(instruction, kind, start, size);

    for (const redzone of this.#redzones) {
      if (!overlaps(redzone, start, size)) continue;
      this.bounds.reportNear(redzone.array, instruction, kind, start, size);
      return;
    }
  }

  guardFor(launch: Launch): MemoryGuard {
    return new MemoryGuard(
      new LaunchPointers(launch, this.objects),
      this.unwritten,
      this.pages,
    );
  }
}
