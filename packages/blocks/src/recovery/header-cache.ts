/**
 * What the first instructions of skimmed blocks say. A meaning is asked once for
 * all the templates of one form, and once for all the headers that differ only
 * in how far they reach.
 */
import type { Pattern } from "@linx/encoder";
import type { Bits } from "@linx/isa";
import { branchBeforeSetret, headerOf } from "../block.ts";
import type { Image } from "../image.ts";
import type { Head } from "./table.ts";

export interface Opening {
  readonly head: Head;
  readonly headBeforeSetret: Head;
  readonly hasTarget: boolean;
}

export class Openings {
  readonly #image: Image;
  /** By pattern, and then by variety. Null where the block is not one to skim. */
  readonly #known: Map<number, Opening | null>[] = [];

  constructor(image: Image) {
    this.#image = image;
  }

  of(first: Pattern, bits: Bits, address: number): Opening | undefined {
    const { role, number } = first;
    if (role !== "header" && role !== "template") return undefined;

    // A fixup at no distance is no fixup.
    const variety =
      role === "header"
        ? 2 * first.variety(bits) + Number(first.distance(bits) === 0)
        : 0;
    this.#known[number] ??= new Map();
    const varieties = this.#known[number];

    let opening = varieties.get(variety);
    if (opening === undefined) {
      opening = this.#read(address);
      varieties.set(variety, opening);
    }
    return opening ?? undefined;
  }

  #read(address: number): Opening | null {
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
