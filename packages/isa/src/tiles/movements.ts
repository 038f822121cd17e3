/** TMA: between memory and tiles, and from one layout to another. */
import { allTypes, rawBytes } from "./data-types.ts";
import { layoutChanges } from "./layouts.ts";
import { mostParts, type TileOperation } from "./operation.ts";

const one = { least: 1, most: 1 };
const none = { least: 0, most: 0 };

const whole = {
  types: allTypes,
  bounds: ["valid columns", "valid rows", "columns"],
} as const;

/** An offset counts bytes, so it cannot name half of one. */
const scattered = {
  ...whole,
  types: allTypes.filter(({ bits }) => bits >= 8),
  registers: ["base"],
} as const;

const gather = {
  ...scattered,
  attributes: ["padding"],
  outputs: one,
  work: { kind: "gather" },
} as const;

const scatter = {
  ...scattered,
  attributes: [],
  outputs: none,
  work: { kind: "scatter" },
} as const;

/** What TMOV does when its header names no type. */
export const tileCopy: TileOperation = {
  name: "TMOV",
  summary: "Copy every byte of a tile",
  types: [rawBytes],
  attributes: [],
  bounds: [],
  sources: ["matrix"],
  outputs: one,
  registers: [],
  work: { kind: "copy" },
};

export const movements: readonly TileOperation[] = [
  {
    ...whole,
    name: "TLOAD",
    countsBytes: true,
    summary: "Load a matrix into one tile, or split it among several",
    attributes: ["layout", "padding"],
    layouts: ["NORM", "ND2NZ", "ND2ZN", "DN2NZ", "DN2ZN"],
    sources: [],
    outputs: { least: 1, most: mostParts },
    registers: ["base", "stride"],
    work: { kind: "load" },
  },
  {
    ...whole,
    name: "TSTORE",
    countsBytes: true,
    summary: "Store the valid area of one tile, or of several joined",
    attributes: ["layout"],
    layouts: ["NORM", "NZ2ND", "ZN2ND", "NZ2DN"],
    sources: ["matrix"],
    outputs: none,
    registers: ["base", "stride"],
    work: { kind: "store" },
  },
  {
    ...whole,
    name: "TMOV",
    countsBytes: true,
    summary: "Copy a tile into another layout",
    attributes: ["layout", "padding"],
    layouts: layoutChanges.flatMap((change) => change?.name ?? []),
    sources: ["matrix"],
    outputs: one,
    registers: [],
    work: { kind: "move" },
  },
  {
    ...gather,
    name: "MGATHER",
    summary: "Load each element from the base plus its offset",
    sources: ["offsets"],
  },
  {
    ...gather,
    name: "MGATHER.MASK",
    summary: "Gather the elements whose mask bit is 1, and pad the others",
    bounds: ["columns", "rows"],
    sources: ["offsets", "mask"],
  },
  {
    ...scatter,
    name: "MSCATTER",
    summary: "Store each element at the base plus its offset",
    sources: ["matrix", "offsets"],
  },
  {
    ...scatter,
    name: "MSCATTER.MASK",
    summary: "Scatter the elements whose mask bit is 1",
    bounds: ["columns", "rows"],
    sources: ["matrix", "offsets", "mask"],
  },
];
