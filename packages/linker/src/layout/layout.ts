/** Gives every section its address. Nothing is allocated yet, so any size is cheap to refuse. */
import { type Diagnostic, hex } from "@linx/diagnostics";
import {
  alignUp,
  headerRoom,
  type ProgramHeaders,
  pageSize,
  type Segment,
} from "@linx/elf";
import type { DialectName } from "@linx/isa";
import type { Chunk, Globals } from "../input/input.ts";
import { error } from "../input/report.ts";
import {
  chunksOf,
  type OutputSection,
  type SectionKind,
} from "../sections/outputs.ts";
import { moveBodiesWithinReach } from "./reach.ts";

const imageBase = 0x4000_0000;
export const maxImageSize = 2 ** 30;
const maxSegments = 1000;

/** The size of the shortest instruction, C.BSTOP, and the alignment of them all. */
const halfword = 2;

export interface SegmentPlan {
  readonly outputs: OutputSection[];
  readonly address: number;
  /** Where the bytes that the file must hold end, and only zeros follow. */
  dataEnd: number;
  end: number;
  /** From its address to where its bytes are stored. */
  readonly loadOffset?: number;
  /** If a script gives it. Otherwise the sections decide. */
  readonly access?: Pick<Segment, "write" | "execute">;
}

export interface Layout {
  /** By address. None is empty. */
  readonly segments: readonly SegmentPlan[];
  /** Present if the first segment starts with the file's headers. */
  readonly programHeaders?: ProgramHeaders;
  readonly diagnostics: readonly Diagnostic[];
}

/** Each note section has a program header, as each segment does. */
export function headerCountOf(
  segments: readonly Pick<SegmentPlan, "outputs">[],
): number {
  const notes = segments
    .flatMap(({ outputs }) => outputs)
    .filter((output) => output.type === "note" && takesRoom([output]));
  return segments.length + notes.length;
}

export function checkHeaderCount({ segments }: Layout): Diagnostic[] {
  const count = headerCountOf(segments);
  const message = `the program has ${count} segments, and the limit is ${maxSegments}`;
  return count > maxSegments ? [error("limit", message)] : [];
}

/** The layout of a link whose script, if any, has no layout of its own. */
export function layOutByDefault(
  outputs: readonly OutputSection[],
  globals: Globals,
  dialect: DialectName,
): Layout {
  const layout = assignAddresses(outputs, dialect);
  const isSettled =
    layout.diagnostics.length > 0 || !moveBodiesWithinReach(outputs, globals);
  return isSettled ? layout : assignAddresses(outputs, dialect);
}

function assignAddresses(
  outputs: readonly OutputSection[],
  dialect: DialectName,
): Layout {
  const within = (...kinds: SectionKind[]): OutputSection[] =>
    outputs.filter(({ kind }) => kinds.includes(kind));
  const constants = within("constants");
  const text = within("code");
  const data = within("data", "zeros");

  // The headers come first, and their size depends on which segments there are.
  const groups = [constants, ...[text, data].filter(takesRoom)];
  const count = headerCountOf(groups.map((outputs) => ({ outputs })));
  const headers = headerRoom(imageBase, count, dialect);

  const readOnly = placeSegment(constants, imageBase, headers.size);
  const code = placeSegment(text, alignUp(readOnly.end, pageSize), 0);
  const writable = placeSegment(data, alignUp(code.end, pageSize), 0);

  const size = writable.end - imageBase;
  return {
    segments: [readOnly, code, writable].filter(
      ({ address, end }) => end > address,
    ),
    programHeaders: headers.programHeaders,
    diagnostics: size > maxImageSize ? [tooLarge(size, outputs)] : [],
  };
}

function takesRoom(outputs: readonly OutputSection[]): boolean {
  return outputs.some((output) =>
    chunksOf(output).some(
      ({ section }) => section.size > 0 || output.kind === "code",
    ),
  );
}

function placeSegment(
  outputs: OutputSection[],
  address: number,
  reserved: number,
): SegmentPlan {
  let end = address + reserved;
  let dataEnd = end;
  for (const output of outputs) {
    end = placeOutput(output, end);
    if (output.kind !== "zeros") dataEnd = end;
  }

  // Alignment alone makes no segment.
  if (reserved === 0 && !takesRoom(outputs)) {
    return { outputs, address: end, dataEnd: end, end };
  }
  return { outputs, address, dataEnd, end };
}

/** Places an output section at or after `start`, and returns its end. */
function placeOutput(output: OutputSection, start: number): number {
  output.alignment = alignmentOf(output);
  output.address = alignUp(start, output.alignment);

  let end = output.address;
  for (const chunk of chunksOf(output))
    end = placeChunk(chunk, end, output.kind === "code");
  output.size = end - output.address;
  return end;
}

export function alignmentOf(output: OutputSection): number {
  return chunksOf(output).reduce(
    (strictest, { section }) => Math.max(strictest, section.alignment),
    output.kind === "code" ? halfword : 1,
  );
}

/** Places a chunk at or after `start`, and returns its end. */
export function placeChunk(
  chunk: Chunk,
  start: number,
  isCode: boolean,
): number {
  const { alignment, size } = chunk.section;
  chunk.address = alignUp(start, Math.max(alignment, isCode ? halfword : 1));
  return isCode ? endOfGuard(chunk) : chunk.address + size;
}

/**
 * The guard is a halfword of zeros after every code section. It decodes as C.BSTOP, so that a
 * last block with no BSTOP of its own does not extend into the next file's separated body.
 */
export function guardAddress({ address, section }: Chunk): number {
  return alignUp(address + section.size, halfword);
}

export function endOfGuard(chunk: Chunk): number {
  return guardAddress(chunk) + halfword;
}

function tooLarge(size: number, outputs: readonly OutputSection[]): Diagnostic {
  const demand = ({ section }: Chunk): number =>
    Math.max(section.size, section.alignment);
  const { section, file } = outputs
    .flatMap(chunksOf)
    .reduce((a, b) => (demand(b) > demand(a) ? b : a));

  const message = `\`${section.name}\` has ${section.size} bytes, aligned to ${hex(section.alignment)}`;
  const labels = file ? [{ location: { file: file.input.name }, message }] : [];
  return error("limit", sizeComplaint(size), ...labels);
}

export function sizeComplaint(size: number): string {
  return `the program takes ${size} bytes of memory, and the limit is 1 GiB`;
}
