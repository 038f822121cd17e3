/** Code for people to read: block by block, with bodies, symbols and relocations. */

import {
  bodyAddressOf,
  type CodeSection,
  descriptorsOf,
  type Image,
  skimBlock,
  startsBlock,
} from "@linx/blocks";
import { demangle, getOrInsert, hex, shortenNames } from "@linx/diagnostics";
import type { Relocation } from "@linx/elf";
import { print, printRelocated } from "@linx/encoder";
import type { Instruction } from "@linx/isa";
import { type Item, itemsOf } from "./items.ts";
import type { SourceNotes } from "./line-table.ts";
import { pairTargetsOf } from "./pair-targets.ts";
import { PositionIndex } from "./position-index.ts";
import {
  addendText,
  byteList,
  digitsOf,
  namedTarget,
  printable,
  rawInstruction,
} from "./raw-text.ts";

const dataPerLine = 8;

export interface ListingRow {
  readonly text: string;
  /** Set on a row of an instruction or of data. */
  readonly code?: {
    /** In the image. */
    readonly address: number;
    /** How many characters stand before the mnemonic. */
    readonly column: number;
    /** Whether it starts a block. */
    readonly isHead: boolean;
  };
}

interface ListingOptions {
  readonly notes?: SourceNotes;
  readonly omitsBytes?: boolean;
}

/** Each section starts with an empty row. */
export function listingOf(image: Image, options: ListingOptions): ListingRow[] {
  return new Listing(image).rows(options);
}

class Listing {
  readonly #image: Image;
  readonly #sections: readonly { code: CodeSection; items: Item[] }[];
  /** By address. */
  readonly #labels: PositionIndex<string>;
  readonly #relocations: PositionIndex<Relocation>;
  /** By a body's address, the addresses of the headers that use it. */
  readonly #users = new Map<number, number[]>();
  /** By a header's address, the comment about its body. */
  readonly #bodies = new Map<number, string>();
  readonly #pairTargets: ReadonlyMap<number, number>;

  constructor(image: Image) {
    this.#image = image;
    this.#sections = image.sections.map((code) => ({
      code,
      items: itemsOf(image, code),
    }));
    this.#labels = new PositionIndex(
      image.symbols.map(({ address, name }) => [address, name]),
    );
    this.#relocations = new PositionIndex(
      image.sections.flatMap(({ section, address }) =>
        [...section.relocations].map(
          (each) => [address + each.offset, each] as const,
        ),
      ),
    );

    const instructions = this.#sections.flatMap(({ items }) =>
      items.flatMap(({ instruction }) => instruction ?? []),
    );
    this.#pairTargets = pairTargetsOf(image.isLinked ? instructions : []);
    for (const { form, address } of instructions)
      if (form.role.kind === "header") this.#noteBody(address);
  }

  rows(options: ListingOptions): ListingRow[] {
    return this.#sections.flatMap(({ code, items }) =>
      items.length === 0
        ? []
        : [
            rowOf(""),
            rowOf(`Disassembly of section ${code.section.name}:`),
            ...this.#listSection(code, items, options),
          ],
    );
  }

  #noteBody(header: number): void {
    const block = skimBlock(this.#image, header);
    const [text] = descriptorsOf(block, "body");
    const body = bodyAddressOf(this.#image, block);
    if (body !== undefined) {
      getOrInsert(this.#users, body, () => []).push(header);
      this.#bodies.set(header, `body ${this.#describe(body)}`);
    } else if (text) {
      const { address } = text.instruction;
      const [relocation] = this.#relocations.between(address, address + 1);
      const name = relocation && `${targetOf(relocation)}, left to the linker`;
      this.#bodies.set(header, name ? `body ${name}` : "no body");
    }
  }

  #listSection(
    code: CodeSection,
    items: readonly Item[],
    { notes, omitsBytes }: ListingOptions,
  ): ListingRow[] {
    const rows: ListingRow[] = [];
    let last: Item | undefined;

    for (const item of items.flatMap((each) => this.#split(code, each))) {
      const address = code.address + item.offset;
      const labels = this.#labels.between(address, address + 1);
      const users = this.#users.get(address) ?? [];
      const isHead = !!item.instruction && startsBlock(item.instruction);

      const lines: string[] = [];
      const isApart = isHead || item.isData !== last?.isData;
      if (isApart || labels.length + users.length > 0) lines.push("");
      for (const user of users)
        lines.push(
          `# body of the header ${shortenNames(this.#describe(user))}`,
        );
      for (const label of labels) lines.push(...headingOf(label));
      lines.push(...(notes?.(address) ?? []));

      const place = (code.section.address + item.offset).toString(16);
      const digits = omitsBytes
        ? ""
        : digitsOf(item.bytes).padEnd(2 * dataPerLine + 2);
      const text = shortenNames(this.#textOf(item, address));
      const indent = isHead || item.isData ? "" : "  ";
      const prefix = `${place.padStart(8)}:  ${digits}${indent}`;
      rows.push(...lines.map(rowOf), {
        text: printable(prefix + text),
        code: { address, column: prefix.length, isHead },
      });
      last = item;
    }
    return rows;
  }

  /** Data takes a new line at each label and relocation. */
  #split(code: CodeSection, item: Item): Item[] {
    if (!item.isData) return [item];

    const rows: Item[] = [];
    for (let done = 0; done < item.bytes.length; ) {
      const offset = item.offset + done;
      const address = code.address + offset;
      const size = Math.min(
        dataPerLine,
        this.#labels.after(address) - address,
        this.#relocations.after(address) - address,
      );
      const bytes = item.bytes.subarray(done, done + size);
      rows.push({ offset, bytes, isData: true });
      done += size;
    }
    return rows;
  }

  #textOf(item: Item, address: number): string {
    const { instruction, bytes, isData } = item;
    const relocations = this.#relocations.between(
      address,
      address + bytes.length,
    );
    const target = this.#pairTargets.get(address);
    const remarks = [
      target === undefined ? [] : (this.#nameOf(target) ?? hex(target)),
      this.#bodies.get(address) ?? [],
      instruction || isData ? [] : "not an instruction",
      relocations.map((each) => this.#remarkOn(each)),
    ].flat();

    const raw = () => (isData ? byteList(bytes) : rawInstruction(item));
    const text = instruction
      ? this.#instructionText(instruction, relocations[0])
      : raw();
    return remarks.length > 0 ? `${text}  # ${remarks.join("; ")}` : text;
  }

  #instructionText(instruction: Instruction, relocation?: Relocation): string {
    if (!relocation)
      return print(instruction, (target) => this.#nameOf(target));

    const types = this.#image.isa.dialect.relocations;
    const target = this.#highOf(relocation) ?? relocation;
    const { name, addend } = namedTarget(target);
    const offset = addendText(addend);
    const relocated =
      name && printRelocated(instruction, types, relocation.type, name, offset);
    return relocated || print(instruction);
  }

  #remarkOn(relocation: Relocation): string {
    const types = this.#image.isa.dialect.relocations;
    const { type, symbol } = relocation;
    return !symbol && types.numbered(type)?.formula === "none"
      ? types.nameOf(type)
      : `${types.nameOf(type)} ${targetOf(relocation)}`;
  }

  /** Of a low part, the relocation of the `addtpc` that it completes. */
  #highOf({ type, symbol, addend }: Relocation): Relocation | undefined {
    const { isa, sections } = this.#image;
    const formulaOf = (number: number): string | undefined =>
      isa.dialect.relocations.numbered(number)?.formula;
    if (!symbol || formulaOf(type) !== "low") return undefined;

    const code = sections.find(({ section }) => section === symbol.section);
    const address =
      (code?.address ?? Number.NaN) + Number(symbol.value + addend);
    return (
      code &&
      this.#relocations
        .between(address, address + 1)
        .find((each) => formulaOf(each.type) === "high")
    );
  }

  /** In an executable, data has addresses too. */
  #nameOf(address: number): string | undefined {
    const image = this.#image;
    return image.isLinked ? image.nameOfByte(address) : image.nameOf(address);
  }

  /** A name, and the address that the listing prints. In an object, that needs its section. */
  #describe(address: number): string {
    const image = this.#image;
    const code = image.sectionAt(address);
    if (!code) return "outside the code";

    const place = image.isLinked
      ? hex(address)
      : `${code.section.name}+${hex(address - code.address)}`;
    return `${image.nameOf(address)} (${place})`;
  }
}

function rowOf(text: string): ListingRow {
  return { text: printable(text) };
}

/** A C++ name is given whole, under the raw name by which source refers to it. */
function headingOf(label: string): string[] {
  const name = demangle(label);
  return name === label ? [`${label}:`] : [`# ${label}`, `${name}:`];
}

function targetOf(relocation: Relocation): string {
  const { name, addend } = namedTarget(relocation);
  return name === undefined ? hex(addend) : name + addendText(addend);
}
