/**
 * Joins the `.debug_*` sections by name, and relocates them. They take no
 * memory, so a chunk's address is its offset in the joined section. What they
 * say about code that was left out gets a tombstone: an address that no code
 * has. Zero would not do, since a script may put code there.
 */
import { type Diagnostic, groupBy } from "@linx/diagnostics";
import type { Relocation, Section } from "@linx/elf";
import { applyRelocation, type Formula } from "@linx/isa";
import {
  addressOf,
  type Chunk,
  dialectOf,
  type Globals,
  type InputFile,
  isKept,
  lookUp,
  syntheticSection,
} from "../input/input.ts";
import { warning } from "../input/report.ts";
import { doesNotFit } from "./errors.ts";

export function linkDebugSections(
  files: readonly InputFile[],
  globals: Globals,
): { sections: Section[]; diagnostics: Diagnostic[] } {
  const diagnostics: Diagnostic[] = [];
  const usable = new Map<InputFile, Chunk[]>();
  for (const file of files.filter(({ debugChunks }) => debugChunks.size > 0)) {
    const chunks = [...file.debugChunks.values()].filter(isKept);
    const obstacle = chunks
      .map((chunk) => obstacleIn(file, chunk))
      .find(Boolean);
    if (obstacle) diagnostics.push(leftOut(file, obstacle));
    else usable.set(file, chunks);
  }

  const named = groupBy(
    [...usable.values()].flat(),
    ({ section }) => section.name,
  );
  const sections = Array.from(named, ([name, chunks]) => join(name, chunks));

  for (const [file, chunks] of usable) {
    for (const chunk of chunks) {
      for (const relocation of chunk.section.relocations) {
        const problem = relocate(file, chunk, relocation, globals);
        if (problem) diagnostics.push(problem);
      }
    }
  }
  return { sections, diagnostics };
}

/** The formulas that do not depend on the address of the relocation itself. */
const formulas: readonly Formula[] = ["none", "absolute", "add", "subtract"];

function obstacleIn(file: InputFile, { section }: Chunk): string | undefined {
  const { name, flags, relocations, bytes } = section;
  if (flags.compressed) return `\`${name}\` is compressed`;

  const types = dialectOf(file).relocations;
  const odd = [...relocations].find(({ type: number, offset }) => {
    const type = types.numbered(number);
    return (
      !type ||
      !formulas.includes(type.formula) ||
      offset + type.size > bytes.length
    );
  });
  return (
    odd && `\`${name}\` has an ${types.nameOf(odd.type)} that cannot be applied`
  );
}

/** Only a warning, since the program runs without it. */
function leftOut({ input }: InputFile, obstacle: string): Diagnostic {
  const message = `debugging information is left out, because ${obstacle}`;
  return warning("unsupported", message, { location: { file: input.name } });
}

/** There is no padding, which a reader would take for the next unit's length. */
function join(name: string, chunks: readonly Chunk[]): Section {
  const size = chunks.reduce(
    (sum, { section }) => sum + section.bytes.length,
    0,
  );
  const flags = { alloc: false, write: false, execute: false };
  const joined = syntheticSection(name, size, { flags });

  let end = 0;
  for (const chunk of chunks) {
    chunk.address = end;
    end += chunk.section.bytes.length;
    chunk.bytes = joined.bytes.subarray(chunk.address, end);
    chunk.bytes.set(chunk.section.bytes);
  }

  return joined;
}

function relocate(
  file: InputFile,
  chunk: Chunk,
  relocation: Relocation,
  globals: Globals,
): Diagnostic | undefined {
  const type = dialectOf(file).relocations.numbered(relocation.type);
  if (!type) return undefined;

  const target =
    targetOf(file, relocation, globals) ?? tombstoneIn(chunk.section);
  const { offset } = relocation;
  const misfit = applyRelocation(type, chunk.bytes, offset, target, 0);
  return misfit === undefined
    ? undefined
    : doesNotFit({ file, chunk, relocation }, type, misfit);
}

/** A file describes its own copy of a function, even if the program uses another. */
function targetOf(
  file: InputFile,
  { symbol, addend }: Relocation,
  globals: Globals,
): bigint | undefined {
  if (!symbol) return addend;

  const { section } = symbol;
  const isOwn = typeof section === "object";
  const chunk =
    isOwn && (file.chunks.get(section) ?? file.debugChunks.get(section));
  const definition = isOwn
    ? chunk && { symbol, chunk }
    : lookUp(file, symbol, globals);
  if (!definition) return undefined;

  const removal = definition.chunk?.removal;
  return !removal || removal === "merged"
    ? addressOf(definition, addend)
    : undefined;
}

/** The tombstone is -1, but in these two sections that value selects a base address. */
function tombstoneIn({ name }: Section): bigint {
  return name === ".debug_ranges" || name === ".debug_loc" ? -2n : -1n;
}
