/** A run's counts, summed by block kind, by function and by line. The busiest come first. */
import type { Image } from "@linx/blocks";
import { hex } from "@linx/diagnostics";
import type { SourceOf } from "../machine-state.ts";
import type { CountedSite, Counter } from "./counter.ts";
import { addTo, type Counts, noCounts, type Tally } from "./tally.ts";

type Rows<Key> = readonly (Readonly<Key> & Counts)[];

export interface Stats extends Counts {
  /** The most that the four hands held, together with a block's outputs. */
  readonly peakTileBytes: number;
  readonly kinds: Rows<{ kind: string }>;
}

export interface Profile {
  /** A separated body is a function of its own. */
  readonly functions: Rows<{ name: string; address: string }>;
  readonly lines: Rows<{ file: string; line: number }>;
}

export function statsOf(counter: Counter): Stats {
  const kinds = sumBy(counter.sites(), ({ kind }) => ({ kind }));
  const total = kinds.reduce<Tally>(addTo, noCounts());
  return { ...total, peakTileBytes: counter.peakTileBytes, kinds };
}

export function profileOf(
  counter: Counter,
  image: Image,
  sourceOf: SourceOf,
): Profile {
  const sites = counter.sites();
  return {
    functions: sumBy(sites, (site) => {
      const owner = counter.ownerOf(site);
      return { name: image.nameOf(owner) ?? hex(owner), address: hex(owner) };
    }),
    // A BSTOP that the assembler has added has no line of its own.
    lines: sumBy(
      sites,
      ({ address, start }) => sourceOf(address) ?? sourceOf(start),
    ),
  };
}

/** A site with no key is left out, and so is a row in which nothing was counted. */
function sumBy<Key extends object>(
  sites: readonly CountedSite[],
  keyOf: (site: CountedSite) => Key | undefined,
): (Key & Counts)[] {
  const rows = new Map<string, { key: Key; sum: Tally }>();
  for (const site of sites.toSorted((a, b) => a.address - b.address)) {
    const key = Object.values(site.counts).some(Boolean) && keyOf(site);
    if (!key) continue;

    const name = JSON.stringify(key);
    const row = rows.get(name) ?? { key, sum: noCounts() };
    rows.set(name, row);
    addTo(row.sum, site.counts);
  }
  return [...rows.values()]
    .map(({ key, sum }) => ({ ...key, ...sum }))
    .sort((a, b) => b.instructions - a.instructions);
}
