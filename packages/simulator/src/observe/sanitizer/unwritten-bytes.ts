/** Loads of tile bytes that nothing wrote. What is known of a tile lasts as long as the tile. */
import { getOrInsert } from "@linx/diagnostics";
import { bytesOf, type Matrix, memoize } from "@linx/isa";
import type { StoredMatrix } from "@linx/tile-model";
import { bitOf, viewOf } from "../../execute/tiles/views.ts";
import type { Group } from "../../state/launch.ts";
import type { TileOffset } from "../../state/local-space.ts";
import type { AddressRange } from "../../state/memory.ts";
import type { Tile } from "../../state/tile-file.ts";
import type { ByteSet } from "../../state/tile-table.ts";
import { headerMark, laneMark, localName, type Reports } from "./reports.ts";
import type { Accessor } from "./shadow.ts";
import { WrittenBytes } from "./written-bytes.ts";

export class UnwrittenBytes {
  /** For each byte, one more than the number of the interpreted group that last wrote it. */
  readonly #writersOf = memoize(
    ({ bytes }: Tile) => new Float64Array(bytes.length),
  );
  readonly #reports: Reports;

  constructor(reports: Reports) {
    this.#reports = reports;
  }

  store(
    group: number,
    { tile, offset }: Omit<TileOffset, "formal">,
    size: number,
  ): void {
    writtenOf(tile).add(offset, offset + size);
    this.#writersOf(tile).fill(group + 1, offset, offset + size);
  }

  load(
    { launch, number: group }: Group,
    accessor: Accessor,
    place: TileOffset,
    size: number,
  ): void {
    const { tile, offset } = place;
    const role = launch.spaces.local.roleOf(tile);
    // Whether another parallel group has written a byte yet is up to the schedule.
    const needsOwn =
      role === "scratch" || (role === "output" && launch.kind.isParallel);
    const isWritten = (at: number): boolean =>
      needsOwn
        ? this.#writersOf(tile)[at] === group + 1
        : writtenOf(tile).has(at, at + 1);

    let at = offset;
    while (at < offset + size && isWritten(at)) at++;
    if (at === offset + size) return;

    const { instruction } = accessor;
    this.#reports.once("unwritten", instruction, instruction, () => {
      const byte = localName({ ...place, offset: at });
      const why = needsOwn
        ? "its group has not written"
        : "nothing has written";
      return {
        message: `this load reads ${byte}, which ${why}`,
        marks: [
          laneMark(accessor, launch.grid, group),
          headerMark(launch),
          ...(role === "input"
            ? [[tile.producer, "the tile was made here"] as const]
            : []),
        ],
        help: "a new tile holds zeros in the simulator, and anything at all in hardware",
      };
    });
  }
}

export function writtenOf(tile: Tile): ByteSet {
  const { origin, holds, size } = tile;
  if (typeof origin === "object") return writtenOf(origin);

  tile.written ??= holds
    ? getOrInsert(writtenWith(holds), size, () => writtenAtFirst(tile))
    : writtenAtFirst(tile);
  return tile.written;
}

/** Nothing stores to a tile that holds a matrix, so all those with the same one share a set. */
const writtenWith = memoize((_: StoredMatrix) => new Map<number, ByteSet>());

/** A tile block writes the valid area of its matrix, and the rest if it pads. A copy from memory writes all. */
function writtenAtFirst({ bytes, holds, origin }: Tile): ByteSet {
  const written = new WrittenBytes(bytes.length);
  if (holds ? holds.isPadded : origin === "memory")
    written.add(0, bytes.length);
  else if (holds)
    for (const { start, end } of runsOf(holds)) written.add(start, end);
  return written;
}

/** The bytes of the valid area of a matrix, as offsets in its tile. */
export const runsOf = memoize((matrix: Matrix): AddressRange[] => {
  const { valid, extent } = matrix;
  if (valid.rows === extent.rows && valid.columns === extent.columns)
    return [{ start: 0, end: bytesOf(matrix) }];

  const view = viewOf(matrix, 0);
  const runs: { start: number; end: number }[] = [];
  for (let i = 0; i < valid.rows; i++) {
    for (let j = 0; j < valid.columns; j++) {
      const bit = bitOf(view, i, j);
      const [start, end] = [bit >> 3, (bit + view.bits + 7) >> 3];
      const last = runs.at(-1);
      if (last && last.start <= start && start <= last.end)
        last.end = Math.max(last.end, end);
      else runs.push({ start, end });
    }
  }
  return runs;
});
