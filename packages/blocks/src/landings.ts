/** Where a branch may land: the starts of blocks, and the padding that leads to them. */
import { lastAtOrBefore } from "@linx/diagnostics";

/** Instructions of one size. There may be too many to list. */
interface Padding {
  readonly address: number;
  readonly end: number;
  readonly size: number;
}

export class Landings {
  /** Whether an address is a landing, whatever the padding says. */
  readonly #exact = new Map<number, boolean>();
  readonly #paddings: Padding[] = [];

  add(address: number): void {
    this.#exact.set(address, true);
  }

  delete(address: number): void {
    this.#exact.set(address, false);
  }

  /** In order of address. */
  addPadding(padding: Padding): void {
    this.#paddings.push(padding);
  }

  has(address: number): boolean {
    return this.#exact.get(address) ?? this.#isInPadding(address);
  }

  #isInPadding(address: number): boolean {
    const index = lastAtOrBefore(this.#paddings, address, (at) => at.address);
    const padding = this.#paddings[index];
    return (
      padding !== undefined &&
      address < padding.end &&
      (address - padding.address) % padding.size === 0
    );
  }
}
