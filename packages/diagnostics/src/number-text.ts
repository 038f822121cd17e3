/** Addresses, offsets and sizes as messages spell them. */

/** `0x1c`, `-0x4`. */
export function hex(value: number | bigint): string {
  return value < 0 ? `-${hex(-value)}` : `0x${value.toString(16)}`;
}

/** `main+0x1c`, or `main` alone at offset zero. */
export function symbolOffset(symbol: string, offset: number): string {
  return offset === 0 ? symbol : `${symbol}+${hex(offset)}`;
}

/** `512 B`, `16 KB`. */
export function sizeText(bytes: number): string {
  return bytes > 0 && bytes % 1024 === 0 ? `${bytes / 1024} KB` : `${bytes} B`;
}

/** `12,345`, rounded. The first call of `toLocaleString` would take longer than many a run. */
export function numberText(count: number): string {
  return `${Math.round(count)}`.replace(/\B(?=(\d{3})+$)/g, ",");
}

/** `12.5%` for 0.125. */
export function percentText(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}
