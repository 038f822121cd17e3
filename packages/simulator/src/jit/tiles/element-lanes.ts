/** A meaning for a chunk of elements, as a graph of SIMD operations. */
import {
  type Convert,
  type Expression,
  type Float,
  sourcesOf,
} from "@linx/isa";
import { canonicalNaN, formats } from "@linx/numerics";
import { shortcutFor } from "../expansions/expand.ts";
import { roundsNatively } from "../native-floats.ts";
import { convertLanes, floatLanes } from "../simd/floats.ts";
import {
  apply,
  both,
  doublewords,
  select,
  shuffle,
  simd,
  type Vector,
  words,
} from "../simd/graph.ts";
import {
  binaryLanes,
  constantLanes,
  extendLanes,
  fromLow,
  fromWide,
  type Lanes,
  selectLanes,
  truthOf,
} from "../simd/integers.ts";

export interface LaneLeaves {
  /** Those of the n-th source. */
  elements(index: number): Lanes;
  /** Of an expression that reads no element. */
  uniform(node: Expression): Lanes;
}

export class ElementLanes {
  /** Where one of these is not zero, the value that was built may be wrong. */
  readonly doubts: Vector[] = [];

  readonly #leaves: LaneLeaves;
  readonly #known = new Map<Expression, Lanes | undefined>();

  constructor(leaves: LaneLeaves) {
    this.#leaves = leaves;
  }

  /** Nothing if SIMD lacks something that it needs. */
  of(node: Expression): Lanes | undefined {
    if (!this.#known.has(node)) this.#known.set(node, this.#build(node));
    return this.#known.get(node);
  }

  #build(node: Expression): Lanes | undefined {
    if (node.op === "constant") return constantLanes(node.value);
    if (node.op === "read" && node.source.file === "inputTile")
      return this.#leaves.elements(node.source.index);
    if (sourcesOf([node]).every(({ file }) => file !== "inputTile"))
      return this.#leaves.uniform(node);

    switch (node.op) {
      case "extend":
        return this.#using([node.value], (value) => extendLanes(value, node));
      case "binary":
        return this.#using([node.left, node.right], (left, right) =>
          binaryLanes(node.operator, left, right),
        );
      case "select":
        return this.#using(
          [node.condition, node.ifTrue, node.ifFalse],
          (test, a, b) => selectLanes(truthOf(test), a, b),
        );
      case "float":
        return (
          this.#using(node.operands, (...lanes) => floatLanes(node, lanes)) ??
          this.#byShortcut(node)
        );
      case "convert":
        return (
          this.#using(
            [node.value],
            (value) => convertLanes(node, value) ?? resized(node, value),
          ) ?? this.#byShortcut(node)
        );
      default:
        return undefined;
    }
  }

  #using(
    operands: readonly Expression[],
    make: (...lanes: Lanes[]) => Lanes | undefined,
  ): Lanes | undefined {
    const lanes = operands.map((operand) => this.of(operand));
    return lanes.every((value) => value !== undefined)
      ? make(...lanes)
      : undefined;
  }

  #byShortcut(node: Float | Convert): Lanes | undefined {
    const shortcut = shortcutFor(node);
    if (!shortcut?.doubt) return shortcut && this.of(shortcut.value);

    return this.#using([shortcut.value, shortcut.doubt], (value, doubt) => {
      this.doubts.push(truthOf(doubt));
      return value;
    });
  }
}

const { fp32, fp64 } = simd;

/** Singles to doubles, or doubles to singles. */
function resized(node: Convert, value: Lanes): Lanes | undefined {
  const { from, to } = node;
  if (!roundsNatively(node)) return undefined;

  if (from === "fp32" && to === "fp64") {
    const singles = [value.low, shuffle(8, [1, 1], value.low)] as const;
    const parts = both((half) => apply(fp64.promote, singles[half]));
    const nan = doublewords(canonicalNaN(formats.fp64));
    const canonical = both((half) =>
      select(apply(fp64.eq, parts[half], parts[half]), parts[half], nan),
    );
    return { ...fromWide(canonical), raw: { type: to, parts } };
  }

  if (from === "fp64" && to === "fp32") {
    const doubles = value.raw?.type === from ? value.raw.parts : value.wide;
    const halves = both((half) => apply(fp32.demote, doubles[half] as Vector));
    const singles = shuffle(8, [0, 2], ...halves);
    const nan = words(Number(canonicalNaN(formats.fp32)));
    const canonical = select(apply(fp32.eq, singles, singles), singles, nan);
    return fromLow(canonical, { bits: 32, signed: false });
  }
  return undefined;
}
