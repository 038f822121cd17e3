/** The matrices of TLOAD, TSTORE and TMOV. */
import { sizeText } from "@linx/diagnostics";
import {
  bytesOf,
  innerAxisOf,
  isUnsigned,
  type LayoutChange,
  type Match,
  type Matrix,
  minimalMatrix,
  noChange,
  rawBytes,
  spillType,
  type TileLayout,
} from "@linx/isa";
import type { Matrices, Planner, TileOperand } from "./planner.ts";
import {
  hasUnknowns,
  mayBeMultiple,
  mayEqual,
  unknownCount,
} from "./unknowns.ts";

function changeOf({ call }: Planner): LayoutChange {
  return call.bindings.attributes.layout ?? noChange;
}

export function planLoad(planner: Planner): Matrices {
  const { from, to } = changeOf(planner);
  const count = planner.call.bindings.outputTiles.length;
  const tile = planner.output();
  const parts = partsOf(planner, count, tile, to, from);
  const isReload = count === 1 && isSpill(planner, tile);
  return {
    sources: [],
    outputs: parts.map((part) => planner.padded(part)),
    keeps: isReload ? { storedBits: spillType.bits } : undefined,
  };
}

/** Whether the block moves all of a tile as one row of S64, which is how a compiler spills and reloads any tile. */
function isSpill(
  planner: Planner,
  { size = unknownCount }: TileOperand,
): boolean {
  const { rows, columns } = planner.valid;
  return (
    planner.call.type === spillType &&
    changeOf(planner) === noChange &&
    mayEqual(rows, 1) &&
    mayEqual(columns * spillType.bits, 8 * size)
  );
}

export function planStore(planner: Planner): Matrices {
  const change = changeOf(planner);
  const match = change === noChange ? "bytes" : "bits";
  const tiles = planner.call.bindings.inputTiles.map((_, at) =>
    planner.input(at),
  );
  const known = tiles.filter(({ size }) => size !== undefined);
  const tile = known[0] ?? planner.input(0);
  if (tiles.length === 1) {
    const isVerbatim = isSpill(planner, tile);
    const source = isVerbatim
      ? planner.filling(spillType, "ND", tile)
      : readChanging(planner, match);
    return { sources: [source], outputs: [], isVerbatim };
  }

  const odd = known.find(({ size }) => size !== tile.size);
  const message = "the tiles that TSTORE joins must have one size";
  if (odd) planner.refuse("tile-shape", message, odd);

  const sources = partsOf(planner, tiles.length, tile, change.from, change.to);
  for (const [at, part] of sources.entries())
    planner.check(at, "matrix", part, match);
  return { sources, outputs: [] };
}

export function planMove(planner: Planner): Matrices {
  const { call, valid, context, findings } = planner;
  const change = changeOf(planner);
  const isPlain = change === noChange;
  const holds = context.sources[0]?.holds;

  // A plain copy of all the bytes of a tile keeps its layout.
  const mayKeep = isPlain && holds !== undefined && holds.layout !== "ND";
  const isWhole =
    mayKeep &&
    mayEqual(valid.columns, planner.bounds[2]) &&
    !(valid.rows * valid.columns * call.unit.bits < 8 * bytesOf(holds));
  const takesBytes = isWhole || (isPlain && isUnsigned(call.type));

  const source = readChanging(planner, takesBytes ? "bytes" : "bits");
  const output = planner.filling(call.unit, change.to, planner.output());
  return {
    sources: [source],
    outputs: [planner.padded(output)],
    keeps: isWhole ? { holds } : undefined,
    isVerbatim: isWhole,
    isUncertain:
      (isPlain && (!context.sources[0] || findings.length > 0)) ||
      (mayKeep && [holds, output].some(hasUnknowns)),
  };
}

export function planCopy(planner: Planner): Matrices {
  const [source] = planner.context.sources;
  const columns = source?.size ?? unknownCount;
  const tile = planner.output();
  if (columns > tile.size) {
    const message = `a copy of ${sizeText(columns)} does not fit a tile of ${sizeText(tile.size)}`;
    const help =
      "a TMOV with no type copies every byte; give it a type and dimensions to copy a part";
    planner.refuse("tile-shape", message, tile, help);
  }

  const bytes = planner.padded(
    minimalMatrix(rawBytes, "ND", { rows: 1, columns }),
  );
  return {
    sources: [bytes],
    outputs: [bytes],
    keeps: source,
    isVerbatim: true,
    isUncertain: !source,
  };
}

/** The one source of a block that may change its layout. */
function readChanging(planner: Planner, match: Match): Matrix {
  const { from } = changeOf(planner);
  if (from === "ND") return planner.read(0, "matrix", match);

  const matrix = planner.filling(planner.call.unit, from, planner.input(0));
  return planner.readAs(0, "matrix", matrix, match);
}

/** One matrix in `count` tiles, side by side if memory is ND and one below the other if it is DN. */
function partsOf(
  planner: Planner,
  count: number,
  tile: TileOperand,
  layout: TileLayout,
  inMemory: TileLayout,
): Matrix[] {
  const size = tile.size === undefined ? undefined : count * tile.size;
  const whole = planner.filling(planner.call.unit, layout, { ...tile, size });
  const cut = innerAxisOf(inMemory);
  if (size === undefined && cut === "rows")
    return Array<Matrix>(count).fill(whole);

  const share = whole.extent[cut] / count;
  if (!mayBeMultiple(share, 1)) {
    const message = `${count} tiles cannot share ${whole.extent[cut]} ${cut} evenly`;
    planner.refuse("tile-shape", message, tile);
  }

  return Array.from({ length: count }, (_, index) => {
    const left = Math.max(whole.valid[cut] - index * share, 0);
    const extent = { ...whole.extent, [cut]: share };
    const valid = { ...whole.valid, [cut]: Math.min(left, share) };
    return planner.inWholeFractals({ ...whole, extent, valid }, tile);
  });
}
