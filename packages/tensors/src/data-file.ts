/** A file of data, `.npy` or raw, for memory whose layout the user may have stated. */
import { DataError } from "./data-error.ts";
import { elementTypes, mayBeBitPatterns } from "./element-types.ts";
import { decode } from "./encoding.ts";
import { npyMagic, readNpy } from "./npy.ts";
import { shapeText } from "./shape.ts";
import type { Layout, Tensor } from "./tensor.ts";

export function readDataFile(file: Uint8Array, stated: Layout = {}): Tensor {
  const start = String.fromCharCode(...file.subarray(0, npyMagic.length));
  if (start !== npyMagic) return { ...stated, bytes: file };

  const array = readNpy(file);
  const { shape, bytes } = array;
  if (stated.shape && shapeText(stated.shape) !== shapeText(shape)) {
    throw new DataError(
      `its shape is ${shapeText(shape)}, not ${shapeText(stated.shape)}`,
    );
  }

  const { type = array.type } = stated;
  if (!type || type === array.type) return { type, shape, bytes };

  const { size } = elementTypes[type];
  if (!array.type) {
    if (array.elementSize === size) return { type, shape, bytes };
    throw new DataError(
      `it holds patterns of ${8 * array.elementSize} bits, and ${type} has ${8 * size}`,
    );
  }

  const values = decode(array.type, bytes);
  if (!mayBeBitPatterns(values, type)) return { type, shape, values };
  throw new DataError(
    `its ${array.type} elements could be values for ${type}, or bit patterns of it`,
    `save \`x.astype("float32")\` for values, or \`x.view("V${size}")\` for bit patterns`,
  );
}
