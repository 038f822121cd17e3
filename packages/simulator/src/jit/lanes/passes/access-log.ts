/** Instrumentation for a speculative launch: the access log, and the saving of pages for a rollback. */
import { builders, type Expression } from "@linx/isa";
import { type Value, Variable } from "../../ir/values.ts";
import { log, record, savedPages, slot } from "../layout.ts";
import {
  type BodyStatement,
  call,
  readSlot,
  transfer,
  writeSlot,
} from "../statements.ts";
import type { LogReader, Translation } from "../translation.ts";
import { laneAddress } from "./checks.ts";
import { type Family, lengthOf, startOf, stores } from "./footprints.ts";
import type { Segment } from "./fuse.ts";
import type { Pattern } from "./patterns.ts";

const { add, and, eq, ltU, mul, or, select, shrU, sub, xor, zext } = builders;

/**
 * Logs the accesses of a segment once its guard has passed, and has the pages saved that it is about
 * to change. A call to the host costs more than a group's work, so records collect in memory.
 */
export function logAccesses(
  segment: Segment,
  reader: LogReader,
  translation: Translation,
): void {
  const { values, groups } = translation;
  const { guard, body, epilogue, accesses } = segment;
  if (accesses.size === 0) return;

  const bytesOf = (pattern: Pattern): Expression =>
    add(
      isListed(pattern, translation)
        ? and(add(mul(groups.size, 4), 15), -16)
        : 0,
      4 * record.end,
    );
  const needed = [...accesses.keys()].map(bytesOf).reduce(add);
  const isFull = ltU(log.end, add(readSlot(guard, slot.logEnd), needed));
  guard.push(call(values.of(isFull), () => reader.checkLog()));

  let cursor: Value = readSlot(guard, slot.logEnd);
  for (const [pattern, family] of accesses) {
    // The loop may compute the mask, so the record is written after it.
    epilogue.unshift(...recordOf(pattern, family, cursor, reader, translation));
    if (isListed(pattern, translation)) {
      const { predicate } = pattern.access.lanes;
      const stored = values.of(
        select(predicate, laneAddress(pattern, family), 0),
      );
      const list = {
        base: cursor,
        offset: 4 * record.end,
        stride: values.of(4),
      };
      body.push(transfer(list, { size: 4, stored }));
    }
    cursor = values.of(add(cursor, bytesOf(pattern)));
  }
  guard.push(writeSlot(slot.logEnd, cursor));

  for (const family of new Set(accesses.values())) {
    const { footprint } = family;
    if (stores(footprint) && footprint.access.space === "global")
      savePages(family, guard, reader, translation);
  }
}

/** A record has a mask of one word, which is too short for a strip. */
function isListed(
  { index, access }: Pattern,
  { groups }: Translation,
): boolean {
  const isMasked =
    access.step.isPerLane && access.lanes.mask !== groups.everyLane;
  return index !== groups.lane || (isMasked && groups.isCoalesced);
}

function recordOf(
  pattern: Pattern,
  family: Family,
  cursor: Value,
  reader: LogReader,
  translation: Translation,
): BodyStatement[] {
  const { values, groups } = translation;
  const { access, root, constant, stride } = pattern;
  const { step, data, lanes } = access;
  const { isPerLane } = step;
  const listed = isListed(pattern, translation);
  const sites = step.accesses
    .filter(({ op }) => (op === "load" ? data.loaded : data.stored))
    .map(({ op }) => ({
      instruction: step.instruction.address,
      ...{ op, size: data.size, isAtomic: step.accesses.length > 1, isPerLane },
    }))
    .sort((a, b) => a.op.localeCompare(b.op));

  const fields: [word: number, value: Expression | number, size?: number][] = [
    [record.site, reader.addSite({ sites, isListed: listed })],
    [record.group, groups.number],
    [record.count, isPerLane ? groups.size : 1],
    [record.window, family.window],
    [record.start, family.locate(add(root, constant))],
    [record.stride, stride],
    [
      record.inactive,
      isPerLane && !listed ? xor(lanes.mask, groups.everyLane) : 0,
      8,
    ],
  ];
  return fields.map(([word, value, size = 4]) =>
    transfer(
      { base: cursor, offset: 4 * word },
      { size, stored: values.of(value) },
    ),
  );
}

function savePages(
  family: Family,
  statements: BodyStatement[],
  reader: LogReader,
  { values }: Translation,
): void {
  const { footprint } = family;
  const start = zext(family.locate(startOf(footprint)));
  const [first, last] = [
    start,
    zext(add(start, sub(lengthOf(footprint), 1))),
  ].map((address) => values.of(shrU(address, savedPages.bits))) as [
    Value,
    Value,
  ];
  const isSaved = (base: Value): Value => {
    const loaded = new Variable(8);
    statements.push(
      transfer({ base, offset: savedPages.flags }, { size: 1, loaded }),
    );
    return loaded;
  };

  const areSaved = and(
    and(isSaved(first), isSaved(last)),
    ltU(sub(last, first), 2),
  );
  const isNeeded = eq(or(areSaved, footprint.isEmpty), 0);
  const save = (from: bigint, to: bigint): void =>
    reader.savePages(Number(from), Number(to));
  statements.push(call(values.of(isNeeded), save, first, last));
}
