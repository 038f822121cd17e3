/**
 * The fast check's part for accesses to memory. Once every access is known to stay in its object,
 * none can race in an object that the launch only loads from, or only updates atomically.
 */
import type { AccessSite } from "../../../execute/launch-guard.ts";
import {
  type AccessKind,
  type AddressRange,
  overlaps,
} from "../../../state/memory.ts";
import { type BodyFacts, bodyFactsOf } from "../facts.ts";
import type { LaunchPointers } from "./bounds.ts";
import { type MemoryObject, reachOf } from "./objects.ts";
import type { PageCheck } from "./pages.ts";
import type { Pointer } from "./pointer.ts";
import type { UnwrittenMemory } from "./unwritten-memory.ts";

export type Verdict = "fails" | "quiet" | "mayRace";

export class MemoryGuard {
  readonly #pointers: LaunchPointers;
  readonly #facts: BodyFacts;
  readonly #unwritten: UnwrittenMemory;
  readonly #pages: PageCheck;
  readonly #bias: number;
  /** Those that `#isQuiet` has judged, and which of them it found so. */
  readonly #judged: MemoryObject[] = [];
  readonly #quiet: MemoryObject[] = [];

  constructor(
    pointers: LaunchPointers,
    unwritten: UnwrittenMemory,
    pages: PageCheck,
  ) {
    const { body, spaces } = pointers.launch;
    this.#pointers = pointers;
    this.#facts = bodyFactsOf(body);
    this.#unwritten = unwritten;
    this.#pages = pages;
    this.#bias = spaces.global.bias;
    unwritten.begin();
  }

  /** Of adjacent bytes, at offsets in the WebAssembly memory. */
  check({ instruction, op }: AccessSite, start: number, end: number): Verdict {
    const [address, size] = [start - this.#bias, end - start];
    const pointer = this.#pointers.of(instruction);
    const place = pointer?.reach(address, address + size);
    if (place === "outside" || pointer?.servesBoth) return "fails";
    if (this.#pages.forbids(op, address, size)) return "fails";
    if (place === "previous" && this.#disturbsQuiet(op, address, size))
      return "fails";

    if (op === "store") this.#unwritten.store(address, size);
    else if (this.#unwritten.firstUnwritten(address, size) !== undefined)
      return "fails";
    return this.#isQuiet(place === "inside" ? pointer?.object : undefined)
      ? "quiet"
      : "mayRace";
  }

  /** A range round these bytes in which all accesses of the site get one verdict, and leave no trace. */
  uniformRange(
    { instruction, op }: AccessSite,
    start: number,
    end: number,
  ): AddressRange | undefined {
    const bias = this.#bias;
    const object = this.#pointers.of(instruction)?.object;
    const range = object ?? this.#pointers.launch.spaces.global.window;
    const size = range.end - range.start;
    const isUniform =
      range.start + bias <= start &&
      end <= range.end + bias &&
      !this.#unwritten.watches(range.start, size) &&
      !this.#pages.forbids(op, range.start, size);
    return isUniform
      ? { start: range.start + bias, end: range.end + bias }
      : undefined;
  }

  accept(): void {
    this.#unwritten.commit();
  }

  reject(): void {
    this.#unwritten.rollBack();
  }

  #isQuiet(object: MemoryObject | undefined): boolean {
    const { stores, plain } = this.#facts;
    if (!object) return stores.length === 0;

    if (this.#judged.includes(object)) return this.#quiet.includes(object);

    const staysOut = (instruction: number): boolean => {
      const pointer = this.#pointers.of(instruction);
      return pointer !== null && !mayShare(pointer, object);
    };
    const isQuiet = stores.every(staysOut) || plain.every(staysOut);
    this.#judged.push(object);
    if (isQuiet) this.#quiet.push(object);
    return isQuiet;
  }

  /** Whether an access through the end of an object may race with those that have been taken for quiet. */
  #disturbsQuiet(op: AccessKind, address: number, size: number): boolean {
    const { loads, stores } = this.#facts;
    return (op === "store" ? loads : stores).some((instruction) => {
      const object = this.#pointers.of(instruction)?.object;
      return (
        object &&
        overlaps(reachOf(object), address, size) &&
        this.#isQuiet(object)
      );
    });
  }
}

/** A heap block may lie inside a symbol. */
function mayShare({ object }: Pointer, other: MemoryObject): boolean {
  const { start, end } = reachOf(object);
  return overlaps(reachOf(other), start, end - start);
}
