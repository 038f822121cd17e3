/** Like LLVM's `SourceMgr`: all files and macro expansions, and the way from a span back to what the user wrote. */
import {
  type ChainLink,
  getOrInsert,
  lastAtOrBefore,
  type SourceFile,
  type SourceLocation,
  type Span,
} from "@linx/diagnostics";
import { Refusal } from "../problems.ts";
import { decodeFile, type Includer } from "./files.ts";
import { MarkedFile } from "./marked-file.ts";
import type { Expansion, FileSource, Origin, Source } from "./source.ts";

const mebibyte = 2 ** 20;
const maxExpansions = 1_000_000;
const maxExpandedLength = 16 * mebibyte;
const maxFileLength = 256 * mebibyte;

export class SourceTable {
  readonly main: FileSource;
  readonly #include: Includer | undefined;
  readonly #sources: Source[] = [];
  readonly #files = new Map<SourceFile, MarkedFile>();
  readonly #origins = new Map<
    Span,
    { location: SourceLocation; outer: readonly ChainLink[] }
  >();
  #next = 0;
  #expandedLength = 0;
  #fileLength = 0;

  constructor(main: SourceFile, include: Includer | undefined) {
    this.#include = include;
    this.main = this.addFile(main);
  }

  addFile(file: SourceFile, origin?: Origin): FileSource {
    const { text } = file;
    if (!this.#files.has(file)) {
      this.#fileLength += text.length;
      if (origin && this.#fileLength > maxFileLength) {
        const most = `${maxFileLength / mebibyte} MiB`;
        throw limit(`the source files hold more than ${most}`, origin.span);
      }
      this.#files.set(file, new MarkedFile(file, this.#reopen));
    } else if (origin) {
      // A second inclusion counts as an expansion: files that each include the next twice grow exponentially.
      this.charge(text.length, origin);
    }
    return this.#add({ text, base: this.#next, origin, file });
  }

  /** `charge` must have been called for it. */
  addExpansion(
    text: string,
    origin: Origin,
    inBody: Expansion["inBody"],
  ): Expansion {
    return this.#add({ text, base: this.#next, origin, inBody });
  }

  /** Counts an expansion against the limits. Call it before the text is made. */
  charge(length: number, origin: Origin): void {
    this.checkLimits(1, length, origin.span);
    this.#expandedLength += length;
  }

  /** Throws if `count` more expansions of this length would pass a limit. */
  checkLimits(count: number, length: number, span: Span): void {
    if (this.#sources.length - 1 + count > maxExpansions)
      throw limit(`there are more than ${maxExpansions} expansions`, span);
    if (this.#expandedLength + count * length > maxExpandedLength) {
      const most = `${maxExpandedLength / mebibyte} MiB`;
      throw limit(`expansions come to more than ${most} of text`, span);
    }
  }

  #add<Added extends Source>(source: Added): Added {
    this.#sources.push(source);
    // An error may point just past the end.
    this.#next += source.text.length + 2;
    return source;
  }

  sourceAt(position: number): Source {
    const index = lastAtOrBefore(this.#sources, position, ({ base }) => base);
    return this.#sources[index] ?? this.main;
  }

  textOf({ start, end }: Span): string {
    const { text, base } = this.sourceAt(start);
    return text.slice(start - base, end - base);
  }

  /** The file in which a span's text is written. */
  fileOf(span: Span): SourceFile {
    return this.#asWritten(span).file;
  }

  /** The position, in the main file, of the statement that led to a span. */
  rootOf({ start }: Span): number {
    const { origin } = this.sourceAt(start);
    return origin ? this.rootOf(origin.span) : start;
  }

  /** The line as it is written, with the chain that led there. */
  locate(span: Span): SourceLocation {
    const { location, includes } = this.locateAlone(span);
    const source = this.sourceAt(span.start);
    const calls = source.origin ? this.#chainTo(source.origin) : [];
    // For an expansion, the chain shows the call, and not how the macro's definition was included.
    const chain =
      "file" in source && includes.length > 0 ? [...includes, ...calls] : calls;
    return chain.length > 0 ? { ...location, chain } : location;
  }

  /** Each call is located once, however many places it leads to. */
  #chainTo(origin: Origin): readonly ChainLink[] {
    const { location, outer } = getOrInsert(
      this.#origins,
      origin.span,
      (span) => {
        const { chain = [], ...location } = this.locate(span);
        return { location, outer: chain };
      },
    );
    return [{ location, message: origin.message }].concat(outer);
  }

  /** The line as it is written, and the preprocessor's includes of its file. */
  locateAlone(span: Span): ReturnType<MarkedFile["locate"]> {
    const { file, part } = this.#asWritten(span);
    return (this.#files.get(file) as MarkedFile).locate(part);
  }

  /** A body may itself be part of an expansion, so this may take several steps. */
  #asWritten(span: Span): { file: SourceFile; part: Span } {
    for (let { start, end } = span; ; ) {
      const source = this.sourceAt(start);
      const part = { start: start - source.base, end: end - source.base };
      if ("file" in source) return { file: source.file, part };
      ({ start, end } = source.inBody(part));
    }
  }

  readonly #reopen = (path: string, from: string): SourceFile | undefined => {
    const found = this.#include?.(path, from);
    return found && decodeFile(found);
  };
}

function limit(message: string, span: Span): Refusal {
  return new Refusal({ code: "limit", message, span });
}
