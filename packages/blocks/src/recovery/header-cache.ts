/**
 * Caches what a header says of its block, for pre-decoding. Headers that differ only in
 * their offset, such as all the `BSTART.STD COND, ...`, share one entry.
 */
import type { Pattern } from "@linx/encoder";
import type { Bits } from "@linx/isa";
import { branchBeforeSetret, headerOf } from "../block.ts";
import type { Image } from "../image.ts";
import type { Head } from "./table.ts";

export interface CachedHeader {
  readonly head: Head;
  readonly headBeforeSetret: Head;
  readonly hasTarget: boolean;
}

export class HeaderCache {
  readonly #image: Image;
  /** By pattern, and then by the other fields. Null where the block cannot be pre-decoded. */
  readonly #known: Map<number, CachedHeader | null>[] = [];

  constructor(image: Image) {
    this.#image = image;
  }

  of(first: Pattern, bits: Bits, address: number): CachedHeader | undefined {
    const { role, number } = first;
    if (role !== "header" && role !== "template") return undefined;

    // An offset of zero is part of the key, because in a FALL header it means no fixup.
    const key =
      role === "header"
        ? 2 * first.keyWithoutLabel(bits) + Number(first.distance(bits) === 0)
        : 0;
    this.#known[number] ??= new Map();
    const byKey = this.#known[number];

    let cached = byKey.get(key);
    if (cached === undefined) {
      cached = this.#read(address);
      byKey.set(key, cached);
    }
    return cached ?? undefined;
  }

  #read(address: number): CachedHeader | null {
    const first = this.#image.instructionAt(address);
    const said = first && headerOf(first);
    const model = said?.kind.model;
    if (!said || (model !== "scalar" && model !== "template")) return null;

    const { kind, branch } = said;
    return {
      head: { kind, branch },
      headBeforeSetret: { kind, branch: branchBeforeSetret(first, branch) },
      hasTarget: said.target !== undefined,
    };
  }
}
