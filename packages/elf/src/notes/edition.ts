/** Later editions of the ISA have other encodings under the same machine numbers. A note tells their files apart. */

import { FormatError } from "../format/errors.ts";
import type { Section } from "../model.ts";
import { findNote } from "./linx-note.ts";

const sectionName = ".note.pto.isa";
const owner = new TextEncoder().encode("PTO\0");
const ourEdition = "0.56";

/** `segments` are the contents of the note segments. */
export function refuseLaterEdition(
  sections: readonly Pick<Section, "name" | "bytes">[],
  segments: readonly Uint8Array[],
): void {
  const section = sections.find(({ name }) => name === sectionName);
  const areas = section ? [section.bytes, ...segments] : segments;
  const content = areas.map((area) => findNote(area, owner)).find(Boolean);
  if (!section && !content) return;

  // The content is JSON, with the release among its fields.
  const [, release] =
    /"release"\s*:\s*"v?([\w.+-]{1,40})"/.exec(
      new TextDecoder().decode(content),
    ) ?? [];
  if (`${release}.`.startsWith(`${ourEdition}.`)) return;

  const edition = release
    ? `PTO ISA v${release}`
    : `a later edition of the PTO ISA, which its ${sectionName} does not name`;
  throw new FormatError(
    `built for ${edition}; this toolchain implements only LinxISA v${ourEdition}, whose encodings differ`,
  );
}
