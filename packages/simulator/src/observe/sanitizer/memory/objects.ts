/** The objects in memory whose bounds the sanitizer knows: symbols, blocks from `malloc`, and arrays of the host. */
import { lastAtOrBefore } from "@linx/diagnostics";
import type { AddressRange } from "../../../state/memory.ts";

export interface MemoryObject extends AddressRange {
  /** As a report calls it, with any backquotes. */
  readonly name: string;
  /** Set for a label with no size, which is taken to reach as far as the next. */
  readonly isSizeInferred?: boolean;
  /** Of such a label: how many bytes before it belong to no object, and so may be its own, as a halo is. */
  margin?: number;
  /** Of a block from `malloc`: the addresses of the calls. */
  readonly allocatedBy?: number;
  freedBy?: number;
}

const startOf = ({ start }: AddressRange): number => start;

export class MemoryObjects {
  /** Each list is in order, and has no two that overlap. An added object may lie inside a symbol, as in an arena. */
  readonly #symbols: readonly MemoryObject[];
  #added: MemoryObject[] = [];

  constructor(symbols: readonly MemoryObject[]) {
    this.#symbols = symbols;
  }

  /** It takes the place of the added objects that it overlaps. */
  add(object: MemoryObject): void {
    this.#replace(object, object);
  }

  forget(range: AddressRange): void {
    this.#replace(range);
  }

  at(address: number): MemoryObject | undefined {
    return find(this.#added, address) ?? find(this.#symbols, address);
  }

  #replace({ start, end }: AddressRange, ...objects: MemoryObject[]): void {
    const added = this.#added;
    const before = lastAtOrBefore(added, start, startOf);
    const first = find(added, start) ? before : before + 1;
    const last = lastAtOrBefore(added, Math.max(start, end - 1), startOf);
    added.splice(first, last + 1 - first, ...objects);
  }
}

/** An empty object is found at its start, as what `malloc(0)` returns. */
function find(
  objects: readonly MemoryObject[],
  address: number,
): MemoryObject | undefined {
  // V8 takes an index of -1 for the name of a property, which is slow.
  const at = lastAtOrBefore(objects, address, startOf);
  const object = at < 0 ? undefined : objects[at];
  return object && (address < object.end || address === object.start)
    ? object
    : undefined;
}
