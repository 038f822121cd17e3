/** Gives every section its address. Nothing is allocated yet, so any size is cheap to refuse. */
import { type Diagnostic, hex } from "@linx/diagnostics";
import { alignUp, headerRoom, type ProgramHeaders, pageSize } from "@linx/elf";
import type { DialectName } from "@linx/isa";
import type { Chunk } from "./input.ts";
import type { OutputSection, Outputs, Region } from "./output-sections.ts";
import { error } from "./report.ts";

export const imageBase = 0x4000_0000;
const maxImageSize = 2 ** 30;

/** The size of the shortest instruction, C.BSTOP, and the alignment of them all. */
const halfword = 2;

export interface SegmentPlan {
  readonly outputs: readonly OutputSection[];
  readonly address: number;
  /** Where the bytes that the file must hold end, and only zeros follow. */
  readonly dataEnd: number;
  readonly end: number;
}

export interface Layout {
  readonly readOnly: SegmentPlan;
  readonly code: SegmentPlan;
  readonly writable: SegmentPlan;
  readonly programHeaders: ProgramHeaders;
}

export function assignAddresses(
  { all }: Outputs,
  dialect: DialectName,
): Layout {
  const within = (...regions: Region[]): OutputSection[] =>
    all.filter(({ region }) => regions.includes(region));
  const constants = within("constants");
  const text = within("code");
  const data = within("data", "zeros");

  // The headers come first, and their size depends on which segments there are.
  const segmentCount = 1 + [text, data].filter(takesRoom).length;
  const headers = headerRoom(imageBase, segmentCount, dialect);

  const readOnly = placeSegment(constants, imageBase, headers.size);
  const code = placeSegment(text, alignUp(readOnly.end, pageSize), 0);
  const writable = placeSegment(data, alignUp(code.end, pageSize), 0);
  return { readOnly, code, writable, programHeaders: headers.programHeaders };
}

function takesRoom(outputs: readonly OutputSection[]): boolean {
  return outputs.some(({ chunks, region }) =>
    chunks.some(({ section }) => section.size > 0 || region === "code"),
  );
}

function placeSegment(
  outputs: readonly OutputSection[],
  address: number,
  reserved: number,
): SegmentPlan {
  let end = address + reserved;
  let dataEnd = end;
  for (const output of outputs) {
    end = placeOutput(output, end);
    if (output.region !== "zeros") dataEnd = end;
  }

  // Alignment alone makes no segment.
  if (reserved === 0 && !takesRoom(outputs)) {
    return { outputs, address: end, dataEnd: end, end };
  }
  return { outputs, address, dataEnd, end };
}

/** Places an output section at or after `start`, and returns its end. */
function placeOutput(output: OutputSection, start: number): number {
  const isCode = output.region === "code";
  output.alignment = output.chunks.reduce(
    (strictest, { section }) => Math.max(strictest, section.alignment),
    isCode ? halfword : 1,
  );
  output.address = alignUp(start, output.alignment);

  let end = output.address;
  for (const chunk of output.chunks) {
    chunk.address = alignUp(end, chunk.section.alignment || 1);
    end = isCode
      ? guardAddress(chunk) + halfword
      : chunk.address + chunk.section.size;
  }
  output.size = end - output.address;
  return end;
}

/**
 * Zeros follow every code section. They read as C.BSTOP, so that a last block
 * with no BSTOP of its own cannot run on into the next file's separated body.
 */
export function guardAddress({ address, section }: Chunk): number {
  return alignUp(address + section.size, halfword);
}

export function checkSize(
  layout: Layout,
  chunks: readonly Chunk[],
): Diagnostic[] {
  const size = layout.writable.end - imageBase;
  if (size <= maxImageSize) return [];

  const demand = ({ section }: Chunk): number =>
    Math.max(section.size, section.alignment);
  const { section, input } = chunks.reduce((a, b) =>
    demand(b) > demand(a) ? b : a,
  );

  const problem = error(
    "limit",
    `the program takes ${size} bytes of memory, and the limit is 1 GiB`,
  );
  const message = `\`${section.name}\` has ${section.size} bytes, aligned to ${hex(section.alignment)}`;
  const labels = input ? [{ location: { file: input.name }, message }] : [];
  return [{ ...problem, labels }];
}
