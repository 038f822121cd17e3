/** An executable, as its listing shows it. */
import { bodyAddressOf, recover } from "@linx/blocks";
import { SourceFile, shortenNames } from "@linx/diagnostics";
import type { DialectName } from "@linx/isa";
import {
  Analysis,
  Code,
  type Completion,
  documentationOf,
  type Encoder,
  encoderOf,
  type Hover,
  meaningOf,
} from "@linx/language-server/analysis";
import { type CodePlace, check } from "@linx/toolchain";
import type { Annotations, TextRange } from "../protocol/source-views.ts";
import type { Document } from "./document.ts";
import type { CodeRow, Listing } from "./listing.ts";
import { coloursOf } from "./listing-colours.ts";
import { problemsOf } from "./problems.ts";
import { optionsOf, sourceName } from "./program.ts";

export class Disassembly implements Document {
  readonly listing: Listing;
  readonly dialect: DialectName;
  readonly code: Code;
  readonly encode: Encoder;

  constructor(listing: Listing) {
    const { image } = listing;
    this.listing = listing;
    this.dialect = image.isa.dialect.name;
    this.code = new Code(
      { image, recovery: recover(image) },
      {
        locate: ({ address }, offset) => listing.placeAt(address + offset),
        diagnostics: [],
      },
    );
    this.encode = encoderOf(image);
  }

  annotations(): Annotations {
    const { listing } = this;
    const { diagnostics } = check({
      files: optionsOf(listing.executable).files,
    });
    return {
      problems: problemsOf(diagnostics, listing),
      colours: coloursOf(listing),
      hints: [],
    };
  }

  /** The instruction's text is read as a source by itself, which says what its words mean and not where values come from. */
  hoverAt(offset: number): Hover | undefined {
    const row = this.#rowAround(offset);
    if (!row) return undefined;

    const { dialect } = this;
    const text = this.listing.file.text.slice(row.start, row.end);
    const { words } = new Analysis(new SourceFile(sourceName, text), {
      dialect,
    });
    const word = words.at(offset - row.start);
    // A symbol here is the executable's own, whatever the runtime library has of that name.
    if (!word || word.role === "label") return undefined;

    const markdown =
      word.role === "mnemonic"
        ? documentationOf(word.text, dialect)
        : meaningOf(words, word).join("\n\n");
    const span = { start: row.start + word.start, end: row.start + word.end };
    return markdown ? { span, markdown } : undefined;
  }

  completionAt(offset: number): Completion {
    return { span: { start: offset, end: offset }, suggestions: [] };
  }

  /** The body of the block there, or else its target. */
  definitionAt(offset: number): TextRange | undefined {
    const row = this.#rowAround(offset);
    const block = row && this.code.siteAt(row.address)?.block;
    const address =
      block && (bodyAddressOf(this.code.image, block) ?? block.target);
    return address === undefined ? undefined : this.listing.placeAt(address);
  }

  labels(): Map<number, string> {
    const { listing } = this;
    return new Map(
      listing.image.symbols.flatMap(({ address, name }) => {
        const line = listing.lineAt(address);
        return line ? [[line, shortenNames(name)] as const] : [];
      }),
    );
  }

  linesOf({ address }: CodePlace): number[] {
    const line = this.listing.lineAt(Number(address));
    return line ? [line] : [];
  }

  #rowAround(offset: number): CodeRow | undefined {
    const row = this.listing.rowFrom(this.listing.file.lineAt(offset));
    return row && row.start <= offset && offset <= row.end ? row : undefined;
  }
}
