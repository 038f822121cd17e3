/**
 * Files whose Linx note has version 1. Their `manual` dialect had other relocations, and differs
 * in three points of encoding or meaning. Nothing is converted: an object is read as the "retired"
 * dialect, which keeps those, and an executable lists the address ranges of such code.
 */
import { type DialectName, dialects } from "@linx/isa";
import type { AddressRange, ObjectFile, Section } from "../model.ts";
import type { Note } from "./linx-note.ts";

const everywhere: AddressRange = { start: 0, end: Number.MAX_SAFE_INTEGER };

/** What a note of format 1 means today. The other dialects have not changed. */
export function fromFormat1(dialect: DialectName, isObject: boolean): Note {
  const retired = dialects[dialect].inFormat1;
  if (!retired) return { dialect };
  return isObject
    ? { dialect: retired }
    : { dialect, retiredCode: [everywhere] };
}

interface Placement {
  readonly input: { readonly object: ObjectFile };
  readonly section: Section;
  readonly address: number;
}

/** Where a link has put the code of retired objects, given all its input sections in order of address. */
export function retiredCodeOf(
  placements: readonly Placement[],
): AddressRange[] {
  const ranges: { start: number; end: number }[] = [];
  let open: (typeof ranges)[number] | undefined;

  for (const { input, section, address } of placements) {
    if (section.bytes.length === 0 || !section.flags.alloc) continue;

    if (!dialects[input.object.dialect].successor) {
      open = undefined;
    } else if (open) {
      open.end = address + section.size;
    } else {
      open = { start: address, end: address + section.size };
      ranges.push(open);
    }
  }
  return ranges;
}
