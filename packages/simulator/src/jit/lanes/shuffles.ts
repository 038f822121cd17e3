/**
 * A shuffle goes through memory: one loop stores the value of every lane, and the next loads the
 * lanes that it wants. If those are consecutive, as in `up` and `down`, the load is contiguous.
 */
import { builders, type Expression, maxLanes } from "@linx/isa";
import { constantOf } from "../ir/simplify.ts";
import { type Value, Variable } from "../ir/values.ts";
import { area, vectorBytes } from "./layout.ts";
import {
  type Address,
  arrayAt,
  type BodyStatement,
  laneBytes,
  transfer,
} from "./statements.ts";
import type { Translation } from "./translation.ts";

const { add, and, ltU, maxS, minS, mul, select, sext, zext } = builders;

/** `value` as the lane `source` has it, or zero if that one has no iteration. */
export function fromLane(
  translation: Translation,
  statements: BodyStatement[],
  source: Value,
  value: Value,
): Expression {
  const { values, linear, groups } = translation;
  const bits = values.bitsOf(value);
  const size = laneBytes(bits);
  // The next shuffle may store in the loop in which this one loads.
  const turn = statements.filter(({ kind }) => kind === "barrier").length % 2;
  const start = area.shuffled + (1 + 2 * turn) * vectorBytes;
  statements.push(transfer(arrayAt(start, size), { size, stored: value }), {
    kind: "barrier",
    inputs: [],
    outputs: [],
  });

  const load = (address: Address, lane: Expression): Expression => {
    const loaded = new Variable(8 * size, true);
    statements.push(transfer(address, { size, loaded }));
    return select(ltU(lane, groups.size), loaded, 0);
  };
  const addressOf = (lane: Expression): Address => ({
    base: values.of(add(mul(lane, size), start)),
    offset: 0,
  });

  const read = (lane: Value): Expression => {
    if (lane === groups.lane) return value;
    if (lane.op === "select")
      return select(lane.condition, read(lane.ifTrue), read(lane.ifFalse));

    const { base, stride, index, condition } = linear.of(lane);
    const step =
      index === groups.lane && constantOf(condition) && constantOf(stride);
    if (step !== 0n && step !== 1n)
      return load(addressOf(and(lane, maxLanes - 1)), lane);

    const first = sext(maxS(minS(base, maxLanes), -maxLanes), 8);
    const address = { ...addressOf(first), stride: values.of(mul(step, size)) };
    return load(address, zext(add(first, mul(groups.lane, step))));
  };
  return read(source);
}
