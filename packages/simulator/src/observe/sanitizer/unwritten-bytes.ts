/** Loads of tile bytes that nothing wrote. What is known of a tile lasts as long as the tile. */
import type { Launch } from "../../state/launch.ts";
import type { LocalPlace } from "../../state/local-space.ts";
import type { Tile } from "../../state/tile-file.ts";
import { localName } from "./byte-names.ts";
import { headerMark, laneMark, type Reports } from "./reports.ts";
import { roleOf } from "./tile-roles.ts";
import type { Accessor } from "./word-access.ts";
import { WrittenBytes } from "./written-bytes.ts";

export class UnwrittenBytes {
  readonly #written = new WeakMap<Tile, WrittenBytes>();
  /** For each byte, one more than the number of the interpreted group that last wrote it. */
  readonly #writers = new WeakMap<Tile, Float64Array>();
  readonly #reports: Reports;

  constructor(reports: Reports) {
    this.#reports = reports;
  }

  store(
    group: number,
    { tile, offset }: Omit<LocalPlace, "formal">,
    size: number,
  ): void {
    this.writtenOf(tile).add(offset, offset + size);
    this.#writersOf(tile).fill(group + 1, offset, offset + size);
  }

  load(
    launch: Launch,
    group: number,
    accessor: Accessor,
    place: LocalPlace,
    size: number,
  ): void {
    const { tile, offset } = place;
    const role = roleOf(launch, tile);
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

  /** Takes what a launch that was not interpreted has written. */
  adopt(tile: Tile, written: WrittenBytes): void {
    this.#written.set(tile, written);
  }

  #writersOf(tile: Tile): Float64Array {
    const known = this.#writers.get(tile);
    if (known) return known;

    const writers = new Float64Array(tile.bytes.length);
    this.#writers.set(tile, writers);
    return writers;
  }
}
