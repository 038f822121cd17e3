/** Allocates the segments, and copies the input sections into them. */
import type { Section, Segment } from "@linx/elf";
import type { Layout, SegmentPlan } from "./layout.ts";
import type { OutputSection } from "./output-sections.ts";

/** Sections and chunks are views of the segments, so patching one patches all. */
export interface Image {
  readonly segments: Segment[];
  readonly sections: Section[];
}

export function buildImage({ readOnly, code, writable }: Layout): Image {
  const image: Image = { segments: [], sections: [] };
  addSegment(image, readOnly, { write: false, execute: false });
  addSegment(image, code, { write: false, execute: true });
  addSegment(image, writable, { write: true, execute: false });
  return image;
}

function addSegment(
  image: Image,
  { address, dataEnd, end, outputs }: SegmentPlan,
  access: Pick<Segment, "write" | "execute">,
): void {
  if (end === address) return;

  const bytes = new Uint8Array(dataEnd - address);
  const segment = { address, size: end - address, bytes, ...access };
  image.segments.push(segment);

  for (const output of outputs) {
    if (output.size > 0) image.sections.push(fillSection(output, segment));
  }
}

function fillSection(output: OutputSection, segment: Segment): Section {
  const view = (address: number, size: number): Uint8Array => {
    const start = address - segment.address;
    return segment.bytes.subarray(start, start + size);
  };

  const { name, type, address, alignment, size } = output;
  const home: Section = {
    name,
    type,
    flags: { alloc: true, write: segment.write, execute: segment.execute },
    address,
    alignment,
    size,
    bytes: view(address, size),
    relocations: [],
  };

  for (const chunk of output.chunks) {
    chunk.home = home;
    chunk.bytes = view(chunk.address, chunk.section.bytes.length);
    chunk.bytes.set(chunk.section.bytes);
  }
  return home;
}
