/** Finds the loads that a kernel could have spared by keeping a tile. */
import { tileLimits } from "@linx/isa";
import type { MemoryRegion, Tile } from "@linx/simulator";
import type { Work } from "./costs.ts";

/** Bounds the search that each store makes. */
const mostRegions = 256;

/** An LRU cache of the regions that were loaded, as large as the live tiles may be. */
export class Reloads {
  /** The least recently loaded first. */
  readonly #regions = new Map<string, MemoryRegion>();
  #bytes = 0;

  /** Notes a committed block, and tells whether it has loaded tiles that were still in the cache. */
  note(work: Work, outputs: readonly (Tile | undefined)[]): boolean {
    if (work.kind === "load" && work.region)
      return this.#load(work.region, outputs);

    if (work.kind === "store") this.#store(work.region);
    else if (work.kind === "template") this.#store();
    else if (work.kind === "body" && work.storesToMemory) this.#store();
    return false;
  }

  /** Scalar stores are not observed, so the key has a hash of the data, which they change. */
  #load(region: MemoryRegion, tiles: readonly (Tile | undefined)[]): boolean {
    const { base, stride, rows, rowBytes } = region;
    let key = `${base} ${stride} ${rows} ${rowBytes}`;
    for (const tile of tiles)
      if (tile) key += ` ${tile.holds?.layout} ${hashOf(tile.bytes)}`;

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
  #store(stored?: MemoryRegion): void {
    for (const [key, region] of this.#regions)
      if (!stored || mayOverlap(stored, region)) this.#forget(key, region);
  }

  #forget(key: string, { rows, rowBytes }: MemoryRegion): void {
    this.#regions.delete(key);
    this.#bytes -= rows * rowBytes;
  }
}

/** A multiplicative hash of the words. The rotation lets their high bits reach the low ones. */
function hashOf({ buffer, byteOffset, length }: Uint8Array): number {
  const words = new Int32Array(buffer, byteOffset, length >> 2);
  let hash = 0;
  for (let at = 0; at < words.length; at++) {
    const rotated = (hash << 5) | (hash >>> 27);
    hash = Math.imul(rotated ^ (words[at] as number), 0x9e37_79b9);
  }
  return hash;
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
