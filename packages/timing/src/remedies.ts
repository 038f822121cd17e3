/**
 * The changes that advice may propose. Each says what a block's work would be after the change.
 * The run is scheduled once more with that work, so the gain that advice promises is that of the
 * whole run, and is nothing where another unit hides the cost.
 */
import { numberText, percentText } from "@linx/diagnostics";
import { multiplyAddsOf, paddedShape, type Transfer } from "@linx/simulator";
import type { Work } from "./costs.ts";

export interface Improvement {
  readonly work: Work;
  /** The instruction to blame, if it is not the block's header. */
  readonly address?: number;
  /** What is wrong with the block as it is, and what to do. Few are ever worded. */
  readonly words: () => readonly [message: string, help: string];
}

interface Context {
  readonly lineBytes: number;
  /** Whether the block loads what was loaded a short while ago. */
  readonly isReload: boolean;
}

/** Gives undefined for a block that it cannot improve. */
type Remedy = (work: Work, context: Context) => Improvement | undefined;

export const remedies = {
  alignment: alignRows,
  "short-rows": lengthenRows,
  scattered: makeContiguous,
  padding: dropPadding,
  "idle-lanes": fillLanes,
  reload: keepTile,
} satisfies Record<string, Remedy>;

/** Groups that are fuller than this are as good as full. */
const goodLaneUse = 0.9;

function isTransfer(work: Work): work is Transfer {
  return work.kind === "load" || work.kind === "store";
}

function alignRows(
  work: Work,
  { lineBytes }: Context,
): Improvement | undefined {
  if (!isTransfer(work) || !work.region) return undefined;
  const { rows, rowBytes } = work.region;
  const requests = rows * Math.ceil(rowBytes / lineBytes);
  if (requests >= work.requests) return undefined;

  return {
    work: { ...work, requests },
    words: () => [
      `rows straddle lines: ${rows} rows take ${numberText(work.requests)} requests, where ${numberText(requests)} would do`,
      `make the base and the stride multiples of ${lineBytes} bytes`,
    ],
  };
}

function lengthenRows(
  work: Work,
  { lineBytes }: Context,
): Improvement | undefined {
  if (!isTransfer(work) || !work.region) return undefined;
  const { rows, rowBytes, stride } = work.region;
  const spared =
    rows * Math.ceil(rowBytes / lineBytes) - Math.ceil(work.bytes / lineBytes);
  if (spared <= 0) return undefined;

  return {
    work: { ...work, requests: work.requests - spared },
    words: () => [
      `${stride === rowBytes ? "short rows" : "strided access"}: a row has ${rowBytes} bytes, and each request is for a line of ${lineBytes}`,
      `make the rows of the tile a multiple of ${lineBytes} bytes long`,
    ],
  };
}

function makeContiguous(
  work: Work,
  { lineBytes }: Context,
): Improvement | undefined {
  const isBody = work.kind === "body";
  if (!isBody && (!isTransfer(work) || work.region)) return undefined;
  const requests = isBody
    ? work.fewestRequests
    : Math.ceil(work.bytes / lineBytes);
  if (requests >= work.requests) return undefined;

  return {
    work: { ...work, requests },
    address: isBody ? work.mostScattered : undefined,
    words: () => [
      `strided, scattered or misaligned access: the block makes ${numberText(work.requests)} requests, where ${numberText(requests)} would do`,
      `let neighbouring lanes access neighbouring elements, from a multiple of ${lineBytes} bytes on`,
    ],
  };
}

function dropPadding(work: Work): Improvement | undefined {
  const help =
    "choose a smaller tile, or cover the data with tiles of several sizes, as with 32 and 16 rows for 40";
  if (work.kind === "load" && work.fittedTileBytes < work.tileBytes) {
    const padding = percentText(1 - work.bytes / work.tileBytes);
    return {
      work: { ...work, tileBytes: work.fittedTileBytes },
      words: () => [`${padding} of what this load writes is padding`, help],
    };
  }
  if (work.kind !== "product") return undefined;

  const shape = paddedShape(work.useful, work.depthUnit);
  if (multiplyAddsOf(shape) >= multiplyAddsOf(work.shape)) return undefined;
  return {
    work: { ...work, shape },
    words: () => [
      `this product multiplies padding: it is ${work.shape.join(" x ")}, and the data only ${work.useful.join(" x ")}`,
      help,
    ],
  };
}

function fillLanes(work: Work): Improvement | undefined {
  if (work.kind !== "body" || work.laneUse >= goodLaneUse) return undefined;

  const groups = Math.ceil(work.groups * work.laneUse) || 1;
  const share = groups / work.groups;
  if (share >= 1) return undefined;
  return {
    work: {
      ...work,
      groups,
      laneInstructions: work.laneInstructions * share,
      scalarInstructions: work.scalarInstructions * share,
      accesses: work.accesses * share,
      storedLines: work.storedLines * share,
    },
    words: () => [
      `idle lanes: only ${percentText(work.laneUse)} of the lanes act`,
      "make lb0 a multiple of the lanes, let groups span rows with `B.CATR dr`, or keep lanes that branch alike together",
    ],
  };
}

function keepTile(_: Work, { isReload }: Context): Improvement | undefined {
  if (!isReload) return undefined;
  return {
    work: { kind: "rename" },
    words: () => [
      "this tile is loaded again, soon after the last time",
      "keep it with `.reuse`, or use larger tiles",
    ],
  };
}
