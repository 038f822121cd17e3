/** Writes `.npy` version 1.0, which every NumPy reads. */
import { type ElementType, elementTypes } from "./element-types.ts";
import { decode } from "./encoding.ts";
import { npyMagic } from "./npy-reader.ts";
import type { Shape } from "./shape.ts";
import { bytesOf } from "./tensor.ts";

/** The magic string, the version and the header's length. */
const preambleSize = npyMagic.length + 4;
const dataAlignment = 64;

/** A type that NumPy lacks is written as float32, which holds each of its values. */
export function writeNpy(
  type: ElementType,
  shape: Shape,
  bytes: Uint8Array,
): Uint8Array {
  const { dtype, size } = elementTypes[type];
  if (!dtype) return writeNpy("f32", shape, bytesOf(decode(type, bytes)));

  const descr = `${size === 1 ? "|" : "<"}${dtype}`;
  const tuple = shape.length === 1 ? `${shape[0]},` : shape.join(", ");
  const dictionary = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${tuple}), }`;

  const unpadded = preambleSize + dictionary.length + 1;
  const start = Math.ceil(unpadded / dataAlignment) * dataAlignment;
  const header = `${dictionary.padEnd(start - preambleSize - 1)}\n`;
  const length = String.fromCharCode(header.length & 0xff, header.length >> 8);
  const head = `${npyMagic}\x01\x00${length}${header}`;

  const file = new Uint8Array(start + bytes.length);
  file.set(Uint8Array.from(head, (character) => character.charCodeAt(0)));
  file.set(bytes, start);
  return file;
}
