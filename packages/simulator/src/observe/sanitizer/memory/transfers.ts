/**
 * The lines of TLOAD and TSTORE. They follow from the block's registers, so they are checked before
 * it runs, and nearly always all at once: each block remembers a range in which they get no report.
 */
import { ggpr } from "@linx/isa";
import { linesOf, type TilePlan } from "@linx/tile-model";
import type { Machine } from "../../../state/machine.ts";
import {
  type AccessKind,
  type AddressRange,
  intersection,
} from "../../../state/memory.ts";
import type { MemoryCheck } from "./memory-check.ts";
import { reachOf } from "./objects.ts";

interface Quiet {
  /** Where the base has the same object. */
  readonly bases: AddressRange;
  readonly bytes: AddressRange;
}

export class Transfers {
  readonly #machine: Machine;
  readonly #memory: MemoryCheck;
  /** By the address of the block. */
  readonly #quiet = new Map<number, Quiet>();

  constructor(machine: Machine, memory: MemoryCheck) {
    this.#machine = machine;
    this.#memory = memory;
  }

  forget(): void {
    if (this.#quiet.size > 0) this.#quiet.clear();
  }

  check(address: number, plan: TilePlan, kind: AccessKind): void {
    const { registers, memory } = this.#machine;
    const { count, bytes } = linesOf(plan);
    const base = registers.number(plan.bindings.inputs[0] ?? ggpr.zero);
    const stride = this.#strideOf(plan, bytes);
    const extent = (count - 1) * stride;
    const start = base + Math.min(extent, 0);
    const end = base + Math.max(extent, 0) + bytes;
    if (bytes === 0 || covers(this.#quiet.get(address), base, start, end))
      return;

    const quiet = this.#quietAround(kind, base, { start, end });
    if (quiet && covers(quiet, base, start, end)) {
      this.#quiet.set(address, quiet);
      return;
    }

    // The block traps at the first line that it cannot access.
    const { bounds } = this.#memory;
    bounds.enterTileOperation(address, plan);
    for (let line = 0; line < count; line++) {
      const at = base + line * stride;
      const isAllowed =
        kind === "load"
          ? memory.isMapped(at, bytes)
          : memory.mayStore(at, bytes);
      if (!isAllowed) break;
      this.#memory.checkAccess(address, kind, at, bytes, false);
    }
    bounds.leaveBlock();
  }

  /** For the stride at hand. */
  quietBases(address: number, plan: TilePlan): AddressRange | undefined {
    const quiet = this.#quiet.get(address);
    if (!quiet) return undefined;

    const { count, bytes } = linesOf(plan);
    const extent = (count - 1) * this.#strideOf(plan, bytes);
    const { start, end } = intersection(quiet.bases, {
      start: quiet.bytes.start - Math.min(extent, 0),
      end: quiet.bytes.end - Math.max(extent, 0) - bytes + 1,
    });
    return start < end ? { start, end } : undefined;
  }

  #strideOf({ bindings }: TilePlan, lineBytes: number): number {
    const register = bindings.inputs[1];
    return register === undefined
      ? lineBytes
      : this.#machine.registers.number(register);
  }

  #quietAround(
    kind: AccessKind,
    base: number,
    bytes: AddressRange,
  ): Quiet | undefined {
    const { objects } = this.#memory;
    const { window } = this.#machine.memory;
    const object = objects.at(base);
    if (object?.freedBy !== undefined) return undefined;

    const bounds = object ? intersection(reachOf(object), window) : window;
    const room = this.#memory.unwatchedAround(kind, bytes, bounds);
    const written = room && this.#memory.unwritten.writtenAround(bytes);
    return (
      written && {
        bases: objects.stretchAt(base),
        bytes: intersection(room, written),
      }
    );
  }
}

function covers(
  quiet: Quiet | undefined,
  base: number,
  start: number,
  end: number,
): boolean {
  return (
    quiet !== undefined &&
    quiet.bases.start <= base &&
    base < quiet.bases.end &&
    quiet.bytes.start <= start &&
    end <= quiet.bytes.end
  );
}
