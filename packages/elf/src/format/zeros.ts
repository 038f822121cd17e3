const stretch = 2 ** 16;

/**
 * `target.set(source, offset)`, for a target that holds only zeros there. It skips long stretches
 * of zeros, as from `.zero`, since pages that are never written take no memory.
 */
export function copyOverZeros(
  target: Uint8Array,
  source: Uint8Array,
  offset = 0,
): void {
  for (let start = 0; start < source.length; start += stretch) {
    const piece = source.subarray(start, start + stretch);
    if (piece.length < stretch || !isZero(piece))
      target.set(piece, offset + start);
  }
}

/** The length is a multiple of 4. */
function isZero({ buffer, byteOffset, length }: Uint8Array): boolean {
  const words = new DataView(buffer, byteOffset, length);
  for (let at = 0; at < length; at += 4)
    if (words.getInt32(at, true) !== 0) return false;
  return true;
}
