/** Fits the data of `load`, `set`, `expect` and `save` to its symbols, before the program starts. */
import type { Executable } from "@linx/elf";
import type { Patch } from "@linx/simulator";
import {
  bytesOf,
  checkLayout,
  countOf,
  type Data,
  DataError,
  type Element,
  elementTypeNames,
  elementTypes,
  type Layout,
  layoutOf,
  shapeText,
  valuesOf,
} from "@linx/tensors";
import type { RunOptions } from "./options.ts";
import type { Refusals } from "./refusals.ts";
import { type DataSymbol, findData } from "./symbols.ts";

/** A symbol, and the layout in which it is read at the end. */
export interface Reading extends Required<Layout> {
  readonly symbol: DataSymbol;
}

export interface Expectation extends Reading {
  readonly values: ArrayLike<Element>;
}

export interface Transfers {
  readonly patches: readonly Patch[];
  readonly expectations: readonly Expectation[];
  readonly saves: readonly Reading[];
}

export function planTransfers(
  executable: Executable,
  options: RunOptions,
  refusals: Refusals,
): Transfers {
  const plan = <Given, Planned>(
    verb: string,
    entries: Readonly<Record<string, Given>> | undefined,
    planOne: (symbol: DataSymbol, given: Given) => Planned,
  ): Planned[] =>
    Object.entries(entries ?? {}).flatMap(([name, given]) =>
      refusals.attempt(verb, name, () =>
        planOne(findData(executable, name), given),
      ),
    );

  const loads = plan("load", options.load, planLoad);
  const sets = plan("set", options.set, planSet);
  const expectations = plan("compare", options.expect, planExpectation);

  // A save may take its layout from these, so it would only repeat their problems.
  const known = [...expectations, ...loads];
  const saves = plan(
    "save",
    refusals.diagnostics.length > 0 ? {} : options.save,
    (symbol, stated) => planSave(symbol, stated, known),
  );

  return { patches: [...loads, ...sets], expectations, saves };
}

interface Use extends Layout {
  readonly symbol: DataSymbol;
}

function planLoad(symbol: DataSymbol, data: Data): Use & Patch {
  const { byteLength, ...layout } = layoutOf(data);
  checkFills(symbol, layout, byteLength);
  return { ...layout, symbol, address: symbol.address, bytes: bytesOf(data) };
}

function planSet({ address, size }: DataSymbol, data: Data): Patch {
  const bytes = bytesOf(data);
  if (bytes.length <= size) return { address, bytes };
  throw new DataError(
    `it has ${size} bytes, and the value has ${bytes.length}`,
  );
}

function planExpectation(symbol: DataSymbol, data: Data): Expectation {
  const { type, shape = [], byteLength } = layoutOf(data);
  if (!type) throw unknownType(symbol);

  checkFills(symbol, { type, shape }, byteLength);
  return { symbol, type, shape, values: valuesOf(data) };
}

function planSave(
  symbol: DataSymbol,
  stated: Layout,
  known: readonly Use[],
): Reading {
  checkLayout(stated);
  const uses = known.filter((use) => use.symbol.name === symbol.name);
  const type = stated.type ?? uses.find((use) => use.type)?.type;
  if (!type) throw unknownType(symbol);

  const { size } = elementTypes[type];
  const count = Math.floor(symbol.size / size);
  const shape = stated.shape ??
    uses.find((use) => use.shape && countOf(use.shape) === count)?.shape ?? [
      count,
    ];
  checkFills(symbol, { type, shape }, countOf(shape) * size);
  return { symbol, type, shape };
}

function unknownType({ name }: DataSymbol): DataError {
  return new DataError(
    "nothing says what type it holds",
    `give its type, as in \`${name}:f32\` or \`${name}:bf16\``,
  );
}

function checkFills(symbol: DataSymbol, layout: Layout, size: number): void {
  if (size === symbol.size) return;

  const { type, shape } = layout;
  const what = type && shape ? ` (${shapeText(shape)} of ${type})` : "";
  throw new DataError(
    `it has ${symbol.size} bytes, and the data has ${size}${what}`,
    explainMisfit(symbol, layout, size),
  );
}

/** The likely causes are data of another type, and padding that was taken for part of the symbol. */
function explainMisfit(
  symbol: DataSymbol,
  { type, shape }: Layout,
  size: number,
): string | undefined {
  const { name } = symbol;
  const fitting =
    type &&
    shape &&
    elementTypeNames.find(
      (other) =>
        other.charAt(0) === type.charAt(0) &&
        elementTypes[other].size * countOf(shape) === symbol.size,
    );
  if (fitting)
    return `if it holds another type, give that type, as in \`${name}:${fitting}\``;

  return symbol.isSizeInferred && size > 0 && size < symbol.size
    ? `it has no \`.size\`, so it reaches to the next symbol; if the rest is padding, add \`.size ${name}, ${size}\``
    : undefined;
}
