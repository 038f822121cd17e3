/** The forms in which data may be given, and what each of them amounts to. */
import { compare } from "./compare.ts";
import { DataError } from "./data-error.ts";
import {
  type Element,
  type ElementType,
  elementTypeNames,
  elementTypes,
  isElementType,
  mayBeBitPatterns,
  typeOfArray,
} from "./element-types.ts";
import { decode, encode } from "./encoding.ts";
import { countOf, indexText, type Shape, shapeText } from "./shape.ts";

/** How elements lie in memory. */
export interface Layout {
  /** The default is the type of a typed array. */
  readonly type?: ElementType;
  /** Row-major. The default has one dimension. */
  readonly shape?: Shape;
}

/** `values` are converted to the type, and `bytes` are already in it. A tensor with both must have them agree. */
export type Tensor = Layout &
  (
    | { readonly values: ArrayLike<Element> }
    | { readonly bytes: ArrayBufferView }
  );

export type Data = Tensor | ArrayBufferView;

/** Bytes may have no type, and then need no shape. */
interface KnownLayout extends Layout {
  readonly byteLength: number;
}

/** As many as NumPy allows. */
const maxDimensions = 64;

export function checkLayout({ type, shape = [] }: Layout): void {
  if (type !== undefined && !isElementType(type)) {
    throw new DataError(
      `there is no type \`${type}\``,
      `the types are ${elementTypeNames.join(", ")}`,
    );
  }

  const isLength = (length: number): boolean =>
    Number.isSafeInteger(length) && length >= 0;
  if (!Array.isArray(shape) || !shape.every(isLength))
    throw new DataError("a shape is a list of lengths");
  if (shape.length > maxDimensions)
    throw new DataError(`a shape has at most ${maxDimensions} dimensions`);
}

export function layoutOf(data: Data): KnownLayout {
  const tensor = tensorOf(data);
  checkLayout(tensor);

  const { type } = tensor;
  if (!type) {
    if ("bytes" in tensor)
      return { shape: tensor.shape, byteLength: tensor.bytes.byteLength };
    throw new DataError("the values have no `type`");
  }

  if ("values" in tensor && mayBeBitPatterns(tensor.values, type)) {
    throw new DataError(
      `its ${typeOfArray(tensor.values)} \`values\` could be values for ${type}, or bit patterns of it`,
      "give bit patterns as `bytes`, or values as `Array.from(values)`",
    );
  }

  const { size } = elementTypes[type];
  const byteLength =
    "bytes" in tensor ? tensor.bytes.byteLength : tensor.values.length * size;
  const count = byteLength / size;
  if (!Number.isInteger(count))
    throw new DataError(`${byteLength} bytes are no whole number of ${type}`);

  const { shape = [count] } = tensor;
  if (countOf(shape) !== count) {
    throw new DataError(
      `the shape ${shapeText(shape)} has ${countOf(shape)} elements, and the data has ${count}`,
    );
  }
  return { type, shape, byteLength };
}

/** What memory holds for the data. */
export function bytesOf(data: Data): Uint8Array {
  const { type = "u8", shape = [] } = layoutOf(data);
  const tensor = tensorOf(data);
  return "values" in tensor
    ? encode(type, valuesOf(data), shape)
    : viewOf(tensor.bytes);
}

function viewOf({
  buffer,
  byteOffset,
  byteLength,
}: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/** The values as they were given, before any rounding to the type. */
export function valuesOf(data: Data): ArrayLike<Element> {
  const { type = "u8", shape = [] } = layoutOf(data);
  const tensor = tensorOf(data);
  if ("bytes" in tensor) return decode(type, viewOf(tensor.bytes));

  const values = numbersOf(tensor.values);
  if ("bytes" in data && data.bytes)
    checkAgree(type, shape, values, data.bytes);
  return values;
}

/** A saved tensor has both, and a caller may have changed either. */
function checkAgree(
  type: ElementType,
  shape: Shape,
  values: ArrayLike<Element>,
  bytes: ArrayBufferView,
): void {
  const conflict = (detail: string): DataError =>
    new DataError(
      `its \`values\` and its \`bytes\` disagree ${detail}`,
      "give only one of them",
    );
  if (bytes.byteLength !== values.length * elementTypes[type].size)
    throw conflict("in length");

  const exact = { rtol: 0, atol: 0 };
  const found = compare(type, decode(type, viewOf(bytes)), values, exact);
  if (found) throw conflict(`at ${indexText(shape, found.first.position)}`);
}

function tensorOf(data: Data): Tensor {
  if (ArrayBuffer.isView(data)) return { type: typeOfArray(data), bytes: data };

  const { type, shape, values, bytes } = Object(data);
  if (Array.isArray(values) || typeOfArray(Object(values)))
    return { type: type ?? typeOfArray(values), shape, values };
  if (ArrayBuffer.isView(bytes)) return { type, shape, bytes };

  throw new DataError(
    "the data is no typed array, and no object with `values` or `bytes`",
    'write a list of numbers as { type: "f32", values: [1, 2] }',
  );
}

function numbersOf(values: ArrayLike<Element>): ArrayLike<Element> {
  const stray = Array.isArray(values)
    ? values.findIndex((x) => typeof x !== "number" && typeof x !== "bigint")
    : -1;
  if (stray < 0) return values;

  throw new DataError(
    `\`values[${stray}]\` is not a number`,
    "`values` is a flat list, and `shape` gives its dimensions",
  );
}
