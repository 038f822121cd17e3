/** Loads of tile bytes that nothing wrote. What is known of a tile lasts as long as the tile. */
import type { Group } from "../../state/group.ts";
import type { TileOffset } from "../../state/local-space.ts";
import { memoize } from "../../state/memoize.ts";
import type { Tile } from "../../state/tile-file.ts";
import { headerMark, laneMark, localName, type Reports } from "./reports.ts";
import type { Accessor } from "./word-access.ts";
import { WrittenBytes } from "./written-bytes.ts";

export class UnwrittenBytes {
  readonly #written = new WeakMap<Tile, WrittenBytes>();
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
    this.writtenOf(tile).add(offset, offset + size);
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
        : this.writtenOf(tile).has(at, at + 1);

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

  writtenOf(tile: Tile): WrittenBytes {
    if (typeof tile.origin === "object") return this.writtenOf(tile.origin);

    const written = this.#written.get(tile) ?? new WrittenBytes(tile);
    this.#written.set(tile, written);
    return written;
  }

  /** Takes the bytes that a launch has written under the fast check. */
  adopt(tile: Tile, written: WrittenBytes): void {
    this.#written.set(tile, written);
  }
}
