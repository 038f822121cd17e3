/**
 * What the form of an index tells, without computing it: the range that it keeps to, and how it
 * goes from lane to lane within a chunk. So `lc0 >> 1`, `lc0 & 127` and `lc0 ^ 1` need no loop to
 * measure them, and one load for each chunk.
 */
import { getOrInsert } from "@linx/diagnostics";
import { builders, type Expression } from "@linx/isa";
import { constantOf } from "../../ir/simplify.ts";
import { operandsOf, type Value } from "../../ir/values.ts";
import { chunk } from "../../simd/graph.ts";
import type { Groups } from "../build/groups.ts";
import { foldTables, type Table } from "../build/lane-constants.ts";

const { add, and, minU, or, sub } = builders;

export type Interval = readonly [least: Value, greatest: Value];

/** In any chunk, the lanes differ as those of `table` do. */
interface Shape {
  readonly table: Table;
  /** Whether each bit is a constant, or copies or inverts a bit of lc0. */
  readonly isBitwise: boolean;
}

/** An index of up to so many bits is assumed to stay in bounds, whatever its value. */
const narrowIndex = 16;
/** How far to look into the computation of an index. */
const deepest = 12;

const monotonic = new Set(["add", "mul", "shl"]);
const bitwise = new Set(["and", "or", "xor", "shl", "shrU", "shrS"]);
const zeros = [0n, 0n, 0n, 0n];

export class Indexes {
  readonly #groups: Groups;
  readonly #definitions: ReadonlyMap<Value, Value>;
  readonly #ranges = new Map<Value, Interval | undefined>();
  readonly #shapes = new Map<Value, Shape | undefined>();

  constructor(groups: Groups, definitions: ReadonlyMap<Value, Value>) {
    this.#groups = groups;
    this.#definitions = definitions;
  }

  /** The range includes the lanes that only fill up the last chunk. Nothing in it wraps round, as each part has at most 32 bits. */
  rangeOf(index: Value, depth = 0): Interval | undefined {
    return getOrInsert(this.#ranges, index, () => {
      const { values } = this.#groups;
      const bits = values.bitsOf(index);
      if (bits > 32) return undefined;

      const node = this.#definitions.get(index) ?? index;
      const ends =
        (depth < deepest ? this.#endsOf(node, depth + 1) : undefined) ??
        (bits <= narrowIndex ? [0, 2 ** bits - 1] : undefined);
      return ends && [values.of(ends[0]), values.of(ends[1])];
    });
  }

  /** How far the index of each lane of a chunk is from that of its first, if that is always the same. */
  stepsOf(index: Value): number[] | undefined {
    const isAligned = this.#groups.variant.lanes % chunk === 0;
    const table = isAligned ? this.#shapeOf(index, 0)?.table : undefined;
    return table?.map((each) =>
      Number(BigInt.asIntN(64, each - (table[0] as bigint))),
    );
  }

  #endsOf(
    node: Value,
    depth: number,
  ): readonly [Expression | number, Expression | number] | undefined {
    const { values, lane, lc0, position, size } = this.#groups;
    const lastLane = or(sub(size, 1), chunk - 1);
    if (!values.isVarying(node)) return [node, node];
    if (node === lane) return [0, lastLane];
    if (node === lc0) return [position[0], add(position[0], lastLane)];
    if (node.op !== "binary") return undefined;

    const { operator } = node;
    const left = this.rangeOf(node.left, depth);
    const right = this.rangeOf(node.right, depth);
    if (!left || !right) return undefined;

    const apply = builders[operator];
    if (operator === "and") return [0, minU(left[1], right[1])];
    if (
      monotonic.has(operator) &&
      (operator !== "shl" || right[0] === right[1])
    )
      return [apply(left[0], right[0]), apply(left[1], right[1])];
    if (operator === "shrU" || operator === "shrS")
      return right[0] === right[1]
        ? [apply(left[0], right[0]), apply(left[1], right[1])]
        : undefined;

    // These change none of the bits above their second operand.
    const changed = 2 ** values.bitsOf(node.right) - 1;
    return operator === "or" || operator === "xor"
      ? [and(left[0], -changed - 1), or(left[1], changed)]
      : undefined;
  }

  #shapeOf(index: Value, depth: number): Shape | undefined {
    return getOrInsert(this.#shapes, index, () => {
      const { values, lane, lc0 } = this.#groups;
      const node = this.#definitions.get(index) ?? index;
      if (node === lane || node === lc0)
        return { table: [0n, 1n, 2n, 3n], isBitwise: true };
      if (!values.isVarying(node)) return { table: zeros, isBitwise: false };
      if (node.op === "read" || depth === deepest) return undefined;

      const operands = operandsOf(node);
      const shapes = operands.map((each) => this.#shapeOf(each, depth + 1));
      if (!shapes.every((each) => !!each)) return undefined;

      const [left] = shapes as [Shape];
      const operator = node.op === "binary" ? node.operator : node.op;
      const constant = operands[1] && constantOf(operands[1]);
      const hasConstant = node.op === "binary" && constant !== undefined;
      const isBitwise =
        left.isBitwise &&
        hasConstant &&
        bitwise.has(operator) &&
        values.bitsOf(node) < 64;
      const isLinear =
        operator === "add" ||
        operator === "sub" ||
        (hasConstant && (operator === "mul" || operator === "shl"));
      const tables = shapes.map(({ table }) => table);
      if (hasConstant) tables[1] = zeros.map(() => constant);

      const table = (isBitwise || isLinear) && foldTables(node, tables, values);
      if (table) return { table, isBitwise };
      return tables.every((table) => table.every((each) => each === table[0]))
        ? { table: zeros, isBitwise: false }
        : undefined;
    });
  }
}
