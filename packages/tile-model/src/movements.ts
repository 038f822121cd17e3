/** The matrices of TMA blocks. */
import { sizeText } from "@linx/diagnostics";
import {
  bytesOf,
  isUnsigned,
  type LayoutChange,
  type Matrix,
  maskType,
  noChange,
  rawBytes,
  spillType,
  type TileLayout,
} from "@linx/isa";
import type { Interest } from "./misreading.ts";
import type { Matrices } from "./plan.ts";
import { type Planner, type Room, snug } from "./planner.ts";
import { mayBeMultiple, mayEqual, unknownCount } from "./unknowns.ts";

function changeOf({ call }: Planner): LayoutChange {
  return call.bindings.attributes.layout ?? noChange;
}

export function planLoad(planner: Planner): Matrices {
  const { from, to } = changeOf(planner);
  const count = planner.call.bindings.outputTiles.length;
  const parts = partsOf(planner, count, planner.outputRoom(), to, from);
  return {
    sources: [],
    outputs: parts.map((part) => planner.padded(part)),
    remembers:
      count === 1 && isSpill(planner, planner.outputRoom())
        ? { storedBits: spillType.bits }
        : undefined,
  };
}

/** Whether the block moves all of a tile as one row of S64, which is how a compiler spills and reloads any tile. */
function isSpill(planner: Planner, { size = unknownCount }: Room): boolean {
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
  const interest = change === noChange ? "bytes" : "bits";
  const rooms = planner.call.bindings.inputTiles.map((_, index) =>
    planner.sourceRoom(index),
  );
  if (rooms.length === 1) {
    const room = planner.sourceRoom(0);
    const source = isSpill(planner, room)
      ? planner.filling(spillType, "ND", room)
      : readChanging(planner, interest);
    return { sources: [source], outputs: [] };
  }

  const known = rooms.filter(({ size }) => size !== undefined);
  const odd = known.find(({ size }) => size !== known[0]?.size);
  if (odd)
    planner.refuse(
      "tile-shape",
      "the tiles that TSTORE joins must have one size",
      odd,
    );

  const room = known[0] ?? planner.sourceRoom(0);
  const sources = partsOf(planner, rooms.length, room, change.from, change.to);
  sources.forEach((part, index) => {
    planner.judge(index, "matrix", part, interest);
  });
  return { sources, outputs: [] };
}

export function planMove(planner: Planner): Matrices {
  const change = changeOf(planner);
  const { unit: type } = planner.call;
  const { rows, columns } = planner.valid;
  const holds = planner.source(0)?.holds;

  // A plain copy of all the bytes of a tile keeps its layout.
  const isWhole =
    change === noChange &&
    holds !== undefined &&
    holds.layout !== "ND" &&
    mayEqual(columns, planner.bounds[2]) &&
    !(rows * columns * type.bits < 8 * bytesOf(holds));
  const takesBytes = isWhole || (change === noChange && isUnsigned(type));

  const source = readChanging(planner, takesBytes ? "bytes" : "bits");
  const output = planner.filling(type, change.to, planner.outputRoom());
  return {
    sources: [source],
    outputs: [planner.padded(output)],
    remembers: isWhole ? { holds } : undefined,
  };
}

export function planCopy(planner: Planner): Matrices {
  const source = planner.source(0);
  const columns = source?.size ?? unknownCount;
  const room = planner.outputRoom();
  if (columns > (room.size ?? 0))
    planner.refuse(
      "tile-shape",
      `a copy of ${sizeText(columns)} does not fit a tile of ${sizeText(room.size ?? 0)}`,
      room,
      "a TMOV with no type copies every byte; give it a type and dimensions to copy a part",
    );

  const bytes = snug(rawBytes, "ND", { rows: 1, columns });
  return {
    sources: [bytes],
    outputs: [planner.padded(bytes)],
    remembers: source ?? {},
  };
}

export function planScattered(planner: Planner): Matrices {
  const { operation, type } = planner.call;
  const sources = operation.sources.map((role, index) => {
    if (role === "matrix")
      return planner.readFilling(index, role, type, "bits");
    const sort =
      role === "mask" ? maskType : planner.indexType(index, role, 16);
    return planner.readFilling(index, role, sort, "bits");
  });
  const outputs =
    operation.work.kind === "gather"
      ? [planner.padded(planner.filling(type, "ND", planner.outputRoom()))]
      : [];
  return { sources, outputs };
}

/** The one source of a block that may change its layout. */
function readChanging(planner: Planner, interest: Interest): Matrix {
  const { from } = changeOf(planner);
  const { unit: type } = planner.call;
  if (from === "ND") return planner.readFilling(0, "matrix", type, interest);

  const matrix = planner.filling(type, from, planner.sourceRoom(0));
  return planner.read(0, "matrix", matrix, interest);
}

/** One matrix in `count` tiles, side by side if memory is ND and one below the other if it is DN. */
function partsOf(
  planner: Planner,
  count: number,
  room: Room,
  layout: TileLayout,
  inMemory: TileLayout,
): Matrix[] {
  const size = room.size === undefined ? undefined : count * room.size;
  const whole = planner.filling(planner.call.unit, layout, { ...room, size });
  const cut = inMemory === "ND" ? "columns" : "rows";
  if (size === undefined && cut === "rows")
    return Array<Matrix>(count).fill(whole);

  const share = whole.extent[cut] / count;
  if (!mayBeMultiple(share, 1))
    planner.refuse(
      "tile-shape",
      `${count} tiles cannot share ${whole.extent[cut]} ${cut} evenly`,
      room,
    );

  return Array.from({ length: count }, (_, index) => {
    const left = Math.max(whole.valid[cut] - index * share, 0);
    const part = {
      ...whole,
      extent: { ...whole.extent, [cut]: share },
      valid: { ...whole.valid, [cut]: Math.min(left, share) },
    };
    return planner.inWholeFractals(part, room);
  });
}
