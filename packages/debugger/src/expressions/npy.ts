/** Any value as a NumPy file. */
import { type DataType, isInteger, isUnsigned } from "@linx/isa";
import {
  countOf,
  type ElementType,
  elementTypes,
  writeNpy,
} from "@linx/tensors";
import { bitsOf, numberOf } from "../views/elements.ts";
import {
  asTable,
  indicesOf,
  type Lanes,
  type Scalar,
  shapeOf,
  type Table,
  typeNamed,
} from "./values.ts";

export function npyOf(value: Scalar | Lanes | Table): Uint8Array {
  const name = nearestInNumPy(value.type);
  const type = typeNamed(name);
  const { size } = elementTypes[name];
  const shape = value.kind === "scalar" ? [] : shapeOf(asTable(value));
  // Padded, since each element is written as a doubleword.
  const bytes = new Uint8Array(countOf(shape) * size + 8);
  const view = new DataView(bytes.buffer);

  let offset = 0;
  for (const bits of elementsOf(value)) {
    const converted =
      type === value.type ? bits : bitsOf(type, numberOf(value.type, bits));
    view.setBigUint64(offset, converted, true);
    offset += size;
  }
  return writeNpy(name, shape, bytes.subarray(0, offset));
}

function* elementsOf(value: Scalar | Lanes | Table): Generator<bigint> {
  if (value.kind === "scalar") return yield value.bits;

  const table = asTable(value);
  for (const indices of indicesOf(table)) yield table.bitsAt(indices);
}

/** One that holds every value of the type exactly. */
function nearestInNumPy(type: DataType): ElementType {
  if (isInteger(type))
    return `${isUnsigned(type) ? "u" : "i"}${Math.max(8, type.bits)}` as ElementType;
  if (type.number === "fp64") return "f64";
  return type.number === "fp16" ? "f16" : "f32";
}
