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
import type { UnwrittenMemory } from "./unwritten-memory.ts";

export class MemoryGuard {
  readonly #pointers: LaunchPointers;
  readonly #unwritten: UnwrittenMemory;
  readonly #bias: number;
  /** The objects that the launch only loads from. */
  readonly #constant: MemoryObject[];

  constructor(pointers: LaunchPointers, unwritten: UnwrittenMemory) {
    const { body, spaces } = pointers.launch;
    const { loads, stores } = bodyFactsOf(body);
    const targets = stores.map((at) => pointers.of(at));
    const isConstant = (object: MemoryObject): boolean =>
      targets.every((target) => target && !mayShare(target, object));

    this.#pointers = pointers;
    this.#unwritten = unwritten;
    this.#bias = spaces.global.bias;
    this.#constant = [];
    for (const at of loads) {
      const object = pointers.of(at)?.object;
      if (object && !this.#constant.includes(object) && isConstant(object))
        this.#constant.push(object);
    }
  }

  check({ site, start, count }: AccessSpan): "fails" | "constant" | "mayRace" {
    const address = start - this.#bias;
    const size = count * site.size;
    const pointer = this.#pointers.of(site.instruction);
    const place = pointer?.reach(address, address + size);
    if (place === "outside" || pointer?.servesBoth) return "fails";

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
