/**
 * A program says the same tile blocks over and over, and a loop meets each of them
 * many times. Blocks of the same bytes fare alike among alike tiles, and differ only
 * in the addresses that their findings name. So what one of them has shown to be
 * faultless is a precedent for all, and only a block with a fault is planned anew.
 */
import { type Block, endOf, type Finding, type Image } from "@linx/blocks";
import {
  type Holding,
  matrixText,
  type Surroundings,
  type TileContents,
  type TileFacts,
} from "./facts.ts";
import { checkTileBlock } from "./plan.ts";

/** These two bound the memory for a program that never repeats itself. */
const mostKinds = 4096;
const mostCases = 32;

/** What comes of a tile block in some surroundings. */
export interface Yield {
  /** By output, as far as they are known. */
  readonly contents: readonly TileContents[];
  readonly faults: readonly Finding[];
}

interface Case {
  readonly around: Surroundings;
  readonly result: Yield;
}

/** Of all the blocks that have the same bytes. */
export class Precedents {
  readonly #holdings: Map<string, Holding>;
  readonly #cases: Case[] = [];
  #isHeaderFaultless = false;

  constructor(holdings: Map<string, Holding>) {
    this.#holdings = holdings;
  }

  checkHeader(block: Block): Finding[] {
    const findings = this.#isHeaderFaultless ? [] : checkTileBlock(block);
    this.#isHeaderFaultless = findings.length === 0;
    return findings;
  }

  /** What such a block has made in such surroundings, if it had no fault there. */
  find(around: Surroundings): Yield | undefined {
    for (const known of this.#cases) {
      if (areAlike(known.around, around)) return known.result;
    }
    return undefined;
  }

  add(around: Surroundings, contents: readonly TileContents[]): void {
    if (this.#cases.length === mostCases) this.#cases.shift();
    this.#cases.push({ around, result: { contents, faults: [] } });
  }

  /** One object for all the equal holdings of an image, so that they are compared by identity. */
  canonical(holding: Holding): Holding {
    const text = `${matrixText(holding)} ${holding.isPadded}`;
    const known = this.#holdings.get(text) ?? holding;
    this.#holdings.set(text, known);
    return known;
  }
}

interface Records {
  readonly byBytes: Map<string, Precedents>;
  readonly holdings: Map<string, Holding>;
}

const records = new WeakMap<Image, Records>();

export function precedentsOf(image: Image, block: Block): Precedents {
  let own = records.get(image);
  if (!own) {
    own = { byBytes: new Map(), holdings: new Map() };
    records.set(image, own);
  }

  // The same bytes count pairs in one dialect, and elements in another.
  const bytes = `${block.tileFunction?.unit.bits} ${bytesOf(image, block)}`;
  const known = own.byBytes.get(bytes);
  if (known) return known;

  if (own.byBytes.size === mostKinds) own.byBytes.clear();
  const precedents = new Precedents(own.holdings);
  own.byBytes.set(bytes, precedents);
  return precedents;
}

/** Its dialect, then the bytes of its header and descriptors, with a character for each two. */
function bytesOf(
  image: Image,
  { address, descriptors, header }: Block,
): string {
  const code = image.sectionAt(address);
  const last = descriptors.at(-1)?.instruction ?? header;
  if (!code || !last) return `at ${address}`;

  const { bytes } = code;
  const end = endOf(last) - code.address;
  let text: string = image.isaAt(address).dialect.name;
  for (let at = address - code.address; at < end; at += 2)
    text += String.fromCharCode((bytes[at] ?? 0) | ((bytes[at + 1] ?? 0) << 8));
  return text;
}

const none: readonly undefined[] = [];

function areAlike(a: Surroundings, b: Surroundings): boolean {
  const { bounds = none, sources = none } = a;
  return (
    bounds.every((bound, at) => bound === b.bounds?.[at]) &&
    sources.every((tile, at) => areAlikeTiles(tile, b.sources?.[at])) &&
    areAlikeTiles(a.accumulator, b.accumulator)
  );
}

/** Who made a tile matters only to a finding. */
function areAlikeTiles(a?: TileFacts, b?: TileFacts): boolean {
  return (
    a?.size === b?.size &&
    a?.holds === b?.holds &&
    a?.storedBits === b?.storedBits
  );
}
