/** Numbers as people write them on a command line. */
import { DataError } from "./data-error.ts";
import {
  type Element,
  type ElementType,
  elementTypes,
} from "./element-types.ts";

export function parseInteger(text: string): bigint {
  const found = /^([-+]?)(\d+|0x[\da-f]+|0b[01]+)$/i.exec(text);
  if (!found) throw new DataError(`\`${text}\` is not an integer`);
  return BigInt(found[2] as string) * (found[1] === "-" ? -1n : 1n);
}

export function parseElement(type: ElementType, text: string): Element {
  if (!elementTypes[type].format) return parseInteger(text);

  const value = text.trim() === "" ? Number.NaN : Number(text);
  if (Number.isNaN(value) && text !== "NaN")
    throw new DataError(`\`${text}\` is not a number`);
  return value;
}
