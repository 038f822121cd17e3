/** Shapes are row-major: the last index moves fastest. */
export type Shape = readonly number[];

export function countOf(shape: Shape): number {
  return shape.reduce((count, length) => count * length, 1);
}

export function shapeText(shape: Shape): string {
  return shape.length === 0 ? "()" : shape.join("x");
}

/** `[2, 5]` for the element at a position, and nothing for a scalar. */
export function indexText(shape: Shape, position: number): string {
  const index = shape.map(
    (length, axis) =>
      Math.floor(position / countOf(shape.slice(axis + 1))) % length,
  );
  return shape.length === 0 ? "" : `[${index.join(", ")}]`;
}
