/** The objects in memory whose bounds the sanitizer knows: symbols, blocks from `malloc`, and arrays of the host. */
import { lastAtOrBefore } from "@linx/diagnostics";
import { type AddressRange, intersection } from "../../../state/memory.ts";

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

/** The bytes that an access may reach. */
export function reachOf({
  start,
  end,
  margin = 0,
}: MemoryObject): AddressRange {
  return { start: start - margin, end };
}

const startOf = ({ start }: AddressRange): number => start;

export class MemoryObjects {
  /** Each list is in order, and has no two that overlap. An added object may lie inside a symbol, as in an arena. */
  readonly #symbols: readonly MemoryObject[];
  readonly #added: MemoryObject[] = [];
  readonly #onChange: () => void;

  constructor(symbols: readonly MemoryObject[], onChange: () => void) {
    this.#onChange = onChange;
    this.#symbols = symbols;
  }

  /** It takes the place of the added objects that it overlaps. */
  add(object: MemoryObject): void {
    this.#replace(object, object);
  }

  forget(range: AddressRange): void {
    this.#replace(range);
  }

  free(object: MemoryObject, caller: number): void {
    object.freedBy ??= caller;
    this.#onChange();
  }

  /** A range round an address, in all of which `at` gives the same. */
  stretchAt(address: number): AddressRange {
    return intersection(
      stretchIn(this.#added, address),
      stretchIn(this.#symbols, address),
    );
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
    this.#onChange();
  }
}

function stretchIn(
  objects: readonly MemoryObject[],
  address: number,
): AddressRange {
  const at = lastAtOrBefore(objects, address, startOf);
  const last = at < 0 ? undefined : objects[at];
  const end = last ? Math.max(last.end, last.start + 1) : -Infinity;
  return last && address < end
    ? { start: last.start, end }
    : { start: end, end: objects[at + 1]?.start ?? Infinity };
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
