/** Allocates the segments, and copies the input sections into them. */
import type { Section, Segment } from "@linx/elf";
import { chunksOf, type OutputSection } from "../sections/outputs.ts";
import type { Layout, SegmentPlan } from "./layout.ts";

/** Sections and chunks are views of the segments, so patching one patches all. */
export interface Image {
  readonly segments: Segment[];
  readonly sections: Section[];
}

export function buildImage(layout: Layout): Image {
  const image: Image = { segments: [], sections: [] };
  for (const plan of layout.segments) addSegment(image, plan);
  return image;
}

export function accessOf({
  kind,
  holdsVariables = false,
}: OutputSection): Pick<Segment, "write" | "execute"> {
  const write = kind === "data" || kind === "zeros" || holdsVariables;
  return { write, execute: kind === "code" };
}

function addSegment(
  image: Image,
  { address, dataEnd, end, outputs, loadOffset, access }: SegmentPlan,
): void {
  const segment = {
    address,
    size: end - address,
    bytes: new Uint8Array(dataEnd - address),
    write: outputs.some((output) => accessOf(output).write),
    execute: outputs.some((output) => accessOf(output).execute),
    ...access,
    ...(loadOffset && dataEnd > address
      ? { loadAddress: address + loadOffset }
      : {}),
  };
  image.segments.push(segment);

  for (const output of outputs) {
    if (output.size > 0) image.sections.push(fillSection(output, segment));
  }
}

function fillSection(output: OutputSection, segment: Segment): Section {
  const { name, type, address, size } = output;

  // A script may give an address that is less aligned than the inputs.
  let { alignment } = output;
  while (address % alignment !== 0) alignment /= 2;

  const view = (address: number, size: number): Uint8Array => {
    const start = address - segment.address;
    return segment.bytes.subarray(
      start,
      type === "nobits" ? start : start + size,
    );
  };

  const home: Section = {
    name,
    type,
    flags: { alloc: true, ...accessOf(output) },
    address,
    alignment,
    size,
    bytes: view(address, size),
    relocations: [],
  };

  for (const chunk of chunksOf(output)) {
    chunk.home = home;
    chunk.bytes = view(chunk.address, chunk.section.bytes.length);
    if (type !== "nobits") chunk.bytes.set(chunk.section.bytes);
  }
  return home;
}
