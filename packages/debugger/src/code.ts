/** What does not change as a program runs: its instructions, their lines, and the names of addresses. */
import {
  type Block,
  type CodeSection,
  type Image,
  recover,
} from "@linx/blocks";
import {
  getOrInsert,
  isInSource,
  lastAtOrBefore,
  shortenNames,
  symbolOffset,
} from "@linx/diagnostics";
import { itemsOf } from "@linx/disassembler";
import { type Executable, type NameRange, readNames } from "@linx/elf";
import { print } from "@linx/encoder";
import type { Instruction } from "@linx/isa";
import type { Target } from "./travel/target.ts";

export interface Line {
  readonly file: string;
  readonly line: number;
  /** Absent where only a line table tells of it. */
  readonly text?: string;
}

interface LineStart extends Line {
  readonly address: number;
}

export interface ListedInstruction {
  readonly address: number;
  readonly end: number;
  readonly text: string;
}

const addressOf = ({ address }: { address: number }): number => address;

export class Code {
  readonly executable: Executable;
  readonly findSymbol: Target["findSymbol"];
  readonly #image: Image;
  readonly #locate: Target["locate"];
  /** Each is found when it is first needed. */
  readonly #instructions = new Map<CodeSection, Instruction[]>();
  readonly #lines = new Map<number, readonly Line[]>();
  #lineStarts: readonly LineStart[] | undefined;
  #blocks: readonly Block[] | undefined;
  #names: readonly NameRange[] | undefined;

  constructor({ executable, findSymbol, image, locate }: Target) {
    this.executable = executable;
    this.findSymbol = findSymbol;
    this.#image = image;
    this.#locate = locate;
  }

  /** In order of address. */
  get blocks(): readonly Block[] {
    this.#blocks ??= recover(this.#image).blocks;
    return this.#blocks;
  }

  /** The register of each named value and alias, by address. Empty for code that was assembled without `-g`. */
  get names(): readonly NameRange[] {
    this.#names ??= readNames(this.executable).map(
      ({ section, start, end, ...named }) => ({
        ...named,
        start: section.address + start,
        end: section.address + end,
      }),
    );
    return this.#names;
  }

  /** The aliases, and the named values that are yet to be read, as the instruction at `address` begins. */
  namesAt(address: number): NameRange[] {
    return this.names.filter(
      ({ start, end }) => start <= address && address < end,
    );
  }

  /** `main+0x1c`, in code or in data. A C++ name is shortened. */
  nameOf(address: number): string | undefined {
    const inCode = this.#image.nameOf(address);
    if (inCode) return shortenNames(inCode);

    const section = this.executable.sections.find(
      (each) =>
        each.flags.alloc &&
        address >= each.address &&
        address < each.address + each.size,
    );
    const symbol = this.#image.symbolBefore(address);
    const isWithin = section && symbol && symbol.address >= section.address;
    return isWithin
      ? symbolOffset(shortenNames(symbol.name), address - symbol.address)
      : undefined;
  }

  /** From the label at or before an address of the code to the next one. */
  extentAround(address: number): { start: number; end: number } | undefined {
    const section = this.#image.sectionAt(address);
    if (!section) return undefined;

    const { symbols } = this.#image;
    const at = lastAtOrBefore(symbols, address, addressOf);
    return {
      start: Math.max(symbols[at]?.address ?? 0, section.address),
      end: Math.min(symbols[at + 1]?.address ?? Infinity, section.end),
    };
  }

  /** All of them, in order of address. */
  *instructions(): Generator<ListedInstruction> {
    for (const { address } of this.#image.sections)
      yield* this.instructionsFrom(address);
  }

  /** From the one that holds `address` to the end of its section. */
  *instructionsFrom(address: number): Generator<ListedInstruction> {
    const all = this.#instructionsAround(address);
    const first = Math.max(0, lastAtOrBefore(all, address, addressOf));
    for (const instruction of all.slice(first)) {
      yield {
        address: instruction.address,
        end: instruction.address + instruction.form.layout.size,
        text: print(instruction, (target) => this.nameOf(target)),
      };
    }
  }

  /**
   * Where a breakpoint on the instruction at `address` goes, if one starts there. A descriptor
   * runs with its header, and the BSTOP of a scalar block with what stands before it.
   */
  stopAt(address: number): number | undefined {
    const all = this.#instructionsAround(address);
    if (all[lastAtOrBefore(all, address, addressOf)]?.address !== address)
      return undefined;

    const block = this.blocks[lastAtOrBefore(this.blocks, address, addressOf)];
    if (!block || address >= block.end) return address;
    return [block, ...block.instructions].findLast(
      (at) => at.address <= address,
    )?.address;
  }

  /** Where breakpoints on these lines go. A line may have code in several places, and one with none stands for the next that has some. */
  stopsAtLines(file: string, lines: readonly number[]): number[] {
    const starts = this.lineStarts().filter((start) => start.file === file);
    return lines
      .map((wanted) => this.lineWithCode(file, wanted))
      .flatMap((found) => starts.filter(({ line }) => line === found))
      .flatMap(({ address }) => this.stopAt(address) ?? []);
  }

  /** The first at or after this one. */
  lineWithCode(file: string, from: number): number | undefined {
    const first = this.lineStarts()
      .filter((start) => start.file === file && start.line >= from)
      .reduce((least, { line }) => Math.min(least, line), Infinity);
    return first < Infinity ? first : undefined;
  }

  /** The text of a source, as far as the build has kept it. */
  keptLinesOf(file: string): (string | undefined)[] {
    const lines: (string | undefined)[] = [];
    for (const start of this.lineStarts())
      if (start.file === file && start.text) lines[start.line - 1] = start.text;
    return lines;
  }

  /** Where a breakpoint on `main` goes. */
  get main(): number | undefined {
    const main = this.executable.symbols.find(({ name }) => name === "main");
    return main && this.stopAt(Number(main.value));
  }

  lineAt(address: number): Line | undefined {
    return this.linesAt(address)[0];
  }

  /** Where there are no lines, each instruction counts as one. */
  startsLine(address: number): boolean {
    const line = this.lineAt(address);
    return !line || !isSameLine(line, this.lineAt(address - 1));
  }

  /** Each line that has code, once for each run of its instructions, with the address at which that starts. */
  lineStarts(): readonly LineStart[] {
    this.#lineStarts ??= this.#findLineStarts();
    return this.#lineStarts;
  }

  #findLineStarts(): LineStart[] {
    const instructions = this.#image.sections.flatMap(({ address }) =>
      this.#instructionsAround(address),
    );
    return instructions.flatMap(({ address }) => {
      const before = this.linesAt(address - 1);
      return this.linesAt(address)
        .filter((line) => !before.some((other) => isSameLine(line, other)))
        .map((line) => ({ ...line, address }));
    });
  }

  /** The instruction's own, and then those of the macro calls that led to it. */
  linesAt(address: number): readonly Line[] {
    return getOrInsert(this.#lines, address, () => this.#findLines(address));
  }

  #findLines(address: number): Line[] {
    if (!this.#image.sectionAt(address)) return [];

    const location = this.#locate(address);
    if (!isInSource(location)) {
      const { source, calls = [] } = location;
      return source ? [source, ...calls] : [];
    }

    const calls = (location.chain ?? []).map((link) => link.location);
    return [location, ...calls].map(({ file, line, excerpt }) => ({
      file,
      line,
      text: excerpt,
    }));
  }

  #instructionsAround(address: number): Instruction[] {
    const section = this.#image.sectionAt(address);
    if (!section) return [];

    return getOrInsert(this.#instructions, section, () =>
      itemsOf(this.#image, section).flatMap((item) => item.instruction ?? []),
    );
  }
}

function isSameLine({ file, line }: Line, other: Line | undefined): boolean {
  return file === other?.file && line === other.line;
}
