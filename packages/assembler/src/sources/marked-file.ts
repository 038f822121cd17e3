/** A file that may be the C preprocessor's output, whose line markers lead back to its input. */
import {
  type ChainLink,
  type FileLine,
  findLineMarkers,
  isPreprocessorOutput,
  lastAtOrBefore,
  markedText,
  maxExcerptLength,
  type SourceFile,
  type SourceLocation,
  type Span,
} from "@linx/diagnostics";

/** From a marker to the next. */
interface Region extends FileLine {
  /** The line of the output that `line` has become. */
  readonly outputLine: number;
  readonly includedBy?: Inclusion;
}

interface Inclusion extends FileLine {
  readonly includedBy?: Inclusion;
}

type Opener = (path: string, from: string) => SourceFile | undefined;

export class MarkedFile {
  readonly #output: SourceFile;
  readonly #open: Opener;
  readonly #inputs = new Map<string, SourceFile | undefined>();
  /** Found only once there is something to report. */
  #regions: Region[] | undefined;

  constructor(output: SourceFile, open: Opener) {
    this.#output = output;
    this.#open = open;
  }

  locate(span: Span): { location: SourceLocation; includes: ChainLink[] } {
    const found = this.#output.locate(span);
    this.#regions ??= regionsOf(this.#output);
    const index = lastAtOrBefore(
      this.#regions,
      found.line,
      ({ outputLine }) => outputLine,
    );
    const region = this.#regions[index];
    if (!region) return { location: found, includes: [] };

    const includes: ChainLink[] = [];
    for (let at = region.includedBy; at; at = at.includedBy) {
      const location = wholeLine(at, this.#textOf(at) ?? "");
      includes.push({ location, message: "included from here" });
    }

    const place = lineIn(region, found.line);
    const written = this.#textOf(place);
    const location =
      written === undefined
        ? { ...found, ...place }
        : sameWords(found, wholeLine(place, written));
    return { location, includes };
  }

  /** A very long line counts as unreadable, which spares searching it for each statement. */
  #textOf({ file, line }: FileLine): string | undefined {
    if (!this.#inputs.has(file))
      this.#inputs.set(file, this.#open(file, this.#output.name));
    const text = this.#inputs.get(file)?.textOf(line);
    return text && text.length > maxExcerptLength ? undefined : text;
  }
}

function regionsOf(output: SourceFile): Region[] {
  if (!isPreprocessorOutput(output.text)) return [];

  const regions: Region[] = [];
  for (const { offset, file, line, step } of findLineMarkers(output.text)) {
    const markerLine = output.lineAt(offset);
    const last = regions.at(-1);

    let includedBy = last?.includedBy;
    if (step === "return") includedBy = includedBy?.includedBy;
    if (step === "enter" && last)
      includedBy = { ...lineIn(last, markerLine), includedBy };
    regions.push({ file, line, outputLine: markerLine + 1, includedBy });
  }
  return regions;
}

function lineIn({ file, line, outputLine }: Region, at: number): FileLine {
  return { file, line: Math.max(1, line + at - outputLine) };
}

function wholeLine({ file, line }: FileLine, excerpt: string): SourceLocation {
  const column = Math.max(0, excerpt.search(/\S/)) + 1;
  const length = Math.max(1, excerpt.trim().length);
  return { file, line, column, length, excerpt };
}

/**
 * The preprocessor changes spaces and replaces names, so columns do not carry over. This looks
 * for the marked text in the original line, and marks the whole line unless it occurs just once.
 */
function sameWords(
  found: SourceLocation,
  line: SourceLocation,
): SourceLocation {
  const words = markedText(found);
  const start = line.excerpt.indexOf(words);
  const isSure = start >= 0 && start === line.excerpt.lastIndexOf(words);
  return isSure ? { ...line, column: start + 1, length: found.length } : line;
}
