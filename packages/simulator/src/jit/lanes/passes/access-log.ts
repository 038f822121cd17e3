/** Instrumentation for a speculative launch: the access log, and the saving of pages for a rollback. */
import { builders, type Expression } from "@linx/isa";
import type { AccessSite } from "../../../execute/launch-guard.ts";
import { type Value, Variable } from "../../ir/values.ts";
import { log, record, savedPages, slot } from "../layout.ts";
import {
  type Access,
  type BodyStatement,
  call,
  readSlot,
  transfer,
  writeSlot,
} from "../statements.ts";
import type { LogReader, Translation } from "../translation.ts";
import { laneAddress } from "./checks.ts";
import {
  type Family,
  footprintOf,
  lengthOf,
  startOf,
  stores,
} from "./footprints.ts";
import type { Segment } from "./fuse.ts";
import type { Pattern } from "./patterns.ts";

const { add, and, eq, ltU, mul, or, select, shrU, sub, xor, zext } = builders;

/** The accesses of one record. */
interface Entry {
  readonly family: Family;
  readonly members: [Pattern, ...Pattern[]];
  readonly isListed: boolean;
}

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
  const entries = entriesOf(segment, translation);
  if (entries.length === 0) return;

  const listBytes = and(add(mul(groups.size, 4), 15), -16);
  const bytesOf = ({ isListed }: Entry): Expression =>
    add(isListed ? listBytes : 0, 4 * record.end);
  const needed = entries.map(bytesOf).reduce(add);
  const isFull = ltU(log.end, add(readSlot(guard, slot.logEnd), needed));
  guard.push(call(values.of(isFull), () => reader.checkLog()));

  let cursor: Value = readSlot(guard, slot.logEnd);
  for (const entry of entries) {
    // The loop may compute the mask, so the record is written after it.
    epilogue.unshift(...recordOf(entry, cursor, reader, translation));
    if (entry.isListed) {
      const [first] = entry.members;
      const address = laneAddress(first, entry.family);
      const stored = values.of(
        select(first.access.lanes.predicate, address, 0),
      );
      const list = {
        base: cursor,
        offset: 4 * record.end,
        stride: values.of(4),
      };
      body.push(transfer(list, { size: 4, stored }));
    }
    cursor = values.of(add(cursor, bytesOf(entry)));
  }
  epilogue.unshift(writeSlot(slot.logEnd, cursor));

  for (const family of new Set(accesses.values())) {
    const { footprint } = family;
    if (stores(footprint) && footprint.access.space === "global")
      savePages(family, guard, reader, translation);
  }
}

/** The loads of a family share a record, unless a store comes between them. */
function entriesOf({ accesses }: Segment, { groups }: Translation): Entry[] {
  const entries: Entry[] = [];
  let open: Entry[] = [];
  for (const [pattern, family] of accesses) {
    const { step, lanes } = pattern.access;
    if (stores(pattern)) open = [];
    const shared = open.find(
      (entry) =>
        entry.family === family &&
        entry.members[0].access.lanes.mask === lanes.mask,
    );
    shared?.members.push(pattern);
    if (shared) continue;

    // A record has a mask of one word, which is too short for a strip.
    const isMasked = step.isPerLane && lanes.mask !== groups.everyLane;
    const isListed =
      pattern.index !== groups.lane || (isMasked && groups.isCoalesced);
    const entry: Entry = { family, members: [pattern], isListed };
    entries.push(entry);
    if (!stores(pattern)) open.push(entry);
  }
  return entries;
}

/** An atomic has a load and a store. */
function sitesOf({ step, data }: Access): AccessSite[] {
  const { instruction, accesses, isPerLane } = step;
  const kinds = [data.loaded && "load", data.stored && "store"] as const;
  return kinds.flatMap((op) =>
    op
      ? {
          instruction: instruction.address,
          op,
          size: data.size,
          isAtomic: accesses.length > 1,
          isPerLane,
        }
      : [],
  );
}

function recordOf(
  { family, members, isListed }: Entry,
  cursor: Value,
  reader: LogReader,
  { values, groups }: Translation,
): BodyStatement[] {
  const [{ access, root, constant, stride, isEmpty }] = members;
  const { isPerLane } = access.step;
  const sites = members.flatMap((member) => {
    const distance = Number(member.constant - constant);
    return sitesOf(member.access).map((site) => ({ site, distance }));
  });
  const footprint = footprintOf(...members);
  const low = family.locate(startOf(footprint));
  const inactive =
    isPerLane && !isListed ? xor(access.lanes.mask, groups.everyLane) : 0;

  const fields: [word: number, value: Expression | number, size?: number][] = [
    [record.site, reader.addSite({ members: sites, isListed })],
    [record.group, groups.number],
    [record.count, isPerLane ? groups.size : 1],
    [record.window, family.window],
    [record.first, family.locate(add(root, constant))],
    [record.stride, stride],
    [record.low, low],
    [record.high, select(isEmpty, 0, add(low, lengthOf(footprint)))],
    [record.inactive, inactive, 8],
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
