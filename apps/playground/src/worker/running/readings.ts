/** Bits that have a width and no type, read as the user chooses. */
import { numberOf } from "@linx/debugger";
import { hex } from "@linx/diagnostics";
import { type DataType, dataTypes } from "@linx/isa";
import type { Reading } from "../../protocol/machine-views.ts";
import { numberText } from "../../protocol/number-text.ts";

const floats = [dataTypes.FP16, dataTypes.FP32, dataTypes.FP64];

/** Where no float is that narrow, it is an integer. */
export function typeOf(bits: number, reading: Reading): DataType {
  const float = floats.find((type) => type.bits === bits);
  if (float && reading === "float") return float;

  const name = `${reading === "hex" ? "U" : "S"}${bits}`;
  return dataTypes[name as keyof typeof dataTypes];
}

export function textOf(value: bigint, bits: number, reading: Reading): string {
  const number = numberOf(typeOf(bits, reading), value);
  return reading === "hex" ? hex(number) : numberText(number);
}
