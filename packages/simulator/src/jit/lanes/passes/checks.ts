/**
 * Hoists the checks of a segment's accesses into one guard before its loop, and leaves transfers
 * that cannot fail. If the guard fails, it hands the group's registers to the interpreter.
 */
import { builders, type Expression } from "@linx/isa";
import { constantOf } from "../../ir/simplify.ts";
import { type Value, variablesOf } from "../../ir/values.ts";
import type { Assumption } from "../assumptions.ts";
import { Reducer } from "../build/reductions.ts";
import { area, register, slot, vectorBytes } from "../layout.ts";
import {
  type Address,
  arrayAt,
  type BodyStatement,
  type Guard,
  type Step,
  type Transfer,
  transfer,
  writeSlot,
} from "../statements.ts";
import type { Check, Translation } from "../translation.ts";
import {
  areRelated,
  type Family,
  footprintOf,
  independence,
  lanesApart,
  mayAlias,
} from "./footprints.ts";
import { isScalarStore, type Segment } from "./fuse.ts";
import type { Pattern } from "./patterns.ts";

const { add, eq, geU, minU, mul, or, select, zext } = builders;

/** `earlier` has the segments that a strip runs before this one, for all its groups. */
export function hoistChecks(
  segment: Segment,
  earlier: readonly Segment[],
  translation: Translation,
): void {
  const families = familiesOf([segment]);
  const checks = [
    ...[...segment.accesses.keys()].flatMap((pattern) => pattern.checks),
    ...families.map((family) => boundsCheck(family, translation)),
    ...families.flatMap((family, at) =>
      [...familiesOf(earlier), ...families.slice(0, at + 1)].flatMap((other) =>
        aliasChecks(other, family, translation),
      ),
    ),
  ];
  segment.guard.push(...guardOf(segment, checks, translation));
  checkHazards(segment, translation);

  const transfers = new Map<BodyStatement, Transfer>();
  for (const [pattern, family] of segment.accesses)
    transfers.set(pattern.access, transferOf(pattern, family, translation));
  for (const part of ["prologue", "body", "epilogue"] as const)
    segment[part] = segment[part].map((each) => transfers.get(each) ?? each);
}

/** If the loop may have raised a floating-point flag, the interpreter does its work again. */
function checkHazards(segment: Segment, translation: Translation): void {
  const { values } = translation;
  const { hazards, body, lateGuard } = segment;
  const anyOf = (isVarying: boolean): Value =>
    values.of(
      hazards
        .filter((each) => values.isVarying(each) === isVarying)
        .reduce(or, values.of(0)),
    );
  const inLanes = new Reducer(values, body).any(anyOf(true));
  const condition = values.of(eq(or(anyOf(false), inLanes), 0));
  lateGuard.push(...guardOf(segment, [{ condition, steps: [] }], translation));
}

function familiesOf(segments: readonly Segment[]): Family[] {
  return [
    ...new Set(segments.flatMap(({ accesses }) => [...accesses.values()])),
  ];
}

function stepsOf(members: readonly Pattern[]): Check["steps"] {
  return members.map(({ access }) => access.step);
}

/** If a check of these fails, the first remedy is to measure their indexes. */
function guessOf(
  members: readonly Pattern[],
  { groups }: Translation,
): Assumption | undefined {
  const isGuessed = ({ index, isExact }: Pattern): boolean =>
    index !== groups.lane && !isExact;
  return members.some(isGuessed) ? "range" : undefined;
}

function boundsCheck(family: Family, translation: Translation): Check {
  const { values, assumptions } = translation;
  const { members, footprint, isWindowNamed } = family;
  const steps = stepsOf(members);
  const isTight = steps.every((step) => !assumptions.holds("inBounds", step));
  return {
    condition: values.of(or(family.isInBounds(), footprint.isEmpty)),
    assumption:
      guessOf(members, translation) ??
      (isTight ? (isWindowNamed ? "window" : undefined) : "inBounds"),
    steps,
  };
}

/** The epilogue needs no checks: it follows all the rest, and `fuse` has seen to it that this is its place. */
function aliasChecks(a: Family, b: Family, translation: Translation): Check[] {
  const { values, groups } = translation;
  const [first, second] = [a, b].map(({ members }) =>
    members.filter((member) => !isScalarStore(member)),
  ) as [Pattern[], Pattern[]];
  const [[x], [y]] = [first, second];
  if (!x || !y || !mayAlias(x, y, translation)) return [];

  const check = (condition: Expression): Check => ({
    condition: values.of(condition),
    assumption: guessOf([x, y], translation) ?? "apart",
    steps: stepsOf([...first, ...second]),
  });
  if (!areRelated(x, y))
    return [
      check(
        independence(
          footprintOf(...first),
          footprintOf(...second),
          translation,
        ),
      ),
    ];

  // Related accesses are compared one by one, since their footprints may interleave.
  const pairs = second.flatMap((later, at) =>
    (a === b ? first.slice(0, at) : first).map(
      (earlier) => [earlier, later] as const,
    ),
  );
  const limits = pairs.map((pair) => lanesApart(...pair, translation));
  if (limits.every((limit) => limit !== undefined)) {
    const limit = Math.min(...limits);
    return limit < groups.longest ? [check(geU(limit, groups.size))] : [];
  }
  return pairs.map(([earlier, later]) =>
    check(independence(footprintOf(earlier), footprintOf(later), translation)),
  );
}

function guardOf(
  segment: Segment,
  all: readonly Check[],
  translation: Translation,
): Guard[] {
  const { exits, groups } = translation;
  const { start } = segment;
  const distinct = new Map(all.map((check) => [check.condition, check]));
  const checks = [...distinct.values()]
    .filter(({ condition }) => !constantOf(condition))
    .map(({ condition, assumption, steps }) => ({
      condition,
      number: exits.push(
        groups.isCoalesced
          ? {
              assumption: assumption === "range" ? assumption : "coalescing",
              steps,
            }
          : { assumption, steps, address: start.step.instruction.address },
      ),
    }));
  if (checks.length === 0) return [];

  const exit = groups.isCoalesced ? [] : saveRegisters(start);
  const inputs = variablesOf([
    ...checks.map(({ condition }) => condition),
    ...exit.flatMap((statement) => statement.inputs),
  ]);
  return [{ kind: "guard", checks, exit, inputs, outputs: [] }];
}

function saveRegisters({ registers }: Step): Transfer[] {
  return registers.flatMap((stored, at) => {
    if (!stored) return [];
    const vector = arrayAt(area.savedVectors + at * vectorBytes, 8);
    return at < register.t
      ? transfer(vector, { size: 8, stored })
      : writeSlot(slot.registers + at, stored);
  });
}

function transferOf(
  pattern: Pattern,
  family: Family,
  translation: Translation,
): Transfer {
  const { values, indexes, groups, runtime } = translation;
  const { access, root, constant, stride, index, isExact } = pattern;
  const { data, lanes, step } = access;
  const lowest = family.footprint.constant;
  const pointer = family.locate(add(root, lowest));
  const at = (base: Expression, step?: Value): Address => ({
    base: values.of(base),
    offset: Number(constant - lowest),
    stride: step,
  });

  // A uniform load comes before the guard, since other checks may depend on it. It need only stay in the WebAssembly memory.
  if (data.loaded && !data.loaded.isVarying) {
    const address = zext(family.locate(add(root, constant)));
    const last = runtime.memory.wasm.buffer.byteLength - data.size;
    return transfer({ base: values.of(minU(address, last)), offset: 0 }, data);
  }
  if (!step.isPerLane) return transfer(at(pointer), data);

  const isFull = constantOf(lanes.predicate) === 1n;
  const isAtomic = data.loaded && data.stored;
  if (
    index === groups.lane &&
    constantOf(stride) === BigInt(data.size) &&
    !isAtomic
  ) {
    const predicate = isFull || data.loaded ? undefined : lanes.predicate;
    const checked = select(family.isInBounds(), pointer, area.sink);
    return transfer(at(isExact ? checked : pointer, stride), data, predicate);
  }
  if (
    index === groups.lane &&
    lanes.predicate === groups.exists &&
    !isFull &&
    !data.loaded
  )
    return transfer(at(pointer, stride), data, groups.exists);

  // An inactive lane may load, if the checks cover it.
  const isCovered =
    !isExact && (index !== groups.lane || groups.exists.op === "constant");
  const mayAllAccess = isFull || (isCovered && !data.stored);
  if (mayAllAccess && index === groups.lane)
    return transfer(at(pointer, stride), data);

  const bytes = Number(constantOf(stride));
  const distances = indexes.stepsOf(index)?.map((step) => step * bytes);
  const own = mayAllAccess
    ? { ...at(zext(add(zext(pointer), mul(index, stride)))), distances }
    : {
        base: values.of(
          select(lanes.predicate, laneAddress(pattern, family), area.sink),
        ),
        offset: 0,
      };
  // It is the same in all lanes if none is ever active.
  return transfer(
    values.isVarying(own.base) ? own : { ...own, stride: values.of(0) },
    data,
  );
}

/** Where each lane's element lies in the WebAssembly memory. */
export function laneAddress(
  { root, constant, index, stride }: Pattern,
  family: Family,
): Expression {
  return zext(
    add(zext(family.locate(add(root, constant))), mul(index, stride)),
  );
}
