/**
 * A `.npy` file is a magic string, a version, the length of a header, and the header:
 * a Python dictionary with the keys `descr`, `fortran_order` and `shape`. The elements follow.
 */
import { DataError } from "./data-error.ts";
import {
  type ElementType,
  elementTypeNames,
  elementTypes,
} from "./element-types.ts";
import { decode } from "./encoding.ts";
import { countOf, type Shape } from "./shape.ts";
import { bytesOf, checkLayout } from "./tensor.ts";

export const npyMagic = "\x93NUMPY";

export interface NpyArray {
  /** None for bit patterns of a type that NumPy itself lacks. */
  readonly type: ElementType | undefined;
  readonly elementSize: number;
  readonly shape: Shape;
  /** Row-major and little-endian, whatever the file's order. */
  readonly bytes: Uint8Array;
}

interface Dtype extends Pick<NpyArray, "type" | "elementSize"> {
  readonly isBigEndian: boolean;
}

/** By major version, the bytes of the header's length. */
const lengthSizes: Readonly<Record<string, number>> = {
  "1.0": 2,
  "2.0": 4,
  "3.0": 4,
};

const refusedKinds: Readonly<Record<string, string>> = {
  O: "pickled Python objects",
  S: "strings",
  U: "strings",
  c: "complex numbers",
  M: "dates",
  m: "time spans",
  f: "long doubles",
};

export function readNpy(file: Uint8Array): NpyArray {
  const { header, data } = split(file);
  const { type, elementSize, isBigEndian } = dtypeOf(header);
  const shape = shapeOf(header);
  const isFortran = field(header, "fortran_order", "(True|False)") === "True";

  const promised = countOf(shape) * elementSize;
  if (data.length !== promised) {
    const problem = data.length < promised ? "is truncated" : "is too long";
    throw new DataError(
      `it ${problem}: its header promises ${promised} bytes of data, and ${data.length} follow`,
    );
  }

  const ordered = isFortran ? toRowMajor(data, shape, elementSize) : data;
  const bytes = isBigEndian ? swapBytes(ordered, elementSize) : ordered;
  return { type, elementSize, shape, bytes };
}

function split(file: Uint8Array): { header: string; data: Uint8Array } {
  let at = npyMagic.length;
  const take = (length: number): Uint8Array => {
    if (at + length > file.length)
      throw new DataError("it is truncated within its header");
    at += length;
    return file.subarray(at - length, at);
  };

  const version = take(2).join(".");
  const lengthSize = lengthSizes[version];
  if (!lengthSize) {
    throw new DataError(
      `it has .npy version ${version}, and only 1.0, 2.0 and 3.0 are known`,
    );
  }

  const length = take(lengthSize).reduceRight((sum, byte) => sum * 256 + byte);
  const header = new TextDecoder().decode(take(length));
  return { header, data: file.subarray(at) };
}

/** The first group of `value`, a pattern for what follows the key. */
function field(header: string, key: string, value: string): string {
  const found = new RegExp(`['"]${key}['"]\\s*:\\s*${value}`).exec(header)?.[1];
  if (found === undefined)
    throw new DataError(`its header has no readable \`${key}\``);
  return found;
}

function dtypeOf(header: string): Dtype {
  if (field(header, "descr", "(\\S)") === "[") {
    throw new DataError(
      "it holds a structured array",
      "save each field as an array of its own",
    );
  }

  const descr = field(header, "descr", `['"]([^'"]{1,32})['"]`);
  const dtype = descr.replace(/^[<>|=]/, "");
  const elementSize = Number(dtype.slice(1));
  const isBigEndian = descr.startsWith(">");
  const type =
    dtype === "b1"
      ? "u8"
      : elementTypeNames.find((name) => elementTypes[name].dtype === dtype);
  // ml_dtypes saves BF16 and FP8 as these opaque types.
  const isOpaque = ["V1", "V2", "f1"].includes(dtype);
  if (type || isOpaque) return { type, elementSize, isBigEndian };

  const what = refusedKinds[dtype.charAt(0)] ?? "elements of an unknown type";
  throw new DataError(
    `it holds ${what} (dtype \`${descr}\`)`,
    "booleans, integers and floats of up to 64 bits can be read",
  );
}

function shapeOf(header: string): Shape {
  // Python 2 wrote an L after a long integer.
  const lengths = field(header, "shape", "\\(([\\d\\s,L]*)\\)").match(/\d+/g);
  const shape = lengths?.map(Number) ?? [];
  checkLayout({ shape });
  return shape;
}

/** In Fortran order the first index moves fastest. */
function toRowMajor(data: Uint8Array, shape: Shape, size: number): Uint8Array {
  const result = new Uint8Array(data.length);
  let to = 0;

  const copy = (axis: number, from: number, stride: number): void => {
    const length = shape[axis];
    if (length === undefined) {
      for (let at = from; at < from + size; at++)
        result[to++] = data[at] as number;
      return;
    }
    for (let index = 0; index < length; index++)
      copy(axis + 1, from + index * stride, stride * length);
  };

  if (data.length > 0) copy(0, 0, size);
  return result;
}

/** A size is a power of two, so flipping the low bits of an offset mirrors it in its element. */
function swapBytes(data: Uint8Array, size: number): Uint8Array {
  const result = new Uint8Array(data.length);
  for (let at = 0; at < data.length; at++)
    result[at] = data[at ^ (size - 1)] as number;
  return result;
}

/** The magic string, the version and the header's length. */
const preambleSize = npyMagic.length + 4;
const dataAlignment = 64;

/** Writes version 1.0, which every NumPy reads. A type that NumPy lacks is written as float32, which holds each of its values. */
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
