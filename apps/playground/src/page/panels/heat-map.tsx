/** A tile's elements as colours, under the outlines of its fractals. */
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { TilePicture } from "../../protocol/machine-views.ts";
import { numberText } from "../../protocol/number-text.ts";
import { useSize } from "../use-size.ts";
import { Fractals, layoutText } from "./fractals.tsx";
import { heatOf, offScaleColour, rampGradient } from "./heat-colours.ts";

interface Props {
  readonly picture: TilePicture;
}

const moves: Readonly<Record<string, readonly [down: number, right: number]>> =
  {
    ArrowUp: [-1, 0],
    ArrowDown: [1, 0],
    ArrowLeft: [0, -1],
    ArrowRight: [0, 1],
  };

/** In pixels. */
const largestCell = 40;

export function HeatMap({ picture }: Props): JSX.Element {
  const { extent, valid, values, rowOffsets, columnOffsets } = picture;
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(
    () =>
      canvas.current?.getContext("2d")?.putImageData(pixelsOf(picture), 0, 0),
    [picture],
  );

  const frame = useRef<HTMLDivElement>(null);
  const room = useSize(frame);
  const fit = Math.min(
    largestCell,
    room.width / extent.columns,
    room.height / extent.rows,
  );
  const cell = fit > 2 ? Math.floor(fit) : fit;

  const [wanted, point] = useState({ row: 0, column: 0 });
  const row = Math.max(0, Math.min(wanted.row, extent.rows - 1));
  const column = Math.max(0, Math.min(wanted.column, extent.columns - 1));
  const isPadding = row >= valid.rows || column >= valid.columns;

  const moveByKey = (event: KeyboardEvent): void => {
    const move = moves[event.key];
    if (!move) return;
    event.preventDefault();
    point({ row: row + move[0], column: column + move[1] });
  };
  const moveByPointer = ({ offsetX, offsetY }: PointerEvent): void =>
    point({
      row: Math.floor(offsetY / cell),
      column: Math.floor(offsetX / cell),
    });

  return (
    <figure class="heat-map">
      <div class="frame" ref={frame}>
        <div
          class="elements"
          style={{
            width: `${cell * extent.columns}px`,
            height: `${cell * extent.rows}px`,
          }}
        >
          <canvas
            ref={canvas}
            width={extent.columns}
            height={extent.rows}
            tabIndex={0}
            aria-label="Heat map. The arrow keys choose an element."
            onKeyDown={moveByKey}
            onPointerMove={moveByPointer}
          />
          <svg aria-hidden="true">
            <Fractals picture={picture} cell={cell} />
            <rect
              class="pointed"
              x={column * cell}
              y={row * cell}
              width={cell}
              height={cell}
            />
          </svg>
        </div>
      </div>
      <figcaption>
        <Scale picture={picture} />
        <p aria-live="polite" class="readout">
          <code>
            [{row}, {column}] ={" "}
            {numberText(values[row * extent.columns + column] ?? 0)}
          </code>{" "}
          {isPadding ? "padding, " : ""}
          element {(rowOffsets[row] ?? 0) + (columnOffsets[column] ?? 0)} in
          storage
        </p>
        <p class="quiet">{layoutText(picture)}</p>
      </figcaption>
    </figure>
  );
}

function Scale({ picture: { range, values } }: Props): JSX.Element {
  const isAllFinite = useMemo(() => values.every(Number.isFinite), [values]);
  return (
    <p class="scale">
      <code>{numberText(range.least)}</code>
      <i class="ramp" style={{ background: rampGradient }} />
      <code>{numberText(range.most)}</code>
      {!isAllFinite && (
        <>
          <i style={{ background: offScaleColour }} /> not finite
        </>
      )}
    </p>
  );
}

/** Padding is left clear, and the hatching behind it shows. */
function pixelsOf({ extent, valid, values, range }: TilePicture): ImageData {
  const pixels = new ImageData(extent.columns, extent.rows);
  for (let row = 0; row < valid.rows; row++) {
    for (let column = 0; column < valid.columns; column++) {
      const at = row * extent.columns + column;
      pixels.data.set([...heatOf(values[at] ?? 0, range), 255], 4 * at);
    }
  }
  return pixels;
}
