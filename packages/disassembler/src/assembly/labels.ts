/** The names of a file's symbols in source, and labels for places that have none. */
import { hex } from "@linx/diagnostics";
import {
  allowancePrefix,
  type ElfFile,
  type ElfSymbol,
  mappingSymbols,
  type Section,
} from "@linx/elf";
import { PositionIndex } from "../position-index.ts";
import { addendText } from "../raw-text.ts";
import {
  attributeDirectives,
  directive,
  isSpellable,
  quoted,
} from "./directives.ts";

export interface Label {
  readonly offset: number;
  readonly name: string;
  /** Absent from a label that was made up. */
  readonly symbol?: ElfSymbol;
}

interface SectionLabels {
  readonly all: Label[];
  /** By offset, a name that the linker cannot override, as it can a weak symbol. */
  readonly stable: Map<number, string>;
}

const mappingNames: readonly string[] = Object.values(mappingSymbols);

export class Labels {
  readonly #sections: ReadonlyMap<Section, SectionLabels>;
  readonly #names = new Map<ElfSymbol, string>();
  readonly #taken = new Set<string>();
  readonly #unplaced: ElfSymbol[] = [];

  /** Of an executable, only the symbols in `sections` are kept. */
  constructor(file: ElfFile, sections: readonly Section[], losses: string[]) {
    const isObject = file.kind === "object";
    this.#sections = new Map(
      sections.map((section) => [section, { all: [], stable: new Map() }]),
    );

    // Where two symbols have one name, the one that other files see keeps it.
    const symbols = file.symbols.toSorted(
      (a, b) => Number(a.binding === "local") - Number(b.binding === "local"),
    );
    for (const symbol of symbols) {
      const { name, type, section } = symbol;
      const isPlaced = typeof section === "object";
      const isKept = isPlaced ? this.#sections.has(section) : isObject;
      const isImplied =
        type === "section" ||
        (isPlaced && section.flags.execute && mappingNames.includes(name));
      if (!isKept || isImplied) continue;

      const isDirective = type === "file" || name.startsWith(allowancePrefix);
      const free = isDirective ? name : this.#uniqueName(name);
      if (free !== name && symbol.binding !== "local")
        losses.push(`the symbol ${quoted(name)} is renamed ${quoted(free)}`);
      if (!isDirective) this.#names.set(symbol, free);

      if (isPlaced) this.#place(section, symbol, free);
      else this.#unplaced.push(symbol);
    }
  }

  nameOf(symbol: ElfSymbol): string | undefined {
    return this.#names.get(symbol);
  }

  /** A name for a branch to use. */
  at(section: Section, offset: number): string | undefined {
    return (
      this.#sections.get(section)?.stable.get(offset) ??
      this.temporary(section, offset)
    );
  }

  /** A label that the assembler turns into its section and an offset. */
  temporary(section: Section, offset: number): string | undefined {
    const labels = this.#sections.get(section);
    if (!labels || offset < 0 || offset > section.size) return undefined;

    const known = labels.stable.get(offset);
    if (known?.startsWith(".L")) return known;

    const prefix = section.name === ".text" ? "" : `${section.name}.`;
    const name = this.#uniqueName(
      `.L${prefix}${(section.address + offset).toString(16)}`,
    );
    labels.all.push({ offset, name });
    labels.stable.set(offset, name);
    return name;
  }

  of(section: Section): PositionIndex<Label> {
    const labels = this.#sections.get(section)?.all ?? [];
    return new PositionIndex(labels.map((label) => [label.offset, label]));
  }

  /** For the line at offset `here`. A label may lie inside its instruction, or outside the section. */
  define({ offset, name, symbol }: Label, here: number): string[] {
    if (name.startsWith(allowancePrefix))
      return [directive(".allow", name.slice(allowancePrefix.length))];

    const distance = addendText(BigInt(offset - here));
    return [
      ...(symbol ? attributeDirectives(symbol, name) : []),
      distance ? directive(".set", name, `.${distance}`) : `${name}:`,
    ];
  }

  /** The directives for the symbols that are in no section. */
  unplaced(): string[] {
    return this.#unplaced.flatMap((symbol) => {
      const { section, value, size } = symbol;
      const name = this.nameOf(symbol);
      if (!name) return directive(".file", quoted(symbol.name));

      return [
        attributeDirectives(symbol, name),
        section === "absolute" ? directive(".set", name, hex(value)) : [],
        section === "common" ? directive(".comm", name, size, value) : [],
      ].flat();
    });
  }

  #place(section: Section, symbol: ElfSymbol, name: string): void {
    const offset = Number(BigInt.asIntN(64, symbol.value)) - section.address;
    const labels = this.#sections.get(section);
    labels?.all.push({ offset, name, symbol });

    const isStable = symbol.binding !== "weak" && this.#names.has(symbol);
    if (isStable && !labels?.stable.has(offset))
      labels?.stable.set(offset, name);
  }

  #uniqueName(wanted: string): string {
    const plain = wanted.replace(/[^\w.$]/g, "_");
    let name = isSpellable(plain) ? plain : `.L${plain}`;
    while (this.#taken.has(name)) name += `.${this.#taken.size}`;
    this.#taken.add(name);
    return name;
  }
}
