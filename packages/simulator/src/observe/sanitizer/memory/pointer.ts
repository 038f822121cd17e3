/** A base address with the object that it points into, for as long as one block runs. */
import type { Finding, Mark } from "@linx/blocks";
import { hex } from "@linx/diagnostics";
import type { AddressRange } from "../../../state/memory.ts";
import type { MemoryObject, MemoryObjects } from "./objects.ts";

export class Pointer {
  readonly base: number;
  readonly object: MemoryObject;
  /** The lowest byte that it has reached of the object that ends at the base, or else the base. */
  lowest: number;
  /**
   * The object that ends at the base. A pointer to the start of one array is also one past the end
   * of another, so it may serve for either, though not for both.
   */
  readonly #previous: MemoryObject | undefined;
  readonly #objects: MemoryObjects;
  #hasReachedOwn = false;

  static to(base: number, objects: MemoryObjects): Pointer | undefined {
    const object = objects.at(base);
    return object && new Pointer(base, object, objects);
  }

  private constructor(
    base: number,
    object: MemoryObject,
    objects: MemoryObjects,
  ) {
    const previous = objects.at(base - 1);
    this.base = base;
    this.object = object;
    this.lowest = base;
    this.#previous = previous?.end === base ? previous : undefined;
    this.#objects = objects;
  }

  /** Whether it has been used for the objects on both sides. Its accesses to the lower one are then out of bounds. */
  get servesBoth(): boolean {
    return this.#hasReachedOwn && this.lowest < this.base;
  }

  /** Takes an access, and says where it lies. */
  reach(start: number, end: number): "inside" | "previous" | "outside" {
    if (holds(this.object, start, end)) {
      this.#hasReachedOwn = true;
      return "inside";
    }
    if (!this.#previous || !holds(this.#previous, start, end)) return "outside";

    this.lowest = Math.min(this.lowest, start);
    return "previous";
  }

  get code(): "out-of-bounds" | "use-after-free" {
    return this.object.freedBy === undefined
      ? "out-of-bounds"
      : "use-after-free";
  }

  /** `subject` is as in "this store", and `role` says what holds the base. */
  describe(
    subject: string,
    { start, end }: AddressRange,
    role: string,
    marks: Finding["marks"],
  ): Omit<Finding, "code"> {
    const { object, base } = this;
    const { name, allocatedBy, freedBy } = object;
    const calls: Mark[] =
      allocatedBy === undefined ? [] : [[allocatedBy, "allocated here"]];
    const notes = [
      `${role} is ${hex(base)}, which is byte ${base - object.start} of the ${object.end - object.start} of ${name}`,
    ];
    if (freedBy !== undefined) {
      return {
        message: `${subject} reaches ${name}, which has been freed`,
        marks: [...marks, ...calls, [freedBy, "freed here"]],
        notes,
        help: "free a block only after its last use, and after `realloc` use the pointer that it returns",
      };
    }

    const isPast = end > object.end;
    const where = isPast
      ? `${bytesText(end - object.end)} past the end`
      : `${bytesText(object.start - start)} before the start`;
    const other =
      this.#objects.at(isPast ? Math.max(start, object.end) : start) ??
      (isPast ? this.#objects.at(end - 1) : undefined);
    return {
      message: `${subject} reaches ${where} of ${name}${other ? `, into ${other.name}` : ""}`,
      marks: [...marks, ...calls],
      notes,
      help: object.isSizeInferred
        ? `check the bounds, strides and offsets; if ${name} is meant to reach beyond the next label, give it a \`.size\``
        : "check the bounds, strides and offsets",
    };
  }
}

function holds(object: MemoryObject, start: number, end: number): boolean {
  return (
    start >= object.start - (object.margin ?? 0) &&
    end <= object.end &&
    object.freedBy === undefined
  );
}

function bytesText(count: number): string {
  return count === 1 ? "1 byte" : `${count} bytes`;
}
