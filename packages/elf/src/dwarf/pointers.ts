import { FormatError } from "../format/errors.ts";
import { StringReader } from "../format/strings.ts";
import type { ElfFile, Relocation, Section } from "../model.ts";
import type { Cursor } from "./cursor.ts";

/** Follows the fields that point out of a table. In an object, relocations stand for them. */
export class Pointers {
  readonly #file: ElfFile;
  readonly #relocations: ReadonlyMap<number, Relocation>;
  readonly #strings = new Map<string, StringReader>();

  constructor(file: ElfFile, { relocations }: Section) {
    this.#file = file;
    this.#relocations = new Map(
      Array.from(relocations, (each) => [each.offset, each]),
    );
  }

  /** There is no section for code that the linker left out. */
  code(cursor: Cursor): { section?: Section; offset: number } {
    const home = this.#relocations.get(cursor.offset)?.symbol?.section;
    const address = this.#value(cursor, cursor.remaining);
    const section = this.#file.sections.find(
      (each) =>
        each.flags.execute &&
        (this.#file.kind === "object"
          ? each === home
          : address >= each.address && address < each.address + each.size),
    );
    return { section, offset: address - (section?.address ?? 0) };
  }

  readonly string = (cursor: Cursor, name: string): string => {
    const strings = this.#strings.get(name) ?? this.#stringsOf(name);
    this.#strings.set(name, strings);
    return strings.at(this.#value(cursor, 4));
  };

  #stringsOf(name: string): StringReader {
    const section = this.#file.sections.find((each) => each.name === name);
    if (!section) throw new FormatError(`there is no ${name}`);
    return new StringReader(section.bytes);
  }

  #value(cursor: Cursor, size: number): number {
    const relocation = this.#relocations.get(cursor.offset);
    const stored = cursor.integer(size);
    return relocation
      ? Number((relocation.symbol?.value ?? 0n) + relocation.addend)
      : stored;
  }
}
