/**
 * A shuffle whose pattern is known stays in the host's registers. Any other goes through memory: one
 * loop stores the value of every lane, and the next loads the lanes that it wants. If those are
 * consecutive, as in `up` and `down`, the load is contiguous.
 */
import { builders, type Expression, maxLanes } from "@linx/isa";
import { constantOf } from "../../ir/simplify.ts";
import { type Value, Variable } from "../../ir/values.ts";
import { area, vectorBytes } from "../layout.ts";
import {
  arrayAt,
  type BodyStatement,
  laneBytes,
  transfer,
} from "../statements.ts";
import type { Translation } from "../translation.ts";
import { longestUnrolled } from "./control-flow.ts";

const { add, maxS, minS, minU, mul, select, sub, zext } = builders;

/** `value` as the lane `source` has it, or zero if that one has no iteration. */
export function fromLane(
  translation: Translation,
  statements: BodyStatement[],
  source: Value,
  value: Value,
): Expression {
  const { values, linear, groups, constants, shape } = translation;
  if (value.op === "extend" && value.signed) {
    const low = values.of(zext(value, value.bits));
    return { ...value, value: fromLane(translation, statements, source, low) };
  }

  const length = constantOf(groups.size);
  const table =
    length && shape.steps.size <= longestUnrolled && constants.of(source);
  if (table) {
    const output = new Variable(values.bitsOf(value), true);
    const sources = table.map((lane) =>
      lane >= 0n && lane < length ? Number(lane) : maxLanes,
    );
    statements.push({
      kind: "shuffle",
      sources,
      inputs: [value],
      outputs: [output],
      isRemovable: true,
    });
    return output;
  }

  // The next shuffle may store in the loop in which this one loads.
  const size = laneBytes(values.bitsOf(value));
  const turn = statements.filter(({ kind }) => kind === "barrier").length % 2;
  const start =
    area.shuffled + (1 + 2 * turn + 4 * Number(size === 8)) * vectorBytes;
  const addressOf = (lane: Expression): Value =>
    values.of(add(mul(lane, size), start));

  const missing = values.of(mul(sub(groups.variant.lanes, groups.size), size));
  const stored = values.of(select(groups.exists, value, 0));
  statements.push(
    transfer(arrayAt(start, size), { size, stored }),
    { kind: "clear", inputs: [missing, addressOf(groups.size)], outputs: [] },
    { kind: "barrier", inputs: [], outputs: [] },
  );

  const load = (lane: Expression, stride?: Value): Expression => {
    const loaded = new Variable(values.bitsOf(value), true);
    statements.push(
      transfer({ base: addressOf(lane), offset: 0, stride }, { size, loaded }),
    );
    return loaded;
  };
  const read = (lane: Value): Expression => {
    if (lane === groups.lane) return value;
    if (lane.op === "select")
      return select(lane.condition, read(lane.ifTrue), read(lane.ifFalse));

    const { base, stride, index, condition } = linear.of(lane);
    const step = index === groups.lane && constantOf(stride);
    const isAffine =
      constantOf(condition) === 1n && (step === 0n || step === 1n);
    return isAffine
      ? load(
          maxS(minS(base, maxLanes), -maxLanes),
          values.of(mul(stride, size)),
        )
      : load(minU(lane, maxLanes));
  };
  return read(source);
}
