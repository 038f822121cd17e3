/** A proof's part for memory: each footprint keeps to a range in which no access gets a report. */
import type { OperandValues } from "../../../execute/launch-guard.ts";
import { type AddressRange, intersection } from "../../../state/memory.ts";
import { bodyValuesOf } from "../body-values.ts";
import { LaunchPointers } from "../memory/bounds.ts";
import type { MemoryCheck } from "../memory/memory-check.ts";
import { reachOf } from "../memory/objects.ts";
import { type Footprint, hullOf, runsOf } from "./footprints.ts";
import type { Iterations } from "./iterations.ts";
import type { Linear } from "./linear.ts";
import { huge, type Premises } from "./premises.ts";

/** A store that is sure to reach these runs of bytes, some of them unwritten. They move with its origin. */
interface FirstWrite {
  readonly address: Linear;
  readonly runs: readonly AddressRange[];
}

export class MemoryProof {
  readonly #memory: MemoryCheck;
  readonly #iterations: Iterations;
  readonly #premises: Premises;
  readonly #pointers: LaunchPointers;
  readonly #firstWrites: FirstWrite[] = [];

  constructor(memory: MemoryCheck, iterations: Iterations, premises: Premises) {
    this.#memory = memory;
    this.#iterations = iterations;
    this.#premises = premises;
    this.#pointers = new LaunchPointers(iterations.launch, memory.objects);
  }

  /** Returns that range, if there is one. */
  add(footprint: Footprint): AddressRange | undefined {
    const { instruction, op, address, size } = footprint;
    const hull = hullOf(footprint);
    const bounds = this.#boundsOf(instruction);
    const unwatched = bounds && this.#memory.unwatchedAround(op, hull, bounds);
    const room = unwatched && this.#writtenPart(unwatched, footprint);
    return room && this.#keepsWithin(address, room, size) ? room : undefined;
  }

  get hasFirstWrites(): boolean {
    return this.#firstWrites.length > 0;
  }

  /** Marks them as written, for the launch at hand or for a later one. */
  markFirstWrites(launch?: OperandValues): void {
    for (const { address, runs } of this.#firstWrites) {
      const moved = Number(address.valueIn(launch) - address.value);
      for (const { start, end } of runs)
        this.#memory.unwritten.store(start + moved, end - start);
    }
  }

  /** The part of a range in which the footprint needs no check for unwritten bytes. */
  #writtenPart(
    range: AddressRange,
    footprint: Footprint,
  ): AddressRange | undefined {
    const { op, address, isExact, size } = footprint;
    const { unwritten } = this.#memory;
    const hull = hullOf(footprint);
    const written = unwritten.writtenAround(hull);
    if (written) return intersection(range, written);

    // With a fixup, the program may go on after a launch that has not run to its end.
    const hasFixup = this.#iterations.launch.block.target !== undefined;
    if (op === "store" && isExact && !hasFixup) {
      const runs = runsOf(footprint, this.#premises);
      if (runs) this.#firstWrites.push({ address, runs });
      return runs && range;
    }

    // What is unwritten may lie in its gaps, as the border of a stencil's result does.
    const isWritten = ({ start, end }: AddressRange): boolean =>
      unwritten.firstUnwritten(start, end - start) === undefined;
    const fitsGaps =
      isWritten({ start: hull.start, end: hull.start + size }) &&
      runsOf(footprint, this.#premises)?.every(isWritten);
    return fitsGaps ? hull : undefined;
  }

  /** The bounds of the object that the instruction's base points into, or all of memory. The premises keep them the same. */
  #boundsOf(instruction: number): AddressRange | undefined {
    const { inputs, launch } = this.#iterations;
    const { objects } = this.#memory;
    const { window } = launch.spaces.global;
    const premises = this.#premises;
    const pointer = this.#pointers.of(instruction);
    const summed = bodyValuesOf(launch.body).addresses.get(instruction);

    for (const input of summed?.inputs.flatMap(
      (index) => inputs[index] ?? [],
    ) ?? []) {
      const base = Number(input.value);
      // With no base yet, this input must not become one. A second base would only turn the bounds check off.
      if (base < window.start || base > window.end) {
        const isPlain =
          pointer ||
          premises.keepsWithin(input, -huge, BigInt(window.start - 1)) ||
          premises.keepsWithin(input, BigInt(window.end + 1), huge);
        if (!isPlain) premises.pin(input);
      } else if (
        !pointer &&
        !summed?.isField &&
        objects.at(base)?.start === base
      ) {
        // At the very start of a label it may reach the fields that follow. Anywhere else it may not.
        premises.pin(input);
      } else if (
        !this.#keepsWithin(
          input,
          intersection(objects.stretchAt(base), window),
          1,
        )
      ) {
        return undefined;
      }
    }

    if (!pointer) return window;
    const { object } = pointer;
    return object.freedBy === undefined
      ? intersection(reachOf(object), window)
      : undefined;
  }

  #keepsWithin(
    address: Linear,
    { start, end }: AddressRange,
    size: number,
  ): boolean {
    return this.#premises.keepsWithin(
      address,
      BigInt(start),
      BigInt(end - size),
    );
  }
}
