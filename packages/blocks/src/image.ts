/**
 * The code of an object or executable, at addresses. An object's sections are
 * laid end to end and its own symbols applied, so that the rest of this package
 * need not know which of the two it has.
 */
import { lastAtOrBefore, symbolOffset } from "@linx/diagnostics";
import type {
  AddressRange,
  ElfFile,
  ElfSymbol,
  Section,
  Segment,
} from "@linx/elf";
import { decode } from "@linx/encoder";
import {
  type Effect,
  effectsOf,
  type Instruction,
  type InstructionSet,
  instructionSet,
  instructionSize,
  loadBits,
  retiredDialect,
} from "@linx/isa";
import { CodeSection } from "./code-section.ts";
import {
  byAddress,
  type CodeSymbol,
  type Mapping,
  marksOf,
  namesOf,
  startsOf,
} from "./symbols.ts";

const addressOf = ({ address }: { address: number }): number => address;

/** Keeps the end of one section of an object from being the start of the next. */
const sectionGap = 16;

export class Image {
  /** That of the file. `isaAt` has the one that decodes an address. */
  readonly isa: InstructionSet;
  readonly isLinked: boolean;
  /** Whether it may have lost the symbols that mark the data among its code. */
  readonly isStripped: boolean;
  /** In order of address. */
  readonly sections: readonly CodeSection[];
  /** The addresses of the symbols that other files may name. */
  readonly globals: readonly number[];
  /** By rule, the addresses at which `.allow` names it. */
  readonly allowances: ReadonlyMap<string, ReadonlySet<number>>;
  /** The addresses of the instructions that were written `v.*`, and do not work in every lane. */
  readonly misnamed: ReadonlySet<number>;
  /** By the address of an instruction, the undefined weak symbol that it names. */
  readonly absences: ReadonlyMap<number, string>;
  /** Where the program begins, before it has made any tile. */
  readonly starts: readonly number[];
  /** All that is loaded, data too, with its address. */
  readonly #addresses: ReadonlyMap<Section, number>;
  readonly #mappings: readonly Mapping[];
  readonly #retiredCode: readonly AddressRange[];
  readonly #readSymbols: () => CodeSymbol[];
  #symbols: readonly CodeSymbol[] | undefined;

  /** `link` is the one that has just made the file. The targets of its `unresolved` instructions are in no file at hand. */
  constructor(file: ElfFile, link?: { readonly unresolved: Iterable<number> }) {
    this.isa = instructionSet(file.dialect);
    this.isLinked = file.kind === "executable";
    this.isStripped = this.isLinked && !link && file.symbols.length === 0;
    this.#retiredCode = (file.kind === "executable" && file.retiredCode) || [];

    const addresses = placeSections(file);
    const place = ({ section, value }: ElfSymbol): number | undefined => {
      const base =
        typeof section === "string" ? undefined : addresses.get(section);
      if (base === undefined) return undefined;
      return Number(value) + (file.kind === "object" ? base : 0);
    };

    const types = this.isa.dialect.relocations;
    this.sections = [...addresses]
      .filter(([section]) => section.flags.execute)
      .map(([section, at]) => new CodeSection(section, at, types, place))
      .sort(byAddress);
    for (const address of link?.unresolved ?? []) {
      const code = this.sectionAt(address);
      code?.markUnresolved(code.offsetOf(address));
    }

    const { globals, mappings, allowances, misnamed, absences } = marksOf(
      file,
      place,
    );
    this.misnamed = misnamed;
    this.globals = globals;
    this.absences = absences;
    this.#addresses = addresses;
    this.#mappings = mappings;
    this.allowances = allowances;
    this.starts = startsOf(file, place);
    this.#readSymbols = () => namesOf(file, place);
  }

  /** In order of address. Read on first use, since a check that finds nothing needs no names. */
  get symbols(): readonly CodeSymbol[] {
    this.#symbols ??= this.#readSymbols();
    return this.#symbols;
  }

  sectionAt(address: number): CodeSection | undefined {
    const code =
      this.sections[lastAtOrBefore(this.sections, address, addressOf)];
    return code && address < code.end ? code : undefined;
  }

  /** Retired code has the same forms as the rest, and a few of them mean something else. */
  isaAt(address: number): InstructionSet {
    const ranges = this.#retiredCode;
    if (ranges.length === 0) return this.isa;

    const range = ranges[lastAtOrBefore(ranges, address, ({ start }) => start)];
    return range && address < range.end
      ? instructionSet(retiredDialect)
      : this.isa;
  }

  instructionAt(address: number): Instruction | undefined {
    const code = address % 2 === 0 ? this.sectionAt(address) : undefined;
    return (
      code &&
      decode(this.isaAt(address), code.bytes, code.offsetOf(address), address)
    );
  }

  /** As in the ISA, except that an undefined weak symbol has address 0. */
  effectsOf(instruction: Instruction): readonly Effect[] {
    // Its offset is empty, so it means 0 if it stands at 0.
    const { form, fields, address } = instruction;
    const isAbsent = this.absences.has(address);
    return effectsOf(isAbsent ? { form, fields, address: 0 } : instruction);
  }

  /** The bits of an instruction as one number, unless they are too many for that. */
  wordAt(address: number): number | undefined {
    const code = this.sectionAt(address);
    if (!code) return undefined;

    const offset = code.offsetOf(address);
    const size = instructionSize(code.bytes[offset] ?? 0);
    const { low, high } = loadBits(code.bytes, offset, size);
    return size < 8 ? high * 2 ** 32 + (low >>> 0) : undefined;
  }

  /** Whether the target of the instruction at `address` is known. */
  isResolved(address: number): boolean {
    const code = this.sectionAt(address);
    return !code || code.isResolved(code.offsetOf(address));
  }

  /** If the assembler marked `address` as data, the end of that data. */
  endOfData(address: number): number | undefined {
    const index = lastAtOrBefore(this.#mappings, address, addressOf);
    const mapping = index < 0 ? undefined : this.#mappings[index];
    if (!mapping?.isData) return undefined;

    const code = this.sectionAt(address);
    if (!code || mapping.address < code.address) return undefined;
    return Math.min(this.nextMapping(address), code.end);
  }

  /** The first address after this one at which data starts, or code resumes. */
  nextMapping(address: number): number {
    const index = lastAtOrBefore(this.#mappings, address, addressOf);
    return this.#mappings[index + 1]?.address ?? Infinity;
  }

  /** The nearest symbol at or before `address`, a global one if there is a choice. */
  symbolBefore(address: number): CodeSymbol | undefined {
    return this.symbols[lastAtOrBefore(this.symbols, address, addressOf)];
  }

  /** `main+0x1c`, or failing a symbol `.text+0x1c`. Nothing outside the code. */
  nameOf(address: number): string | undefined {
    const code = this.sectionAt(address);
    return code && this.#nameIn(code.section, code.address, address);
  }

  /** Likewise in any section that is loaded, and so of data too. */
  nameOfByte(address: number): string | undefined {
    for (const [section, start] of this.#addresses) {
      if (start <= address && address < start + section.size)
        return this.#nameIn(section, start, address);
    }
    return undefined;
  }

  #nameIn({ name }: Section, start: number, address: number): string {
    const symbol = this.symbolBefore(address);
    return symbol && symbol.address >= start
      ? symbolOffset(symbol.name, address - symbol.address)
      : symbolOffset(name, address - start);
  }
}

function placeSections(file: ElfFile): Map<Section, number> {
  const loaded = file.sections.filter(
    ({ flags }) => flags.alloc || (flags.execute && file.kind === "object"),
  );
  if (file.kind === "executable") {
    const sections =
      loaded.length > 0 ? loaded : sectionsOfSegments(file.segments);
    return new Map(sections.map((section) => [section, section.address]));
  }

  let next = sectionGap;
  return new Map(
    loaded.map((section) => {
      const address = next;
      next += section.size + (section.size % 2) + sectionGap;
      return [section, address];
    }),
  );
}

/** For an executable with no section headers, each segment stands for a section. */
function sectionsOfSegments(segments: readonly Segment[]): Section[] {
  return segments.map(({ address, bytes, write, execute }) => ({
    name: "segment",
    type: "progbits",
    flags: { alloc: true, write, execute },
    address,
    alignment: 2,
    size: bytes.length,
    bytes,
    relocations: [],
  }));
}
