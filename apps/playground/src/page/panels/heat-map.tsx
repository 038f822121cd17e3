/** A tile's elements as colours, under the outlines of its fractals. */
import type { Shape } from "@linx/isa";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Reading, TilePicture } from "../../protocol/machine-views.ts";
import { numberText } from "../../protocol/number-text.ts";
import { type Size, useSize } from "../hooks/use-size.ts";
import { Fractals, layoutText } from "./fractals.tsx";
import { heatOf, offScaleColour, rampGradient } from "./heat-colours.ts";

interface Props {
  readonly picture: TilePicture;
  /** Set for a tile that has no type or shape of its own. */
  readonly reading?: Reading;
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
/** A single row or column is drawn at least so many pixels across. */
const thinnest = 64;

export function HeatMap({ picture, reading }: Props): JSX.Element {
  const { extent, valid, values, bits, width, rowOffsets, columnOffsets } =
    picture;
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(
    () =>
      canvas.current?.getContext("2d")?.putImageData(pixelsOf(picture), 0, 0),
    [picture],
  );

  const frame = useRef<HTMLDivElement>(null);
  const room = useSize(frame);
  const cell = cellOf(extent, room);

  const [wanted, point] = useState({ row: 0, column: 0 });
  const row = Math.max(0, Math.min(wanted.row, extent.rows - 1));
  const column = Math.max(0, Math.min(wanted.column, extent.columns - 1));
  const isPadding = row >= valid.rows || column >= valid.columns;
  const at = row * extent.columns + column;
  const digits = bits[at]?.toString(16).padStart(Math.ceil(width / 4), "0");

  const moveByKey = (event: KeyboardEvent): void => {
    const move = moves[event.key];
    if (!move) return;
    event.preventDefault();
    point({ row: row + move[0], column: column + move[1] });
  };
  const moveByPointer = ({ offsetX, offsetY }: PointerEvent): void =>
    point({
      row: Math.floor(offsetY / cell.height),
      column: Math.floor(offsetX / cell.width),
    });

  return (
    <figure class="heat-map">
      <div class="frame" ref={frame}>
        <div
          class="elements"
          style={{
            width: `${cell.width * extent.columns}px`,
            height: `${cell.height * extent.rows}px`,
          }}
        >
          <canvas
            ref={canvas}
            width={extent.columns}
            height={extent.rows}
            tabIndex={0}
            aria-label="Heat map. The arrow keys choose an element."
            onKeyDown={moveByKey}
            onPointerDown={moveByPointer}
            onPointerMove={moveByPointer}
          />
          <svg aria-hidden="true">
            <Fractals picture={picture} cell={cell} />
            <rect
              class="pointed"
              x={column * cell.width}
              y={row * cell.height}
              {...cell}
            />
          </svg>
        </div>
      </div>
      <figcaption>
        <Scale picture={picture} reading={reading} />
        <p aria-live="polite" class="readout">
          <code>
            [{row}, {column}] = {valueText(values[at] ?? 0, reading)}
          </code>{" "}
          bits <code>0x{digits}</code> {isPadding ? "padding, " : ""}
          element {(rowOffsets[row] ?? 0) + (columnOffsets[column] ?? 0)} in
          storage
        </p>
        <p class="quiet">
          {reading
            ? `A body made it, so it has no shape. It is drawn in rows of ${extent.columns}.`
            : layoutText(picture)}
        </p>
      </figcaption>
    </figure>
  );
}

function cellOf({ rows, columns }: Shape, room: Size): Size {
  const fit = Math.min(largestCell, room.width / columns, room.height / rows);
  const side = fit > 2 ? Math.floor(fit) : fit;
  return {
    width: Math.max(side, thinnest / columns),
    height: Math.max(side, thinnest / rows),
  };
}

function Scale({ picture: { range }, reading }: Props): JSX.Element {
  const { least, most, offScale } = range;

  return (
    <p class="scale">
      {least < most && (
        <>
          <code>{valueText(least, reading)}</code>
          <i class="ramp" style={{ background: rampGradient }} />
          <code>{valueText(most, reading)}</code>
        </>
      )}
      {least === most && (
        <>
          <i style={{ background: `rgb(${heatOf(least, range)})` }} />
          <code>{valueText(least, reading)}</code>
        </>
      )}
      {offScale > 0 && (
        <>
          <i style={{ background: offScaleColour }} /> not finite
        </>
      )}
    </p>
  );
}

function valueText(
  value: number | bigint,
  reading: Reading | undefined,
): string {
  return reading === "hex" ? `0x${value.toString(16)}` : numberText(value);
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
