/**
 * The fast check's part for spans in memory. Once every access is known to stay in its object, the
 * loads from an object that no store of the launch points into cannot race, and need no more checks.
 */
import type { AccessSpan } from "../../../execute/launch-guard.ts";
import { type AddressRange, overlaps } from "../../../state/memory.ts";
import { bodyFactsOf } from "../facts.ts";
import type { LaunchPointers } from "./bounds.ts";
import type { MemoryObject } from "./objects.ts";
import type { Pointer } from "./pointer.ts";
import type { UnmappedMemory } from "./unmapped.ts";
import type { UnwrittenMemory } from "./unwritten-memory.ts";

type Verdict = "fails" | "constant" | "mayRace";

export class MemoryGuard {
  readonly #pointers: LaunchPointers;
  readonly #unwritten: UnwrittenMemory;
  readonly #unmapped: UnmappedMemory;
  readonly #bias: number;
  /** The objects that the launch only loads from. */
  readonly #constant: MemoryObject[];
  /** A gather has a span for each lane. Those of the last instruction that lie between these offsets get its verdict. */
  #instruction = -1;
  #start = 0;
  #end = 0;
  #verdict: Verdict = "fails";

  constructor(
    pointers: LaunchPointers,
    unwritten: UnwrittenMemory,
    unmapped: UnmappedMemory,
  ) {
    const { body, spaces } = pointers.launch;
    const { loads, stores } = bodyFactsOf(body);
    const targets = stores.map((at) => pointers.of(at));
    const isConstant = (object: MemoryObject): boolean =>
      targets.every((target) => target && !mayShare(target, object));

    this.#pointers = pointers;
    this.#unwritten = unwritten;
    this.#unmapped = unmapped;
    this.#bias = spaces.global.bias;
    this.#constant = [];
    for (const at of loads) {
      const object = pointers.of(at)?.object;
      if (object && !this.#constant.includes(object) && isConstant(object))
        this.#constant.push(object);
    }
  }

  check(span: AccessSpan): Verdict {
    const { site, start, count } = span;
    const isLikeLast =
      site.instruction === this.#instruction &&
      start >= this.#start &&
      start + count * site.size <= this.#end;
    if (!isLikeLast) this.#verdict = this.#judge(span);
    return this.#verdict;
  }

  #judge({ site, start, count }: AccessSpan): Verdict {
    const address = start - this.#bias;
    const size = count * site.size;
    const pointer = this.#pointers.of(site.instruction);
    const place = pointer?.reach(address, address + size);
    if (place === "outside" || pointer?.servesBoth) return "fails";
    if (this.#unmapped.rangeAt(address, size)) return "fails";

    const { start: low, end: high } =
      pointer?.object ?? this.#pointers.launch.spaces.global.window;
    const isUniform =
      place !== "previous" &&
      !this.#unwritten.isWatching &&
      !this.#unmapped.rangeAt(low, high - low);
    this.#instruction = isUniform ? site.instruction : -1;
    this.#start = low + this.#bias;
    this.#end = high + this.#bias;

    if (site.op === "store") {
      this.#unwritten.store(address, size, true);
      return place === "previous" && this.#isConstant(address, size)
        ? "fails"
        : "mayRace";
    }
    if (this.#unwritten.firstUnwritten(address, size) !== undefined)
      return "fails";
    return place === "inside" &&
      this.#constant.includes((pointer as Pointer).object)
      ? "constant"
      : "mayRace";
  }

  accept(): void {
    this.#unwritten.accept();
  }

  #isConstant(address: number, size: number): boolean {
    return this.#constant.some((object) =>
      overlaps(reachOf(object), address, size),
    );
  }
}

/** A heap block may lie inside a symbol. */
function mayShare({ object }: Pointer, other: MemoryObject): boolean {
  const { start, end } = reachOf(object);
  return overlaps(reachOf(other), start, end - start);
}

function reachOf({ start, end, margin = 0 }: MemoryObject): AddressRange {
  return { start: start - margin, end };
}
