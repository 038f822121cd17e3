/** Constant folding across the lanes: finds the values that depend on nothing but the lane's number. */
import { getOrInsert } from "@linx/diagnostics";
import { expression } from "@linx/isa";
import { constantOf, simplify } from "../../ir/simplify.ts";
import {
  operandsOf,
  type Value,
  type Values,
  withOperands,
} from "../../ir/values.ts";
import { chunk } from "../../simd/graph.ts";
import type { Groups } from "./groups.ts";
import { maxDepth } from "./linear.ts";

/** A number for each lane. */
export type Table = readonly bigint[];

export class LaneConstants {
  readonly #groups: Groups;
  readonly #definitions: ReadonlyMap<Value, Value>;
  readonly #tables = new Map<Value, Table | undefined>();
  readonly #lanes: Table;

  constructor(groups: Groups, definitions: ReadonlyMap<Value, Value>) {
    const length = chunk * Math.ceil(groups.variant.lanes / chunk);
    this.#groups = groups;
    this.#definitions = definitions;
    this.#lanes = Array.from({ length }, (_, at) => BigInt(at));
  }

  /** For the lanes of one group, up to the end of its last chunk. */
  of(value: Value, depth = 0): Table | undefined {
    return getOrInsert(this.#tables, value, () => {
      const { values, lane, lc0, variant } = this.#groups;
      if (value === lane) return this.#lanes;
      if (value.op === "constant") return this.#lanes.map(() => value.value);
      if (!values.isVarying(value) || depth > maxDepth) return undefined;

      const definition = this.#definitions.get(value);
      if (definition) return this.of(definition, depth + 1);

      // A group starts at a multiple of its length, so the low bits of lc0 are those of the lane.
      const mask =
        value.op === "binary" && value.operator === "and"
          ? constantOf(value.right)
          : undefined;
      const keepsLowBits =
        mask !== undefined &&
        mask >= 0n &&
        mask < (variant.lanes & -variant.lanes);
      const operands = operandsOf(value).map((each) =>
        this.of(each === lc0 && keepsLowBits ? lane : each, depth + 1),
      );
      return foldTables(value, operands, values);
    });
  }

  /** A bit for each lane that has an iteration and in which `predicate` is 1, if that is known. */
  maskOf(predicate: Value): Value | undefined {
    const { values, everyLane } = this.#groups;
    const lanes = constantOf(everyLane);
    const table = lanes && this.of(predicate);
    if (!table) return undefined;
    return values.of(lanes & table.reduceRight((mask, bit) => 2n * mask + bit));
  }
}

/** Applies the operator of `node` to each lane of the tables. */
export function foldTables(
  node: Value,
  operands: readonly (Table | undefined)[],
  values: Values,
): Table | undefined {
  if (!operands.every((each) => !!each)) return undefined;

  const table = operands[0]?.map((_, at) => {
    const constants = operands.map((each) => expression(each[at] as bigint));
    return constantOf(simplify(withOperands(node, constants), values) ?? node);
  });
  return table?.every((each) => each !== undefined) ? table : undefined;
}
