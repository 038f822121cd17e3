/** Patches the image. The formulas and the bit positions belong to the ISA package. */
import { type Diagnostic, hex } from "@linx/diagnostics";
import {
  type ElfSymbol,
  type Relocation,
  RelocationTable,
  type Section,
} from "@linx/elf";
import {
  applyRelocation,
  type Misfit,
  noRelocation,
  type RelocationType,
  relocationName,
  relocations,
  relocationType,
} from "@linx/isa";
import type { Got } from "./got.ts";
import {
  addressOf,
  type Chunk,
  type Globals,
  type InputFile,
  isKept,
  lookUp,
} from "./input.ts";
import { PlainRelocator } from "./plain-relocations.ts";
import { error, placeOf } from "./report.ts";
import type { Resolution } from "./resolve.ts";

/** A relocation, and where it is. */
export interface Site {
  readonly file: InputFile;
  readonly chunk: Chunk;
  readonly relocation: Relocation;
}

export interface Outcome {
  /** The addresses of the instructions and data whose targets are unknown. */
  readonly unresolved: Set<number>;
  /** The references to each undefined symbol. */
  readonly missing: Map<string, Site[]>;
  readonly diagnostics: Diagnostic[];
}

interface Context extends Outcome {
  readonly globals: Globals;
  readonly got: Got;
  readonly plain: PlainRelocator;
}

export function applyRelocations(
  { files, names, globals }: Resolution,
  got: Got,
): Outcome {
  const context: Context = {
    globals,
    got,
    plain: new PlainRelocator(names, globals),
    unresolved: new Set(),
    missing: new Map(),
    diagnostics: [],
  };

  for (const file of files) {
    for (const chunk of file.chunks.values()) {
      if (isKept(chunk)) relocateChunk(file, chunk, context);
    }
  }
  return context;
}

function relocateChunk(file: InputFile, chunk: Chunk, context: Context): void {
  const apply = (relocation: Relocation): void => {
    const problem = relocate({ file, chunk, relocation }, context);
    if (problem) context.diagnostics.push(problem);
  };

  const { relocations } = chunk.section;
  const isAsRead =
    relocations instanceof RelocationTable &&
    relocations.symbols === file.input.object.symbols;
  if (!isAsRead) {
    for (const relocation of relocations) apply(relocation);
    return;
  }

  for (let next = 0; next < relocations.length; next++) {
    next = context.plain.applyFrom(next, relocations, file, chunk);
    if (next < relocations.length) apply(relocations.relocationAt(next));
  }
}

function relocate(site: Site, context: Context): Diagnostic | undefined {
  const { file, chunk, relocation } = site;
  if (relocation.type === noRelocation) return undefined;

  const type = relocationType(relocation.type);
  if (!type) return unsupported(site);
  if (relocation.offset + type.size > chunk.bytes.length) return outside(site);

  const { symbol, addend } = relocation;
  if (!symbol) return patch(site, type, addend, context.got);

  const definition = lookUp(file, symbol, context.globals);
  if (definition?.chunk?.fate === "discarded")
    return discarded(site, definition.chunk);
  if (definition)
    return patch(site, type, addressOf(definition, addend), context.got);

  if (typeof symbol.section === "object") return leftOut(site, symbol.section);
  return relocateUndefined(site, type, symbol, context);
}

function relocateUndefined(
  site: Site,
  type: RelocationType,
  { name, binding }: ElfSymbol,
  { unresolved, missing, got }: Context,
): Diagnostic | undefined {
  if (binding !== "weak") {
    const sites = missing.get(name) ?? [];
    sites.push(site);
    missing.set(name, sites);
    unresolved.add(site.chunk.address + site.relocation.offset);
    return undefined;
  }

  // Code tests a weak symbol's address before it branches or loads, so only the
  // address must come out as zero. The rest, mostly too short to reach zero,
  // keep their empty fields and point at themselves.
  const formsAddress =
    type.formula !== "relative" || type === relocations["32_PCREL"];
  return formsAddress
    ? patch(site, type, site.relocation.addend, got)
    : undefined;
}

function patch(
  site: Site,
  type: RelocationType,
  sum: bigint,
  got: Got,
): Diagnostic | undefined {
  const { file, chunk, relocation } = site;
  const { offset } = relocation;

  const target = type.throughGot ? got.fill(file, relocation, sum) : sum;
  const place = BigInt(chunk.address + offset);

  const misfit = applyRelocation(type, chunk.bytes, offset, target, place);
  return misfit && doesNotFit(site, type, misfit);
}

export function doesNotFit(
  site: Site,
  type: RelocationType,
  { value, min, max, unit }: Misfit,
): Diagnostic {
  const noun = type.formula === "page" ? "distance in pages" : "value";
  const range = `${min} to ${max}`;
  const excess = value < min ? min - value : value - max;
  if (excess <= 0n) {
    const complaint = `is misaligned: the ${noun} is ${value}, and must be a multiple of ${unit} from ${range}`;
    return problemAt(site, "relocation", complaint);
  }

  const complaint = `is out of range: the ${noun} is ${value}, and must be from ${range}`;
  if (type !== relocations.B25_PCREL)
    return problemAt(site, "relocation", complaint);

  const gap = `the body is ${excess} bytes too far from its header`;
  return {
    ...problemAt(site, "relocation", `${complaint}, so ${gap}`),
    help: "`B.TEXT` reaches 32 MiB either way; put the body nearer, or give distant headers a copy each",
  };
}

function unsupported(site: Site): Diagnostic {
  return {
    ...problemAt(site, "unsupported", "is not supported"),
    notes: ["only static relocations are, not dynamic or thread-local ones"],
  };
}

function outside(site: Site): Diagnostic {
  const { name, bytes } = site.chunk.section;
  return problemAt(
    site,
    "relocation",
    `at offset ${hex(site.relocation.offset)} lies outside the ${bytes.length} bytes that \`${name}\` holds`,
  );
}

function leftOut(site: Site, { name, flags, group }: Section): Diagnostic {
  const reason = flags.alloc
    ? `was discarded for an earlier copy of the COMDAT group \`${group}\``
    : "is not allocated, and so has no address";
  return problemAt(
    site,
    "relocation",
    `refers to section \`${name}\`, which ${reason}`,
  );
}

function discarded(site: Site, { section, file }: Chunk): Diagnostic {
  return problemAt(
    site,
    "relocation",
    `refers to section \`${section.name}\` of ${file?.input.name}, which the script discards`,
  );
}

function problemAt(
  { file, chunk, relocation }: Site,
  code: "relocation" | "unsupported",
  complaint: string,
): Diagnostic {
  return error(
    code,
    `${relocationName(relocation.type)} against \`${targetOf(relocation)}\` ${complaint}`,
    { location: placeOf(file.input, chunk.section, relocation.offset) },
  );
}

function targetOf({ symbol, addend }: Relocation): string {
  if (!symbol) return hex(addend);

  const { name, type, section } = symbol;
  const base =
    type === "section" && typeof section === "object" ? section.name : name;
  if (addend === 0n) return base;
  return `${base}${addend > 0n ? "+" : ""}${hex(addend)}`;
}
