/** A file of data, `.npy` or raw, for memory whose layout the user may have stated. */
import { DataError } from "./data-error.ts";
import { type ElementType, elementTypes } from "./element-types.ts";
import { decode } from "./encoding.ts";
import { type NpyArray, npyMagic, readNpy } from "./npy.ts";
import { shapeText } from "./shape.ts";
import type { Layout, Tensor } from "./tensor.ts";

const zipMagic = "PK\x03\x04";

export function readDataFile(file: Uint8Array, stated: Layout = {}): Tensor {
  const start = String.fromCharCode(...file.subarray(0, npyMagic.length));
  if (start.startsWith(zipMagic)) {
    throw new DataError(
      "it is a zip archive, such as .npz",
      "save each array with `numpy.save`, or unzip the .npz",
    );
  }
  if (start !== npyMagic) return { ...stated, bytes: file };

  const array = readNpy(file);
  const { shape, bytes } = array;
  if (stated.shape && shapeText(stated.shape) !== shapeText(shape)) {
    throw new DataError(
      `its shape is ${shapeText(shape)}, not ${shapeText(stated.shape)}`,
    );
  }

  const { type = array.type } = stated;
  if (type) checkConversion(array, type);
  return array.type && array.type !== type
    ? { type, shape, values: decode(array.type, bytes) }
    : { type, shape, bytes };
}

function checkConversion(array: NpyArray, to: ElementType): void {
  const { size, dtype } = elementTypes[to];
  if (!array.type && array.elementSize !== size) {
    throw new DataError(
      `it holds patterns of ${8 * array.elementSize} bits, and ${to} has ${8 * size}`,
    );
  }

  // People keep the types that NumPy lacks in unsigned integers of their width.
  if (!dtype && array.type === `u${8 * size}`) {
    throw new DataError(
      `its ${array.type} elements could be values for ${to}, or bit patterns of it`,
      `save \`x.astype("float32")\` for values, or \`x.view("V${size}")\` for bit patterns`,
    );
  }
}
