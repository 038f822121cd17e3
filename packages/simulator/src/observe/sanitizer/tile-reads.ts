/** Tile blocks that read bytes which nothing wrote: the gaps that a body has left, or padding. */
import type { Block } from "@linx/blocks";
import { type Matrix, memoize, tileName } from "@linx/isa";
import { madeAt, type TilePlan, tileMark } from "@linx/tile-model";
import { operandOf } from "../../execute/tiles/task.ts";
import { bitOf, readElement, viewOf } from "../../execute/tiles/views.ts";
import type { Tile } from "../../state/tile-file.ts";
import type { Reports } from "./reports.ts";
import { runsOf, writtenOf } from "./unwritten-bytes.ts";

type Element = readonly [row: number, column: number];

export class TileReads {
  readonly #memory: DataView;
  readonly #reports: Reports;
  /** By plan, the matrices that tile blocks made and that cover each source. Most blocks read nothing else. */
  readonly #covering = memoize((_: TilePlan): (Matrix | undefined)[] => []);

  constructor(memory: DataView, reports: Reports) {
    this.#memory = memory;
    this.#reports = reports;
  }

  check(block: Block, plan: TilePlan, sources: readonly Tile[]): void {
    // A copy of all the bytes passes on which of them are written.
    if (plan.isVerbatim) return;

    const covering = this.#covering(plan);
    sources.forEach((tile, index) => {
      const matrix = plan.sources[index];
      if (!matrix || (tile.holds && covering[index] === tile.holds)) return;

      const written = writtenOf(tile);
      const isIndexed =
        plan.operation.work.kind === "gatherRows" && index === 0;
      const area = isIndexed ? wholeOf(matrix) : matrix;
      if (runsOf(area).every(({ start, end }) => written.has(start, end))) {
        if (!tile.origin) covering[index] = tile.holds;
        return;
      }

      const view = viewOf(matrix, 0);
      for (const [i, j] of this.#elementsRead(plan, sources, index)) {
        const bit = bitOf(view, i, j);
        if (written.has(bit >> 3, Math.ceil((bit + view.bits) / 8))) continue;

        this.#report(block, plan, index, tile, [i, j]);
        return;
      }
    });
  }

  /** The valid area, except as indices or a mask choose. */
  *#elementsRead(
    plan: TilePlan,
    tiles: readonly Tile[],
    index: number,
  ): Generator<Element> {
    const { kind } = plan.operation.work;
    const last = tiles.length - 1;
    const isIndexed = kind === "gatherRows" && index < last;
    const isMasked =
      index < last &&
      ((kind === "gather" && last === 1) || (kind === "scatter" && last === 2));
    const chooser = isIndexed || isMasked ? last : index;
    const { valid, view } = operandOf(
      plan.sources[chooser] as Matrix,
      (tiles[chooser] as Tile).offset,
    );
    const { rows } = (plan.sources[index] as Matrix).extent;

    for (let i = 0; i < valid.rows; i++) {
      for (let j = 0; j < valid.columns; j++) {
        const choice = Number(readElement(this.#memory, view, i, j));
        if (!isIndexed) {
          if (!isMasked || choice !== 0) yield [i, j];
        } else if (choice < rows) {
          yield [choice, j];
        }
      }
    }
  }

  #report(
    block: Block,
    { operation, bindings, note }: TilePlan,
    index: number,
    { holds, producer }: Tile,
    [row, column]: Element,
  ): void {
    const input = bindings.inputTiles[index];
    const mark = tileMark(block, "inputs", index);
    this.#reports.once("unwritten", mark[0], mark[0], () => ({
      message: `${operation.name} reads element (${row}, ${column}) of ${input && tileName(input)}, which nothing has written`,
      marks: [mark, ...madeAt(producer)],
      notes: [note],
      help: holds
        ? "outside its valid area a tile is unspecified, unless its maker names a padding such as Zero"
        : "a new tile holds zeros in the simulator, and anything at all in hardware",
    }));
  }
}

const wholeOf = memoize(
  (matrix: Matrix): Matrix => ({ ...matrix, valid: matrix.extent }),
);
