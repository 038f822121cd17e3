/**
 * Follows the heap as Valgrind does: it sees each call of an allocator, which it knows by name, and
 * the return from it. So it serves any C library, and a program's own `malloc`.
 */
import { type Image, recover, skipPadding } from "@linx/blocks";
import { hex } from "@linx/diagnostics";
import type { ElfSymbol } from "@linx/elf";
import { effectsOf, ggpr } from "@linx/isa";
import { noBlocks, type Observer } from "../../../execute/observer.ts";
import type { Machine } from "../../../state/machine.ts";
import type { LoadedBlock } from "../../../state/program.ts";
import { factsOf } from "../facts.ts";
import type { MemoryObjects } from "./objects.ts";

/** What a call asks for. */
interface Request {
  readonly size?: number;
  readonly frees?: number;
  /** Its bytes are no block, and may be those of a freed one. */
  readonly isMapping?: boolean;
}

type Allocator = (a0: number, a1: number) => Request;

// biome-ignore format: a table
const allocators = new Map<string, Allocator>([
  ["malloc",        (size) => ({ size })],
  ["calloc",        (count, size) => ({ size: count * size })],
  ["aligned_alloc", (_, size) => ({ size })],
  ["memalign",      (_, size) => ({ size })],
  ["realloc",       (frees, size) => ({ frees, size })],
  ["free",          (frees) => ({ frees })],
  ["mmap",          (_, size) => ({ size, isMapping: true })],
]);

interface Call {
  readonly request: Request;
  readonly caller: number;
  readonly returnsTo: number;
}

export class Allocations implements Observer {
  focus = noBlocks;

  readonly #machine: Machine;
  readonly #objects: MemoryObjects;
  readonly #entries = new Map<number, Allocator>();
  /** The places that allocators have returned to. */
  readonly #returns = new Set<number>();
  /** The outermost, as `calloc` may call `malloc`. */
  #call: Call | undefined;

  constructor(
    machine: Machine,
    symbols: readonly ElfSymbol[],
    objects: MemoryObjects,
  ) {
    const { image } = machine;
    this.#machine = machine;
    this.#objects = objects;
    for (const { name, value } of symbols) {
      const allocator = allocators.get(name);
      if (allocator && image.sectionAt(Number(value)))
        this.#entries.set(skipPadding(image, Number(value)), allocator);
    }
    // Each call leaves translated code, which a program with nothing to check is spared.
    if (this.#entries.size > 0 && !hasCheckedAccess(image))
      this.#entries.clear();
    this.#refocus();
  }

  /** An allocator may reach any byte of the heap. */
  get isInAllocator(): boolean {
    return this.#call !== undefined;
  }

  enterBlock({ address }: LoadedBlock): void {
    if (address === this.#call?.returnsTo) this.#finish(this.#call);

    const allocator = this.#entries.get(address);
    if (!allocator || this.#call) return;

    const { image, previous } = this.#machine;
    const returnsTo = skipPadding(image, this.#word(ggpr.ra));
    const request = allocator(this.#word(ggpr.a0), this.#word(ggpr.a0 + 1));
    this.#call = { request, caller: previous ?? address, returnsTo };
    if (this.#returns.has(returnsTo)) return;

    this.#returns.add(returnsTo);
    this.#refocus();
  }

  ignoresLaunches({ address }: LoadedBlock): boolean {
    return !this.#watches(address);
  }

  #watches(address: number): boolean {
    return this.#entries.has(address) || this.#returns.has(address);
  }

  #refocus(): void {
    this.focus = {
      ...noBlocks,
      includes: ({ address, kind }) =>
        kind.model !== "lanes" && this.#watches(address),
    };
  }

  #finish({ request: { size, frees, isMapping }, caller }: Call): void {
    const objects = this.#objects;
    const start = this.#word(ggpr.a0);
    this.#call = undefined;
    if (size && start <= 0) return;

    const old = frees ? objects.at(frees) : undefined;
    if (old?.allocatedBy !== undefined) objects.free(old, caller);
    if (size === undefined || start <= 0) return;

    const end = start + size;
    const name = `the heap block at ${hex(start)}`;
    if (isMapping) objects.forget({ start, end });
    else objects.add({ name, start, end, allocatedBy: caller });
  }

  #word(register: number): number {
    return Number(this.#machine.registers.ggpr(register));
  }
}

/** Whether the program has a separated block, a tile block, an MCOPY or an MSET. */
function hasCheckedAccess(image: Image): boolean {
  return recover(image).blocks.some(
    ({ kind: { model }, instructions }) =>
      model === "lanes" ||
      model === "bodiless" ||
      (model === "template" &&
        instructions.some((each) => factsOf(effectsOf(each)).isBulk)),
  );
}
