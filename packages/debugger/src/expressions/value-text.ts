/** Numbers, rows and matrices as text. */

import { aligned, hex } from "@linx/diagnostics";
import { type DataType, dataTypes, isInteger } from "@linx/isa";
import { countOf } from "@linx/tensors";
import { refuse } from "../refusal.ts";
import { numberOf } from "../views/elements.ts";
import type { Scope } from "./scope.ts";
import {
  type Lanes,
  type Range,
  type Scalar,
  shapeOf,
  type Table,
} from "./values.ts";

/** gdb's letters. */
export const numberFormats = "xdutcfa";

/** Unless a selection asks for more. */
const shown = { row: 256, rows: 16, columns: 16 };
const maxSelected = 2 ** 16;
const perLine = 8;

export function numberText(
  scope: Scope,
  type: DataType,
  bits: bigint,
  format?: string,
): string {
  const unsigned = BigInt.asUintN(type.bits, bits);
  switch (format) {
    case "x":
      return hex(unsigned);
    case "t":
      return unsigned.toString(2);
    case "u":
      return String(unsigned);
    case "d":
      return String(BigInt.asIntN(type.bits, bits));
    case "a":
      return scope.describe(unsigned);
    case "c":
      return `${unsigned & 0xffn} '${escaped(Uint8Array.of(Number(unsigned & 0xffn)))}'`;
    case "f":
      return numberText(
        scope,
        isInteger(type) ? floatAsWideAs(type) : type,
        bits,
      );
    default:
      return decimal(numberOf(type, bits), type);
  }
}

function floatAsWideAs({ bits }: DataType): DataType {
  return (
    [dataTypes.FP16, dataTypes.FP32, dataTypes.FP64].find(
      (type) => type.bits === bits,
    ) ??
    refuse(
      `\`f\` reads 16, 32 or 64 bits: name the type of these ${bits}, as in \`:e4m3\``,
    )
  );
}

/** The shortest decimal that round-trips as a 32-bit float, or as a 64-bit one for that type. */
function decimal(value: number | bigint, type: DataType): string {
  if (typeof value === "bigint") return String(value);
  if (Number.isNaN(value)) return "nan";
  if (!Number.isFinite(value)) return value > 0 ? "inf" : "-inf";
  if (Object.is(value, -0)) return "-0";
  if (type.bits === 64 || Number.isSafeInteger(value)) return String(value);

  const roundings = Array.from({ length: 9 }, (_, at) =>
    Number(value.toPrecision(at + 1)),
  );
  return String(
    roundings.find((rounded) => Math.fround(rounded) === value) ?? value,
  );
}

/** As in C. */
export function escaped(bytes: Uint8Array): string {
  const named: Record<string, string> = {
    "\n": "n",
    "\t": "t",
    '"': '"',
    "\\": "\\",
  };
  return Array.from(bytes, (byte) => {
    const character = String.fromCharCode(byte);
    const isPlain = byte >= 0x20 && byte < 0x7f && !named[character];
    return isPlain
      ? character
      : `\\${named[character] ?? byte.toString(8).padStart(3, "0")}`;
  }).join("");
}

/** The first line follows `name = `. */
export function valueLines(
  scope: Scope,
  value: Scalar | Lanes | Table,
  format?: string,
): string[] {
  const text = (bits: bigint): string =>
    numberText(scope, value.type, bits, format);
  switch (value.kind) {
    case "scalar":
      return [
        numberText(scope, value.type, value.bits, format ?? value.format),
      ];
    case "lanes":
      return laneLines(value, text);
    case "table":
      return tableLines(value, text);
  }
}

function laneLines(
  { type, lanes, isActive }: Lanes,
  text: (bits: bigint) => string,
): string[] {
  const cells = lanes.map((bits, lane) =>
    isActive(lane) ? text(bits) : `(${text(bits)})`,
  );
  const remark = lanes.every((_, lane) => isActive(lane))
    ? ""
    : ", in brackets where they are off";
  return [
    `${lanes.length} lanes of ${type.bits} bits${remark}`,
    ...wrapped(cells, 0),
  ];
}

function tableLines(table: Table, text: (bits: bigint) => string): string[] {
  const { ranges, type, bitsAt, isSelected } = table;
  const lengths = shapeOf(table);
  const limits =
    ranges.length === 1 ? [shown.row] : [shown.rows, shown.columns];
  const kept = lengths.map((length, at) =>
    isSelected ? length : Math.min(length, limits[at] ?? 0),
  );
  if (countOf(kept) > maxSelected)
    refuse(`at most ${maxSelected} elements are printed at once`);

  const [rows = [], columns] = ranges.map(({ start }: Range, at) =>
    Array.from({ length: kept[at] ?? 0 }, (_, offset) => start + offset),
  );
  const body = columns
    ? aligned(
        [
          ["", ...columns.map((column) => `[${column}]`)],
          ...rows.map((row) => [
            `[${row}]`,
            ...columns.map((column) => text(bitsAt([row, column]))),
          ]),
        ],
        0,
      )
    : wrapped(
        rows.map((index) => text(bitsAt([index]))),
        rows[0] ?? 0,
      );

  const heading = table.heading ?? `${lengths.join(" x ")} ${type.name}`;
  const isWhole = kept.every((length, at) => length === lengths[at]);
  const all = ranges.map(() => "..").join(", ");
  return [
    heading,
    ...body,
    ...(isWhole
      ? []
      : [`This is the first ${kept.join(" x ")}. Add [${all}] for all.`]),
  ];
}

function wrapped(cells: readonly string[], first: number): string[] {
  const lines: string[][] = [];
  for (let at = 0; at < cells.length; at += perLine)
    lines.push([`[${first + at}]`, ...cells.slice(at, at + perLine)]);
  return aligned(lines, 0);
}
