/**
 * The bytes that accesses may touch, and the conditions under which they need no checks of their
 * own: they lie in bounds, and no two lanes meet at a stored byte.
 *
 * Accesses that differ only by a constant, such as `x[i - 1]` and `x[i + 1]`, form a family. It has
 * one footprint and one pointer.
 */
import { builders, type Expression } from "@linx/isa";
import {
  firstOutputWindow,
  windowBits,
  windowCount,
} from "../../../state/local-space.ts";
import { constantOf } from "../../ir/simplify.ts";
import type { Value } from "../../ir/values.ts";
import { slot } from "../layout.ts";
import { type BodyStatement, readSlot } from "../statements.ts";
import type { Translation } from "../translation.ts";
import type { Pattern } from "./patterns.ts";

// biome-ignore format: a list
const { add, and, geS, geU, ltS, ltU, minU, mul, neg, or, select, shl, shrU, sub } = builders;

/** The constants of a family agree above so many bits, which keeps its offsets small. */
const familyBits = 20n;

/** A pattern with the bytes that one lane touches, from `constant` on. */
export interface Footprint extends Pattern {
  readonly width: number;
}

export function footprintOf(...members: Pattern[]): Footprint {
  const [first] = members as [Pattern];
  const distances = members.map(({ constant }) =>
    Number(constant - first.constant),
  );
  const low = Math.min(...distances);
  const ends = members.map(
    ({ access }, at) => (distances[at] as number) + access.data.size,
  );
  return {
    ...first,
    constant: first.constant + BigInt(low),
    width: Math.max(...ends) - low,
  };
}

/** The address of the lowest byte. */
export function startOf({
  root,
  constant,
  stride,
  first,
  last,
}: Pattern): Expression {
  return add(
    add(root, constant),
    mul(stride, select(ltS(stride, 0), last, first)),
  );
}

export function lengthOf({
  stride,
  first,
  last,
  width,
}: Footprint): Expression {
  return add(
    mul(select(ltS(stride, 0), neg(stride), stride), sub(last, first)),
    width,
  );
}

export function stores({ access }: Pattern): boolean {
  return access.data.stored !== undefined;
}

/** The window of a tile access, if its address names the tile. */
function namedWindow(
  { access, constant }: Pattern,
  { assumptions }: Translation,
): number | undefined {
  const window = Number(roundedShift(constant, windowBits));
  const isNamed =
    access.space === "local" && window > 0 && window < windowCount;
  return isNamed && assumptions.holds("window", access.step)
    ? window
    : undefined;
}

function roundedShift(value: bigint, bits: bigint): bigint {
  return (value + (1n << (bits - 1n))) >> bits;
}

export function areRelated(a: Pattern, b: Pattern): boolean {
  const keys = ["root", "stride", "index", "first", "last", "isEmpty"] as const;
  return (
    keys.every((key) => a[key] === b[key]) &&
    a.access.space === b.access.space &&
    roundedShift(a.constant, familyBits) ===
      roundedShift(b.constant, familyBits)
  );
}

/** False if the two cannot meet at a stored byte, whatever their addresses. */
export function mayAlias(
  a: Pattern,
  b: Pattern,
  translation: Translation,
): boolean {
  if (a.access.space !== b.access.space || !(stores(a) || stores(b)))
    return false;
  const windows = [a, b].flatMap(
    (each) => namedWindow(each, translation) ?? [],
  );
  return windows.every(
    (window) => window >= firstOutputWindow && window === windows[0],
  );
}

/**
 * For related accesses with a constant stride: the most lanes of which no two meet at a byte.
 * Undefined for others.
 */
export function lanesApart(
  a: Pattern,
  b: Pattern,
  { groups }: Translation,
): number | undefined {
  const stride = Number(constantOf(a.stride) ?? -1);
  if (stride < 0 || a.index !== groups.lane || !areRelated(a, b))
    return undefined;

  const [low, high] = a.constant <= b.constant ? [a, b] : [b, a];
  const distance = Number(high.constant - low.constant);
  const [lowSize, highSize] = [low.access.data.size, high.access.data.size];
  if (Math.max(lowSize, distance + highSize) <= stride) return Infinity;
  return distance < lowSize
    ? 0
    : stride
      ? 1 + Math.floor((distance - lowSize) / stride)
      : Infinity;
}

/** 1 if running the two chunk by chunk does what running one after the other does. */
export function independence(
  a: Footprint,
  b: Footprint,
  { values, groups }: Translation,
): Value {
  const gap = sub(startOf(b), startOf(a));
  const areDisjoint = or(geS(gap, lengthOf(a)), geS(neg(gap), lengthOf(b)));
  const isAffine = a.index === groups.lane && b.index === groups.lane;
  if (!isAffine || a.stride !== b.stride) return values.of(areDisjoint);

  // Or else each lane keeps to its own element, as in `x[i] += y[i]`.
  const distance = add(sub(b.root, a.root), b.constant - a.constant);
  const fits = (from: Expression, width: number): Expression =>
    and(geS(a.stride, width), geS(a.stride, add(from, width)));
  const arePrivate = and(fits(distance, b.width), fits(neg(distance), a.width));
  return values.of(or(areDisjoint, arePrivate));
}

export class Family {
  readonly members: Pattern[] = [];
  /** The tile's window, or zero for memory. */
  readonly window: Value;
  readonly isWindowNamed: boolean;
  readonly #translation: Translation;
  readonly #tile: { start: Value; size: Value } | undefined;
  /** These two are first asked for once all members are known. */
  #footprint: Footprint | undefined;
  #isInBounds: Value | undefined;

  /** Appends to `statements` what finds the tile. */
  constructor(
    first: Pattern,
    translation: Translation,
    statements: BodyStatement[],
  ) {
    const { values, groups } = translation;
    const named = namedWindow(first, translation);
    this.#translation = translation;
    this.isWindowNamed = named !== undefined;
    if (named !== undefined || first.access.space === "global") {
      this.window = values.of(named ?? 0);
      this.#tile = named ? groups.tiles[named] : undefined;
      return;
    }

    this.window = values.of(
      minU(shrU(startOf(first), windowBits), windowCount),
    );
    const field = (at: number): Value =>
      readSlot(statements, slot.tiles + at, 32, values.of(shl(this.window, 4)));
    this.#tile = { start: field(0), size: field(1) };
  }

  get footprint(): Footprint {
    this.#footprint ??= footprintOf(...this.members);
    return this.#footprint;
  }

  /** In the low word: where a guest's address lies in the WebAssembly memory. */
  locate(address: Expression): Expression {
    return add(
      address,
      this.#tile?.start ?? this.#translation.runtime.memory.bias,
    );
  }

  isInBounds(): Value {
    this.#isInBounds ??= this.#checkBounds();
    return this.#isInBounds;
  }

  #checkBounds(): Value {
    const { values, groups, runtime } = this.#translation;
    const { footprint, window } = this;
    const [start, length] = [startOf(footprint), lengthOf(footprint)];
    const within = (low: Expression | number, room: Expression): Expression => {
      const offset = sub(start, low);
      const spare = constantOf(values.of(sub(room, length)));
      if (spare !== undefined)
        return spare < 0n ? values.of(0) : geU(spare, offset);
      return and(ltU(offset, room), geU(room, add(offset, length)));
    };

    if (this.#tile) {
      const isAllowed = geU(window, stores(footprint) ? firstOutputWindow : 0);
      return values.of(
        and(within(shl(window, windowBits), this.#tile.size), isAllowed),
      );
    }
    const plain = runtime.memory.plainRange(
      stores(footprint) ? "store" : "load",
    );
    const missesGap = or(
      geU(groups.gap.start, add(start, length)),
      geU(start, groups.gap.end),
    );
    const below = (end: number): Expression =>
      within(plain.start, values.of(Math.max(0, end - plain.start)));
    // The gap's start never moves down, and most arrays lie below it.
    return values.of(
      or(below(runtime.memory.gap.start), and(below(plain.end), missesGap)),
    );
  }
}
