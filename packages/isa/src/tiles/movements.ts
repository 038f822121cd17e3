/** TMA: between memory and tiles, and from one layout to another. */
import { allTypes, rawBytes } from "./data-types.ts";
import { layoutChanges } from "./layouts.ts";
import { mostParts } from "./limits.ts";
import type { TileOperation } from "./operation.ts";

const one = { least: 1, most: 1 };
const none = { least: 0, most: 0 };

function movement(
  name: string,
  selector: number,
  summary: string,
  rest: Partial<TileOperation> & Pick<TileOperation, "work">,
): TileOperation {
  // biome-ignore format: what is usual, and then the rest
  return {
    name, summary, engine: "TMA", selectors: { manual: selector, catalog: selector },
    types: allTypes, attributes: [], bounds: ["valid columns", "valid rows", "columns"],
    sources: ["matrix"], match: "bits", outputs: one, registers: [],
    ...rest,
  };
}

/** The types of a gather or scatter. Its offsets count bytes, so they cannot reach a 4-bit element. */
const types = allTypes.filter(({ bits }) => bits >= 8);

// biome-ignore format: a line each
const gather = { types, registers: ["base"], attributes: ["padding"], work: { kind: "gather" } } as const;
// biome-ignore format: a line each
const scatter = { types, registers: ["base"], outputs: none, work: { kind: "scatter" } } as const;
const masked = { bounds: ["columns", "rows"] } as const;

/** What TMOV does when its header names no type. */
export const tileCopy = movement("TMOV", 2, "Copy every byte of a tile", {
  types: [rawBytes],
  bounds: [],
  work: { kind: "copy" },
});

// biome-ignore format: a table
export const movements: readonly TileOperation[] = [
  movement("TLOAD", 0, "Load a matrix into one tile, or split it among several", {
    attributes: ["layout", "padding"], layouts: ["NORM", "ND2NZ", "ND2ZN", "DN2NZ", "DN2ZN"], countsBytes: true,
    sources: [], outputs: { least: 1, most: mostParts, areParts: true }, registers: ["base", "stride"], work: { kind: "load" },
  }),
  movement("TSTORE", 1, "Store the valid area of one tile, or of several joined", {
    attributes: ["layout"], layouts: ["NORM", "NZ2ND", "ZN2ND", "NZ2DN"], countsBytes: true,
    repeats: mostParts, outputs: { ...none, areIgnored: true }, registers: ["base", "stride"], work: { kind: "store" },
  }),
  movement("TMOV", 2, "Copy a tile into another layout", {
    attributes: ["layout", "padding"], layouts: layoutChanges.flatMap((change) => change?.name ?? []), countsBytes: true,
    work: { kind: "move" },
  }),
  movement("MGATHER",       4, "Load each element from the base plus its offset",             { ...gather,             sources: ["offsets"] }),
  movement("MGATHER.MASK",  6, "Gather the elements whose mask bit is 1, and pad the others", { ...gather,  ...masked, sources: ["offsets", "mask"] }),
  movement("MSCATTER",      5, "Store each element at the base plus its offset",              { ...scatter,            sources: ["matrix", "offsets"] }),
  movement("MSCATTER.MASK", 7, "Scatter the elements whose mask bit is 1",                    { ...scatter, ...masked, sources: ["matrix", "offsets", "mask"] }),
];
