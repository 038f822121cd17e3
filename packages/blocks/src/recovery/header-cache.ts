/**
 * What the first instructions of predecoded blocks say. A meaning is asked once for
 * all the templates of one form, and once for all the headers that differ only
 * in how far they reach.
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
  /** By pattern, and then by variety. Null where the block is not one to skim. */
  readonly #known: Map<number, CachedHeader | null>[] = [];

  constructor(image: Image) {
    this.#image = image;
  }

  of(first: Pattern, bits: Bits, address: number): CachedHeader | undefined {
    const { role, number } = first;
    if (role !== "header" && role !== "template") return undefined;

    // A fixup at no distance is no fixup.
    const variety =
      role === "header"
        ? 2 * first.variety(bits) + Number(first.distance(bits) === 0)
        : 0;
    this.#known[number] ??= new Map();
    const varieties = this.#known[number];

    let cached = varieties.get(variety);
    if (cached === undefined) {
      cached = this.#read(address);
      varieties.set(variety, cached);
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
