/** These cells, or a longer copy. Room that is never written costs no memory, so it grows in long strides. */
export function withRoom(cells: Int32Array, length: number): Int32Array {
  if (length <= cells.length) return cells;

  const longer = new Int32Array(4 * length);
  longer.set(cells);
  return longer;
}
