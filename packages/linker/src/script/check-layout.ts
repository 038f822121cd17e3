/** What may be wrong with a script's layout as a whole. */
import { type Diagnostic, hex } from "@linx/diagnostics";
import { error } from "../input/report.ts";
import {
  maxImageSize,
  type SegmentPlan,
  sizeComplaint,
} from "../layout/layout.ts";
import { chunksOf } from "../sections/outputs.ts";
import { byAddress } from "./segments.ts";
import type { OutputStep } from "./steps.ts";

const maxPadding = 2 ** 28;

export function checkLayout(
  segments: readonly SegmentPlan[],
  steps: readonly OutputStep[],
): Diagnostic[] {
  const placed = byAddress(steps);
  const stored = byAddress(placed.filter(isStored).map(asStored));
  const [overlaps] = [
    findOverlaps(placed, ""),
    findOverlaps(stored, "once loaded, "),
  ].filter(({ length }) => length > 0);
  if (overlaps) return overlaps;

  const excess = excessOf(segments);
  if (excess) {
    const largest = placed.reduce((a, b) =>
      b.section.size > a.section.size ? b : a,
    );
    return [problemAt("limit", excess, largest)];
  }

  const last = [...placed, ...stored].find(
    (step) => !Number.isSafeInteger(endOf(step)),
  );
  if (last) {
    const message = `\`${last.section.name}\` ends beyond the limit of 2^53`;
    return [problemAt("limit", message, last)];
  }
  return placed.length > 0
    ? []
    : [error("no-input", "the script leaves nothing to load")];
}

function isStored({ section }: OutputStep): boolean {
  return section.type !== "nobits";
}

function asStored({ section, ...step }: OutputStep): OutputStep {
  const { address, loadAddress = address } = section;
  return { ...step, section: { ...section, address: loadAddress } };
}

/** `steps` are in order of address. */
function findOverlaps(
  steps: readonly OutputStep[],
  when: string,
): Diagnostic[] {
  return steps.flatMap((step, index) => {
    const below = steps[index - 1];
    if (!below || endOf(below) <= step.section.address) return [];
    const message = `${when}${extentOf(step)} overlaps ${extentOf(below)}`;
    return problemAt("script", message, step, below);
  });
}

/** Zeros at the end of a segment cost nothing, so a board's heap may have any size. */
function excessOf(segments: readonly SegmentPlan[]): string | undefined {
  const total = (sizes: number[]): number => sizes.reduce((a, b) => a + b, 0);
  const stored = total(
    segments.map(({ address, dataEnd }) => dataEnd - address),
  );
  if (stored > maxImageSize) return sizeComplaint(stored);

  const chunks = segments.flatMap(({ outputs }) => outputs.flatMap(chunksOf));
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
