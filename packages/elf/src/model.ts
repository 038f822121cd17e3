/**
 * An object or executable as the tools see it. String, symbol, relocation and
 * group tables and our own note are not sections here: the reader folds them
 * into this model and the writer makes them again.
 */
import type { DialectName } from "@linx/isa";

export type SectionType =
  | "progbits"
  | "nobits"
  | "note"
  | "init_array"
  | "fini_array"
  | "preinit_array"
  | "other";

export interface SectionFlags {
  readonly alloc: boolean;
  readonly write: boolean;
  readonly execute: boolean;
  readonly merge?: boolean;
  readonly strings?: boolean;
  readonly tls?: boolean;
  readonly compressed?: boolean;
  /** Kept by `--gc-sections`, even if nothing refers to it. */
  readonly retain?: boolean;
}

export interface Section {
  readonly name: string;
  readonly type: SectionType;
  /** Of a type that is `other`. */
  readonly typeNumber?: number;
  readonly flags: SectionFlags;
  /** Zero in an object. */
  readonly address: number;
  readonly alignment: number;
  readonly size: number;
  /** Empty in a `nobits` section. */
  readonly bytes: Uint8Array;
  readonly entrySize?: number;
  /** The signature of the COMDAT group that holds the section. */
  readonly group?: string;
  /** Empty in an executable. */
  readonly relocations: Relocations;
}

/** An array, or the `RelocationTable` of a file that was read. */
export interface Relocations extends Iterable<Relocation> {
  readonly length: number;
}

export interface Relocation {
  readonly offset: number;
  /** Its `R_LINX_*` number. */
  readonly type: number;
  /** Absent when the addend is all there is. */
  readonly symbol?: ElfSymbol;
  readonly addend: bigint;
}

/** Files read with one `NamePool` may share an undefined symbol, so its identity does not imply a file. */
export interface ElfSymbol {
  readonly name: string;
  readonly binding: "local" | "global" | "weak";
  readonly type: "none" | "object" | "function" | "section" | "file" | "tls";
  readonly visibility: "default" | "internal" | "hidden" | "protected";
  readonly section: Section | "undefined" | "absolute" | "common";
  /** An offset in an object, an address in an executable, or the alignment of a common symbol. */
  readonly value: bigint;
  readonly size: number;
}

/** A loadable segment. What `size` has beyond `bytes` is zero. */
export interface Segment {
  readonly address: number;
  readonly size: number;
  readonly bytes: Uint8Array;
  readonly write: boolean;
  readonly execute: boolean;
  /** Where `bytes` are stored, if start-up code is to copy them to `address`. */
  readonly loadAddress?: number;
}

export interface ObjectFile {
  readonly kind: "object";
  /** Whether it was read from a file that another toolchain wrote, which has no Linx note. */
  readonly isForeign?: boolean;
  readonly dialect: DialectName;
  readonly sections: readonly Section[];
  readonly symbols: readonly ElfSymbol[];
}

export interface Executable {
  readonly kind: "executable";
  readonly dialect: DialectName;
  readonly sections: readonly Section[];
  readonly symbols: readonly ElfSymbol[];
  readonly entry: number;
  readonly segments: readonly Segment[];
  /** Where a segment maps the program headers, if one does. */
  readonly programHeaders?: ProgramHeaders;
  /** The addresses whose code is of the retired dialect, in order. */
  readonly retiredCode?: readonly AddressRange[];
}

/** End exclusive. */
export interface AddressRange {
  readonly start: number;
  readonly end: number;
}

export interface ProgramHeaders {
  readonly address: number;
  readonly entrySize: number;
  readonly count: number;
}

export type ElfFile = ObjectFile | Executable;

/** The segment that holds the bytes of an allocated section. */
export function segmentOf<Held extends Segment>(
  { address }: Section,
  segments: readonly Held[],
): Held | undefined {
  return segments.findLast((segment) => segment.address <= address);
}

/** The names that a file offers to others. */
export function definedNames({ symbols }: ElfFile): string[] {
  return symbols
    .filter(({ binding }) => binding !== "local")
    .filter(({ section }) => section !== "undefined")
    .map(({ name }) => name);
}

/** Local symbols that mark where data starts in a code section, and where code resumes. */
export const mappingSymbols = { data: "$d", code: "$x" } as const;

/**
 * A local symbol whose name is this and a rule's code allows that rule for the
 * block or body at its address. The `.L` keeps tools from showing it as a label.
 */
export const allowancePrefix = ".L$allow.";

/**
 * A local symbol whose name is this and that of an undefined weak symbol marks an instruction that
 * names it. The instruction's offset cannot reach address 0, and is left empty.
 */
export const absencePrefix = ".L$absent.";

/** A local symbol at an instruction that runs once and was written `v.*`, which its bits do not show. */
export const runsOnceMark = ".L$runs-once";

/** Whether a symbol of this name is there for the validator. */
export function isRuleMark(name: string): boolean {
  return (
    name === runsOnceMark ||
    name.startsWith(allowancePrefix) ||
    name.startsWith(absencePrefix)
  );
}
