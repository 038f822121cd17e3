/** Finds the loads that a kernel could have spared by keeping a tile. */
import { tileLimits } from "@linx/isa";
import type { MemoryRegion } from "@linx/simulator";

/** Bounds the search that each store makes. */
const mostRegions = 256;

/** An LRU cache of the regions that were loaded, as large as the live tiles may be. */
export class Reloads {
  /** The least recently loaded first. */
  readonly #regions = new Map<string, MemoryRegion>();
  #bytes = 0;

  /** Notes a load, and tells whether its region was still in the cache. */
  load(region: MemoryRegion): boolean {
    const { base, stride, rows, rowBytes } = region;
    const key = `${base} ${stride} ${rows} ${rowBytes}`;
    const isReload = this.#regions.has(key);
    if (isReload) this.#forget(key, region);

    this.#regions.set(key, region);
    this.#bytes += rows * rowBytes;
    for (const [oldKey, old] of this.#regions) {
      if (this.#bytes <= tileLimits.live && this.#regions.size <= mostRegions)
        break;
      this.#forget(oldKey, old);
    }
    return isReload;
  }

  /** Forgets what a store may have changed. With no region, that is everything. */
  store(stored?: MemoryRegion): void {
    for (const [key, region] of this.#regions)
      if (!stored || mayOverlap(stored, region)) this.#forget(key, region);
  }

  #forget(key: string, { rows, rowBytes }: MemoryRegion): void {
    this.#regions.delete(key);
    this.#bytes -= rows * rowBytes;
  }
}

function mayOverlap(a: MemoryRegion, b: MemoryRegion): boolean {
  return startOf(a) < endOf(b) && startOf(b) < endOf(a);
}

function startOf({ base, stride, rows }: MemoryRegion): number {
  return base + Math.min(stride * (rows - 1), 0);
}

function endOf({ base, stride, rows, rowBytes }: MemoryRegion): number {
  return base + Math.max(stride * (rows - 1), 0) + rowBytes;
}
