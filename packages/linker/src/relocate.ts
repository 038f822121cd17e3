/** Patches the image. The formulas and the bit positions belong to the ISA package. */
import type { Diagnostic } from "@linx/diagnostics";
import { type ElfSymbol, type Relocation, RelocationTable } from "@linx/elf";
import {
  applyRelocation,
  noRelocation,
  type RelocationType,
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
  type Site,
} from "./input.ts";
import { PlainRelocator } from "./plain-relocations.ts";
import {
  discarded,
  doesNotFit,
  leftOut,
  outside,
  unsupported,
} from "./relocation-errors.ts";
import type { Resolution } from "./resolve.ts";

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
