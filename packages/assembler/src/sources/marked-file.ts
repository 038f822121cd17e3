/** A file that may be the C preprocessor's output, whose line markers lead back to its input. */
import {
  type ChainLink,
  findLineMarkers,
  isPreprocessorOutput,
  lastAtOrBefore,
  type SourceFile,
  type SourceLocation,
  type Span,
} from "@linx/diagnostics";

interface Line {
  readonly file: string;
  readonly line: number;
}

/** From a marker to the next. */
interface Region extends Line {
  /** The line of the output that `line` has become. */
  readonly outputLine: number;
  readonly includedBy?: Inclusion;
}

interface Inclusion extends Line {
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

  #textOf({ file, line }: Line): string | undefined {
    if (!this.#inputs.has(file))
      this.#inputs.set(file, this.#open(file, this.#output.name));
    return this.#inputs.get(file)?.textOf(line);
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

function lineIn({ file, line, outputLine }: Region, at: number): Line {
  return { file, line: Math.max(1, line + at - outputLine) };
}

function wholeLine({ file, line }: Line, excerpt: string): SourceLocation {
  const column = Math.max(0, excerpt.search(/\S/)) + 1;
  const length = Math.max(1, excerpt.trim().length);
  return { file, line, column, length, excerpt };
}

/**
 * The preprocessor changes spaces and replaces names, so columns do not carry over. This looks
 * for the marked text in the original line, and marks the whole line unless it occurs just once.
 */
function sameWords(
  { excerpt, column, length }: SourceLocation,
  line: SourceLocation,
): SourceLocation {
  const words = excerpt.slice(column - 1, column - 1 + length);
  const start = line.excerpt.indexOf(words);
  const isSure = start >= 0 && start === line.excerpt.lastIndexOf(words);
  return isSure ? { ...line, column: start + 1, length } : line;
}
