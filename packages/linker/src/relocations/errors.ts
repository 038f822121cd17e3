/** Why a relocation cannot be applied, in words. */
import { type Diagnostic, hex } from "@linx/diagnostics";
import type { Relocation, Section } from "@linx/elf";
import type { RelocationType } from "@linx/isa";
import { type Chunk, dialectOf, type Site } from "../input/input.ts";
import { error, placeOf } from "../input/report.ts";

export function doesNotFit(
  site: Site,
  { formula, role, min, max, unit }: RelocationType,
  value: number,
): Diagnostic {
  if (formula === "sizeCode")
    return problemAt(
      site,
      "asks for more scratch than the 512 KB that a tile can have",
    );

  const noun =
    formula === "page" || formula === "high" ? "distance in pages" : "value";
  const range = `${min} to ${max}`;
  const excess = value < min ? min - value : value - max;
  if (excess <= 0) {
    const complaint = `is misaligned: the ${noun} is ${value}, and must be a multiple of ${unit} from ${range}`;
    return problemAt(site, complaint);
  }

  const complaint = `is out of range: the ${noun} is ${value}, and must be from ${range}`;
  if (role !== "body") return problemAt(site, complaint);

  const gap = `the body is ${excess} bytes too far from its header`;
  return {
    ...problemAt(site, `${complaint}, so ${gap}`),
    help: "`B.TEXT` reaches 32 MiB either way; put the body nearer, or give distant headers a copy each",
  };
}

export function unsupported(site: Site): Diagnostic {
  return {
    ...problemAt(site, "is not supported", "unsupported"),
    notes: ["only static relocations are, not dynamic or thread-local ones"],
  };
}

export function unpaired(site: Site): Diagnostic {
  return problemAt(
    site,
    "has no high part: its symbol must label an `addtpc` that has one",
  );
}

export function noSize(site: Site): Diagnostic {
  return problemAt(
    site,
    "needs a symbol on a 32-bit word, which holds the size",
  );
}

export function outside(site: Site): Diagnostic {
  const { name, bytes } = site.chunk.section;
  return problemAt(
    site,
    `at offset ${hex(site.relocation.offset)} lies outside the ${bytes.length} bytes that \`${name}\` holds`,
  );
}

export function leftOut(
  site: Site,
  { name, flags, group }: Section,
): Diagnostic {
  const reason = flags.alloc
    ? `was discarded for an earlier copy of the COMDAT group \`${group}\``
    : "is not allocated, and so has no address";
  return problemAt(site, `refers to section \`${name}\`, which ${reason}`);
}

export function discarded(site: Site, { section, file }: Chunk): Diagnostic {
  return problemAt(
    site,
    `refers to section \`${section.name}\` of ${file?.input.name}, which the script discards`,
  );
}

function problemAt(
  { file, chunk, relocation }: Site,
  complaint: string,
  code: "relocation" | "unsupported" = "relocation",
): Diagnostic {
  return error(
    code,
    `${dialectOf(file).relocations.nameOf(relocation.type)} against \`${targetOf(relocation)}\` ${complaint}`,
    { location: placeOf(file.input, chunk.section, relocation.offset) },
  );
}

function targetOf({ symbol, addend }: Relocation): string {
  if (!symbol) return hex(addend);

  const { name, type, section, value } = symbol;
  const isUnnamed =
    (type === "section" || !name) && typeof section === "object";
  const base = isUnnamed ? section.name : name;
  const offset = isUnnamed ? value + addend : addend;
  if (offset === 0n) return base;
  return `${base}${offset > 0n ? "+" : ""}${hex(offset)}`;
}
