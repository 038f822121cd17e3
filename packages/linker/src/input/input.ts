/** What goes into a link, and what the passes learn about it. */
import type { Diagnostic, Location } from "@linx/diagnostics";
import type { ElfSymbol, ObjectFile, Relocation, Section } from "@linx/elf";
import { type Dialect, dialects } from "@linx/isa";

export interface LinkInput {
  readonly name: string;
  /** The names by which a script knows a member of an archive. */
  readonly origin?: { readonly archive: string; readonly member: string };
  readonly object: ObjectFile;
  /** Finds the source line, in an object that was just assembled. */
  locate?(section: Section, offset: number): Location | undefined;
}

/** An object that is loaded and linked only if something refers to it. */
export interface LibraryMember {
  readonly defines: readonly string[];
  /** Whether its definitions yield to those of other members, even once it is loaded. */
  readonly isFallback?: boolean;
  load(): LinkInput | Diagnostic;
}

/** Where a section of an input went. */
export interface Placement {
  readonly input: LinkInput;
  readonly section: Section;
  readonly address: number;
}

/** An input that takes part in the link. */
export interface InputFile {
  readonly input: LinkInput;
  /** The symbol for which it was taken from a library. */
  readonly neededFor?: string;
  /** The allocated sections, less the COMDAT groups that an earlier file supplied. */
  readonly chunks: Map<Section, Chunk>;
  readonly debugChunks: Map<Section, Chunk>;
  /** Its local labels and constants, without the nameless label of each `addtpc`. */
  readonly locals: ElfSymbol[];
  /** For each of the object's symbols, its index in `Resolution.names`, or `notGlobal`. */
  nameNumbers: readonly number[];
  /** What its undefined symbols refer to instead, under `--wrap`. */
  readonly renames?: ReadonlyMap<string, string>;
}

export function globalNameOf(
  { renames }: InputFile,
  symbol: ElfSymbol,
): string {
  const { name, section } = symbol;
  return renames && section === "undefined"
    ? (renames.get(name) ?? name)
    : name;
}

export const notGlobal = -1;

/** The name of the sections that hold common symbols, as scripts know them. */
export const commonName = "COMMON";

export function dialectOf({ input }: InputFile): Dialect {
  return dialects[input.object.dialect];
}

/** An input section, or a synthetic one such as the GOT, with what the link decides about it. The word is lld's and mold's. */
export interface Chunk {
  section: Section;
  /** Absent from a synthetic section. */
  readonly file?: InputFile;
  /** Why it is left out, if it is: by a script's `/DISCARD/`, as garbage, by merging, or by ICF. */
  removal?: "discarded" | "unused" | "merged" | "folded";
  /** Where the contents of a merged or folded chunk are found. */
  replacement?: Replacement;
  /** Known once addresses are assigned. */
  address: number;
  /** The section's part of the image, once that is allocated. */
  bytes: Uint8Array;
  /** The executable's section that holds it, unless that is empty. */
  home?: Section;
}

/** A relocation, and where it is. */
export interface Site {
  readonly file: InputFile;
  readonly chunk: Chunk;
  readonly relocation: Relocation;
}

export interface Replacement {
  readonly chunk: Chunk;
  offsetOf(offset: number): number;
}

const noBytes = new Uint8Array();

export function newChunk(section: Section, file?: InputFile): Chunk {
  // Every field is set, so that all chunks have one hidden class in V8.
  return {
    section,
    file,
    removal: undefined,
    replacement: undefined,
    address: 0,
    bytes: noBytes,
    home: undefined,
  };
}

/** A section that the linker makes. Its bytes are zeros. */
export function syntheticSection(
  name: string,
  size: number,
  overrides: Partial<Section> = {},
): Section {
  return {
    name,
    type: "progbits",
    flags: { alloc: true, write: true, execute: false },
    address: 0,
    alignment: 1,
    size,
    bytes: overrides.type === "nobits" ? noBytes : new Uint8Array(size),
    relocations: [],
    ...overrides,
  };
}

/** Bytes as the key of a map, with a different character for each value. */
export function textOfBytes(bytes: Uint8Array): string {
  return new TextDecoder("latin1").decode(bytes);
}

export function isKept({ removal }: Chunk): boolean {
  return removal === undefined;
}

/** Its relocations against functions that were left out are no errors. */
export function isUnwindTable({ section }: Chunk): boolean {
  return section.name === ".eh_frame";
}

/** Whether it has an address, of its own or through its replacement. */
export function isPresent(chunk: Chunk): boolean {
  return isKept(chunk) || chunk.replacement !== undefined;
}

/** A symbol with a value: an offset in `chunk`, or else a constant. */
export interface Definition {
  readonly symbol: ElfSymbol;
  readonly chunk?: Chunk;
}

export type Globals = ReadonlyMap<string, Definition>;

export function defineAbsolute(name: string, value: bigint): Definition {
  const symbol: ElfSymbol = {
    name,
    binding: "global",
    type: "none",
    visibility: "default",
    section: "absolute",
    value,
    size: 0,
  };
  return { symbol };
}

/** The symbol as its own file defines it, unless its section was left out. */
export function defineIn(
  file: InputFile,
  symbol: ElfSymbol,
): Definition | undefined {
  if (symbol.section === "absolute") return { symbol };
  if (typeof symbol.section === "string") return undefined;

  const chunk = file.chunks.get(symbol.section);
  return chunk && { symbol, chunk };
}

/** What a symbol means where `file` uses it. */
export function lookUp(
  file: InputFile,
  symbol: ElfSymbol,
  globals: Globals,
): Definition | undefined {
  return symbol.binding === "local"
    ? defineIn(file, symbol)
    : globals.get(globalNameOf(file, symbol));
}

export function addressOf({ symbol, chunk }: Definition, addend = 0n): bigint {
  if (!chunk) return symbol.value + addend;
  if (!chunk.replacement) return BigInt(chunk.address) + symbol.value + addend;

  // With a section symbol, the addend selects the merged piece. With a label, it is an offset from that label's piece.
  const pick = symbol.type === "section" ? addend : 0n;
  const offset = chunk.replacement.offsetOf(Number(symbol.value + pick));
  return BigInt(chunk.replacement.chunk.address + offset) + addend - pick;
}
