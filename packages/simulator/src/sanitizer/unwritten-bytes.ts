/** Loads of tile bytes that nothing wrote. What is known of a tile lasts as long as the tile. */
import type { Holding } from "@linx/validator";
import type { Launch } from "../launch.ts";
import type { LocalPlace } from "../local-space.ts";
import type { Tile } from "../tiles/file.ts";
import { bitOf, viewOf } from "../tiles/views.ts";
import { localName } from "./byte-names.ts";
import { headerMark, laneMark, type Reports } from "./reports.ts";
import { roleOf } from "./tile-roles.ts";
import type { Accessor } from "./touch.ts";

export class UnwrittenBytes {
  /** For each byte, one more than the number of the group that last wrote it. */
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
    const writers = this.#writersOf(tile);
    const isWritten = (at: number): boolean =>
      needsOwn ? writers[at] === group + 1 : writers[at] !== 0;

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

  #writersOf(tile: Tile): Float64Array {
    const known = this.#writers.get(tile);
    if (known) return known;

    const writers = new Float64Array(tile.bytes.length);
    if (tile.holds) markWritten(writers, tile.holds);
    this.#writers.set(tile, writers);
    return writers;
  }
}

/** A tile block writes its valid area, and the rest if it pads. */
function markWritten(writers: Float64Array, holds: Holding): void {
  if (holds.isPadded) {
    writers.fill(1);
    return;
  }

  const view = viewOf(holds, 0);
  for (let i = 0; i < holds.valid.rows; i++) {
    for (let j = 0; j < holds.valid.columns; j++) {
      const bit = bitOf(view, i, j);
      writers.fill(1, Math.floor(bit / 8), Math.ceil((bit + view.bits) / 8));
    }
  }
}
