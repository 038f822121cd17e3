import { codeFill } from "@linx/isa";
import type { Problem } from "../problems.ts";
import { offsetOf, type Place, type Stretch } from "./section-builder.ts";

/** Bytes whose number depends on where they start. */
export interface Gap extends Stretch {
  readonly place: Place;
  /** Into its section, once that is laid out. */
  write(bytes: Uint8Array): Problem | undefined;
}

/** The bytes up to the next multiple of an alignment. */
export class Padding implements Gap {
  readonly place: Place;
  readonly #alignment: number;
  /** With none, code is padded with no-ops and data with zeros. */
  readonly #fill: number | undefined;
  /** If more bytes than this are needed, there is no padding at all. */
  readonly #limit: number;

  constructor(
    place: Place,
    alignment: number,
    fill?: number,
    limit = alignment,
  ) {
    this.place = place;
    this.#alignment = alignment;
    this.#fill = fill;
    this.#limit = limit;
  }

  sizeAt(offset: number): number {
    const size = -offset & (this.#alignment - 1);
    return size <= this.#limit ? size : 0;
  }

  write(bytes: Uint8Array): undefined {
    const start = offsetOf(this.place);
    const gap = bytes.subarray(start, start + this.sizeAt(start));

    if (this.#fill !== undefined) gap.fill(this.#fill);
    else if (this.place.section.header.flags.execute) fillWithNoOps(gap);
  }
}

/** From the end, which is aligned. An odd first byte stays zero. */
function fillWithNoOps(gap: Uint8Array): void {
  const view = new DataView(gap.buffer, gap.byteOffset, gap.length);
  let end = gap.length;
  for (; end >= 4; end -= 4) view.setUint32(end - 4, codeFill.word, true);
  if (end >= 2) view.setUint16(end - 2, codeFill.halfword, true);
}
