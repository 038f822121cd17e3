/** Fits the data of `load`, `set`, `expect` and `save` to its places, before the program starts. */
import type { Patch } from "@linx/simulator";
import {
  bytesOf,
  checkLayout,
  countOf,
  type Data,
  DataError,
  type Element,
  type ElementType,
  elementTypeNames,
  elementTypes,
  type Layout,
  layoutOf,
  shapeText,
  valuesOf,
} from "@linx/tensors";
import type { RunOptions } from "../options.ts";
import type { OptionErrors } from "./option-errors.ts";
import type { MemoryPlace, MemoryPlaces } from "./places.ts";
import type { DataSymbol } from "./symbols.ts";

/** Bytes at a place. */
interface Transfer extends Layout {
  readonly place: MemoryPlace;
  readonly size: number;
}

/** What is read at the end, and in which layout. */
export type Readback = Required<Transfer>;

export interface Expectation extends Readback {
  readonly values: ArrayLike<Element>;
}

export interface Transfers {
  readonly patches: readonly Patch[];
  /** Those of `load`, and then those of `set`. */
  readonly writes: readonly Write[];
  readonly expectations: readonly Expectation[];
  readonly saves: readonly Readback[];
}

export type Write = Transfer & Pick<Patch, "bytes">;

export function planTransfers(
  places: MemoryPlaces,
  options: RunOptions,
  errors: OptionErrors,
): Transfers {
  const plan = <Given, Planned extends Transfer>(
    verb: string,
    entries: Readonly<Record<string, Given>> | undefined,
    planOne: (place: MemoryPlace, given: Given) => Planned,
  ): Planned[] =>
    Object.entries(entries ?? {}).flatMap(([name, given]) =>
      errors.attempt(verb, name, () => {
        const place = places.find(name);
        const planned = planOne(place, given);
        if (place.symbol) return planned;

        places.checkHolds(place, planned.size);
        if ("bytes" in planned) places.checkBelowArguments(place, planned.size);
        return planned;
      }),
    );

  const loads = plan("load", options.load, planLoad);
  for (const [index, load] of loads.entries())
    errors.attempt("load", load.place.name, () =>
      checkApart(load, loads.slice(0, index)),
    );
  const sets = plan("set", options.set, planSet);
  const expectations = plan("compare", options.expect, planExpectation);

  // A save may take its layout from these, so after an error in them it is skipped.
  const known = [...expectations, ...loads];
  const saves = plan(
    "save",
    errors.diagnostics.length > 0 ? {} : options.save,
    (place, stated) => planSave(place, stated, known),
  );

  const writes = [...loads, ...sets];
  const patches = writes.map(({ place, bytes }) => ({
    address: place.address,
    bytes,
    isOnStack: place.isOnStack,
  }));
  const mapped = [...expectations, ...saves].map(({ place }) => ({
    address: place.address,
    bytes: new Uint8Array(),
  }));
  return { patches: [...patches, ...mapped], writes, expectations, saves };
}

function planLoad(place: MemoryPlace, data: Data): Write {
  const { byteLength: size, ...layout } = layoutOf(data);
  checkFills(place, layout, size);
  return { ...layout, place, size, bytes: bytesOf(data) };
}

/** Two symbols may alias on purpose. Any other overlap means a wrong offset or size. */
function checkApart(
  { place, size }: Transfer,
  earlier: readonly Transfer[],
): void {
  for (const other of earlier) {
    const start = Math.max(place.address, other.place.address);
    const end = Math.min(
      place.address + size,
      other.place.address + other.size,
    );
    if (start < end && !(place.symbol && other.place.symbol)) {
      throw new DataError(
        `it shares ${end - start} bytes with \`${other.place.name}\`, which is loaded too`,
      );
    }
  }
}

function planSet(place: MemoryPlace, data: Data): Write {
  const bytes = bytesOf(data);
  const { symbol } = place;
  if (!symbol || bytes.length <= symbol.size)
    return { place, size: bytes.length, bytes };
  throw new DataError(
    `it has ${symbol.size} bytes, and the value has ${bytes.length}`,
  );
}

function planExpectation(place: MemoryPlace, data: Data): Expectation {
  const { type, shape = [], byteLength: size } = layoutOf(data);
  if (!type) throw unknownType(place);

  checkFills(place, { type, shape }, size);
  if (size === 0)
    throw new DataError("the data has no elements, so it would check nothing");
  return { place, size, type, shape, values: valuesOf(data) };
}

function planSave(
  place: MemoryPlace,
  stated: Layout,
  known: readonly Transfer[],
): Readback {
  checkLayout(stated);
  const uses = known.filter(
    (use) =>
      use.place.address === place.address &&
      (!place.symbol || use.size === place.symbol.size),
  );
  const type = stated.type ?? uses.find((use) => use.type)?.type;
  if (!type) throw unknownType(place);

  const elementSize = elementTypes[type].size;
  const shape = stated.shape ?? impliedShape(place, type, uses);
  const size = countOf(shape) * elementSize;
  checkFills(place, { type, shape }, size);
  return { place, size, type, shape };
}

function impliedShape(
  { name, symbol }: MemoryPlace,
  type: ElementType,
  uses: readonly Transfer[],
): readonly number[] {
  const size = symbol?.size ?? uses[0]?.size;
  if (size === undefined) {
    throw new DataError(
      "nothing says how large it is",
      `give its shape, as in \`${name}:${type}:64x32\``,
    );
  }

  const count = size / elementTypes[type].size;
  if (!symbol && !Number.isInteger(count))
    throw new DataError(`${size} bytes are no whole number of ${type}`);
  const alike = uses.find(({ shape }) => shape && countOf(shape) === count);
  return alike?.shape ?? [Math.floor(count)];
}

function unknownType({ name }: MemoryPlace): DataError {
  return new DataError(
    "nothing says what type it holds",
    `give its type, as in \`${name}:f32\` or \`${name}:bf16\``,
  );
}

function checkFills(
  { symbol }: MemoryPlace,
  layout: Layout,
  size: number,
): void {
  if (!symbol || size === symbol.size) return;

  const { type, shape } = layout;
  const what = type && shape ? ` (${shapeText(shape)} of ${type})` : "";
  throw new DataError(
    `it has ${symbol.size} bytes, and the data has ${size}${what}`,
    explainMisfit(symbol, layout, size),
  );
}

/** A wider type is never suggested: it would make a short array fit, and the program read garbage. */
function explainMisfit(
  symbol: DataSymbol,
  { type, shape }: Layout,
  size: number,
): string | undefined {
  const { name } = symbol;
  const room = type
    ? `${Math.floor(symbol.size / elementTypes[type].size)} of ${type}`
    : `${symbol.size} bytes`;
  if (size < symbol.size) {
    const cure =
      symbol.isSizeInferred && size > 0
        ? `It has no \`.size\`, so it reaches to the next symbol; if the rest is padding, add \`.size ${name}, ${size}\``
        : `For only its start, write the place as \`${name}+0\``;
    return `the array is shorter than \`${name}\`, which has room for ${room}. ${cure}`;
  }

  const narrower =
    type &&
    shape &&
    elementTypeNames.find(
      (other) =>
        other.charAt(0) === type.charAt(0) &&
        elementTypes[other].size * countOf(shape) === symbol.size,
    );
  const longer = `the array is longer than \`${name}\`, which has room for ${room}`;
  return narrower
    ? `${longer}; if it holds another type, give that type, as in \`${name}:${narrower}\``
    : longer;
}
