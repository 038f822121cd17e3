/** How a tile is laid out: its fractals, and the path that storage takes through them. */
import type { JSX } from "preact";
import type { TilePicture } from "../../protocol/machine-views.ts";
import type { Size } from "../hooks/use-size.ts";
import { counted } from "../widgets/wording.tsx";

interface Props {
  readonly picture: TilePicture;
  /** An element's, in pixels. */
  readonly cell: Size;
}

/** In pixels. A smaller fractal has no room for its number. */
const roomForNumber = 30;
/** Around a smaller one, the lines would hide the elements. */
const roomForOutline = 16;
/** So would a path through more fractals than this. Its start is enough to show the order. */
const mostOnPath = 16;
const startOfPath = 3;

export function Fractals({ picture, cell }: Props): JSX.Element | null {
  const width = picture.fractal.columns * cell.width;
  const height = picture.fractal.rows * cell.height;
  if (Math.min(width, height) < roomForOutline) return null;

  const corners = cornersOf(picture).map(({ row, column }) => ({
    x: column * cell.width,
    y: row * cell.height,
  }));
  const isCrowded = corners.length > mostOnPath;
  const onPath = isCrowded ? corners.slice(0, startOfPath) : corners;
  const centres = onPath.map(({ x, y }) => [x + width / 2, y + height / 2]);
  const isRoomy = Math.min(width, height) >= roomForNumber;

  return (
    <g class="fractals" data-crowded={isCrowded || undefined}>
      {corners.map(({ x, y }, at) => (
        <rect key={at} x={x} y={y} width={width} height={height} />
      ))}
      <polyline class="casing" points={centres.join(" ")} />
      <polyline points={centres.join(" ")} />
      {isRoomy &&
        centres.map(([x, y], at) => (
          <g key={at} transform={`translate(${x} ${y})`}>
            <circle r="11" />
            <text>{at}</text>
          </g>
        ))}
    </g>
  );
}

export function layoutText(picture: TilePicture): string {
  const { extent, valid, fractal, columnOffsets } = picture;
  const count = cornersOf(picture).length;
  const order = (columnOffsets[1] ?? 1) === 1 ? "by rows" : "by columns";
  const layout =
    count > 0
      ? `in ${counted(count, "fractal")} of ${fractal.rows}×${fractal.columns}, each stored ${order}`
      : `stored ${order}`;

  const isPadded = valid.rows < extent.rows || valid.columns < extent.columns;
  return `${extent.rows}×${extent.columns} ${layout}.${isPadded ? " Padding is hatched." : ""}`;
}

/** In the order of storage. */
function cornersOf(picture: TilePicture): { row: number; column: number }[] {
  const { fractal, rowOffsets, columnOffsets } = picture;
  if (fractal.rows * fractal.columns === 1) return [];

  const starts = (
    offsets: readonly number[],
    step: number,
  ): [number, number][] =>
    [...offsets.entries()].filter(([at]) => at % step === 0);
  return starts(rowOffsets, fractal.rows)
    .flatMap(([row, down]) =>
      starts(columnOffsets, fractal.columns).map(([column, along]) => ({
        row,
        column,
        offset: down + along,
      })),
    )
    .sort((a, b) => a.offset - b.offset);
}
