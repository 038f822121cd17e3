/** Joins the sections that a script has placed into segments, and checks the whole. */
import { type Diagnostic, hex } from "@linx/diagnostics";
import { pageSize } from "@linx/elf";
import { error } from "../input/report.ts";
import { accessOf } from "../layout/image.ts";
import {
  maxImageSize,
  type SegmentPlan,
  sizeComplaint,
} from "../layout/layout.ts";
import { chunksOf, type OutputSection } from "../sections/outputs.ts";
import type { OutputStep } from "./plan.ts";

const maxSegments = 1000;
const maxPadding = 2 ** 28;

export function formSegments(steps: readonly OutputStep[]): SegmentPlan[] {
  const segments: SegmentPlan[] = [];
  for (const { section } of byAddress(steps)) {
    const { address, size, type } = section;
    let segment = segments.at(-1);
    if (!segment || !continues(segment, section)) {
      segment = { outputs: [], address, dataEnd: address, end: address };
      segments.push(segment);
    }

    segment.outputs.push(section);
    segment.end = address + size;
    if (type !== "nobits") segment.dataEnd = segment.end;
  }
  return segments;
}

function byAddress(steps: readonly OutputStep[]): OutputStep[] {
  return steps
    .filter(({ section }) => section.size > 0)
    .sort((a, b) => a.section.address - b.section.address);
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

export function checkSegments(
  segments: readonly SegmentPlan[],
  steps: readonly OutputStep[],
): Diagnostic[] {
  const placed = byAddress(steps);
  const overlaps = placed.flatMap((step, index) => {
    const below = placed[index - 1];
    if (!below || endOf(below) <= step.section.address) return [];
    const message = `${extentOf(step)} overlaps ${extentOf(below)}`;
    return problemAt("script", message, step, below);
  });
  if (overlaps.length > 0) return overlaps;

  const excess = excessOf(segments);
  if (excess) {
    const largest = placed.reduce((a, b) =>
      b.section.size > a.section.size ? b : a,
    );
    return [problemAt("limit", excess, largest)];
  }

  const last = placed.at(-1);
  if (last && !Number.isSafeInteger(endOf(last))) {
    const message = `\`${last.section.name}\` ends beyond the limit of 2^53`;
    return [problemAt("limit", message, last)];
  }
  if (segments.length > maxSegments) {
    const message = `the program has ${segments.length} segments, and the limit is ${maxSegments}`;
    return [error("limit", message)];
  }
  return placed.length > 0
    ? []
    : [error("no-input", "the script leaves nothing to load")];
}

function excessOf(segments: readonly SegmentPlan[]): string | undefined {
  const total = (sizes: number[]): number => sizes.reduce((a, b) => a + b, 0);
  const size = total(segments.map(({ address, end }) => end - address));
  if (size > maxImageSize) return sizeComplaint(size);

  const chunks = segments.flatMap(({ outputs }) => outputs.flatMap(chunksOf));
  const stored = total(
    segments.map(({ address, dataEnd }) => dataEnd - address),
  );
  const padding =
    stored - total(chunks.map(({ section }) => section.bytes.length));
  if (padding <= maxPadding) return undefined;
  return `the layout puts ${padding} bytes of padding in the file, and the limit is 256 MiB`;
}

function endOf({ section }: OutputStep): number {
  return section.address + section.size;
}

function extentOf(step: OutputStep): string {
  const { name, address } = step.section;
  return `\`${name}\` (${hex(address)} to ${hex(endOf(step))})`;
}

function problemAt(
  code: "script" | "limit",
  message: string,
  ...steps: OutputStep[]
): Diagnostic {
  const labels = steps
    .flatMap(({ statement }) => statement?.name.place ?? [])
    .map((place) => ({ location: place.source.locate(place) }));
  return error(code, message, ...labels);
}
