/** Joins the sections that a script has placed into segments: those of PHDRS, or else as few as will do. */
import { hex } from "@linx/diagnostics";
import { headerRoom, pageSize, segmentFlags } from "@linx/elf";
import type { DialectName } from "@linx/isa";
import { ScriptError, type script } from "@linx/parser";
import { accessOf } from "../layout/image.ts";
import {
  headerCountOf,
  type Layout,
  type SegmentPlan,
} from "../layout/layout.ts";
import type { OutputSection } from "../sections/outputs.ts";
import type { OutputStep } from "./steps.ts";

export interface DeclaredSegment extends Omit<script.Segment, "flags"> {
  readonly flags?: number;
}

interface Segments extends Omit<Layout, "diagnostics"> {
  readonly problems: ScriptError[];
}

export function formSegments(
  steps: readonly OutputStep[],
  declared: readonly DeclaredSegment[],
  dialect: DialectName,
): Segments {
  const problems: ScriptError[] = [];
  const owners = assignSegments(steps, declared, problems);

  const segments: SegmentPlan[] = [];
  let lastOwner: DeclaredSegment | undefined;
  for (const { section } of byAddress(steps)) {
    const { address, loadAddress = address, size, type } = section;
    const owner = owners.get(section);
    let segment = segments.at(-1);
    if (
      !segment ||
      !(owner ? owner === lastOwner : continues(segment, section)) ||
      (type !== "nobits" && loadAddress - address !== segment.loadOffset)
    ) {
      segment = {
        outputs: [],
        address,
        dataEnd: address,
        end: address,
        loadOffset: loadAddress - address,
        access: accessBy(owner?.flags),
      };
      segments.push(segment);
    }

    segment.outputs.push(section);
    segment.end = address + size;
    if (type !== "nobits") segment.dataEnd = segment.end;
    lastOwner = owner;
  }

  const holder = declared.find(({ hasHeaders }) => hasHeaders);
  return holder
    ? withHeaders({ segments, problems }, holder, dialect)
    : { segments, problems };
}

export function byAddress(steps: readonly OutputStep[]): OutputStep[] {
  return steps
    .filter(({ section }) => section.size > 0)
    .sort((a, b) => a.section.address - b.section.address);
}

/** A section that names no segment has those of the section before it. */
function assignSegments(
  steps: readonly OutputStep[],
  declared: readonly DeclaredSegment[],
  problems: ScriptError[],
): Map<OutputSection, DeclaredSegment> {
  const byName = new Map(declared.map((each) => [each.name.text, each]));
  const isLoaded = (segment?: DeclaredSegment): boolean =>
    segment?.type === "PT_LOAD";
  const refuse = (message: string, { place }: script.ScriptWord): number =>
    problems.push(new ScriptError("script", message, place));

  const owners = new Map<OutputSection, DeclaredSegment>();
  let owner = declared.find(isLoaded);
  let cause = declared[0]?.name;
  for (const { section, statement } of steps) {
    const names = statement?.segments ?? [];
    for (const name of names) {
      if (!byName.has(name.text) && name.text !== "NONE")
        refuse(`\`PHDRS\` has no segment \`${name.text}\``, name);
    }
    if (names.length > 0) {
      owner = names.map(({ text }) => byName.get(text)).find(isLoaded);
      cause = names[0];
    }

    if (owner) owners.set(section, owner);
    else if (cause && section.size > 0 && problems.length === 0)
      refuse(`\`${section.name}\` is in no \`PT_LOAD\` segment`, cause);
  }
  return owners;
}

function accessBy(flags: number | undefined): SegmentPlan["access"] {
  if (flags === undefined) return undefined;
  return {
    write: (flags & segmentFlags.write) !== 0,
    execute: (flags & segmentFlags.execute) !== 0,
  };
}

/** A loader protects whole pages, so sections that share one share a segment too. */
function continues(
  { outputs, dataEnd, end }: SegmentPlan,
  next: OutputSection,
): boolean {
  const pageOf = (address: number): number => Math.floor(address / pageSize);
  if (pageOf(next.address) <= pageOf(end - 1)) return true;

  const last = accessOf(outputs.at(-1) ?? next);
  const { write, execute } = accessOf(next);
  const isAlike = last.write === write && last.execute === execute;
  const storesZeros = dataEnd < end && next.type !== "nobits";
  return isAlike && !storesZeros && next.address - end < pageSize;
}

/** `FILEHDR`: the lowest segment reaches down to the start of a page, where the headers go. */
function withHeaders(
  { segments, problems }: Segments,
  { name }: DeclaredSegment,
  dialect: DialectName,
): Segments {
  const [first, ...others] = segments;
  if (!first) return { segments, problems };

  const count = headerCountOf(segments);
  const latest = first.address - headerRoom(0, count, dialect).size;
  if (latest < 0) {
    const message = `there is no room for the headers below ${hex(first.address)}; add \`SIZEOF_HEADERS\` to the first address`;
    return {
      segments,
      problems: [new ScriptError("script", message, name.place)],
    };
  }

  const address = latest - (latest % pageSize);
  const { programHeaders } = headerRoom(address, count, dialect);
  return {
    segments: [{ ...first, address }, ...others],
    programHeaders,
    problems,
  };
}
