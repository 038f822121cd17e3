/** Where a branch may land, other than at the start of a block: BSTOPs, and the padding that leads to a block. */
import { lastAtOrBefore } from "@linx/diagnostics";

/** A range of padding instructions of one size, which may be too many to list. */
interface Padding {
  readonly address: number;
  readonly end: number;
  readonly size: number;
}

export class BranchTargets {
  readonly #added: number[] = [];
  /** Built by the first `has`. Most programs branch only to blocks, and never call it. */
  #exact: Set<number> | undefined;
  readonly #paddings: Padding[] = [];

  add(address: number): void {
    this.#added.push(address);
  }

  /** To be called in order of address. */
  addPadding(padding: Padding): void {
    this.#paddings.push(padding);
  }

  /** To be called only after all have been added. */
  has(address: number): boolean {
    this.#exact ??= new Set(this.#added);
    if (this.#exact.has(address)) return true;

    const index = lastAtOrBefore(this.#paddings, address, (at) => at.address);
    const padding = this.#paddings[index];
    return (
      padding !== undefined &&
      address < padding.end &&
      (address - padding.address) % padding.size === 0
    );
  }
}
