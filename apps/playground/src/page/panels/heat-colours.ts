/** From a number to a colour. Lightness rises with the value, so it reads without hue, on either theme. */
import type { TilePicture } from "../../protocol/machine-views.ts";

type Rgb = readonly [number, number, number];

const ramp: readonly Rgb[] = [
  [52, 40, 120],
  [48, 88, 160],
  [34, 148, 160],
  [112, 198, 128],
  [248, 232, 124],
];
/** Of infinities and NaNs. */
const offScale: Rgb = [232, 62, 140];

export const rampGradient = `linear-gradient(to right, ${ramp.map((colour) => `rgb(${colour})`)})`;
export const offScaleColour = `rgb(${offScale})`;

export function heatOf(
  value: number | bigint,
  { least, most }: TilePicture["range"],
): readonly number[] {
  if (!Number.isFinite(Number(value))) return offScale;

  // Halves, because the distance between two doubles may overflow.
  const aboveLeast = (to: number | bigint): number =>
    Number(to) / 2 - Number(least) / 2;
  const span = aboveLeast(most);
  const share = span > 0 ? aboveLeast(value) / span : 0.5;
  const along = Math.min(1, Math.max(0, share)) * (ramp.length - 1);
  const [from, to] = [ramp[Math.floor(along)], ramp[Math.ceil(along)]] as [
    Rgb,
    Rgb,
  ];
  return from.map((part, at) => part + ((to[at] ?? part) - part) * (along % 1));
}
