/**
 * All that the page may ask of a worker. It has two: one for the editor, which always
 * answers soon, and one for the program, which it may have to end by force.
 */
import type { Completion } from "@linx/language-server/analysis";
import type { Reading, Snapshot, TilePicture } from "./machine-views.ts";
import type {
  Annotations,
  Encoding,
  Excerpt,
  Graph,
  Help,
  Paragraph,
  TextRange,
} from "./source-views.ts";
import type { Timeline } from "./timing-views.ts";

export interface ExecutableFile {
  /** Tells it from every other file that the page has opened. */
  readonly id: number;
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** Assembly text, or an executable. The lines and offsets of an executable are those of its listing. */
export type Source = string | ExecutableFile;

export type Opened =
  | { readonly text: string; readonly isExecutable: boolean }
  | { readonly refusal: string };

/** Each question brings its source, so no answer is ever about another version. */
export interface AnalystService {
  /** Of a file that may be anything. The text of an executable is its listing. */
  open(file: ExecutableFile): Opened;
  annotate(source: Source): Annotations;
  help(source: Source, offset: number): Help | undefined;
  complete(source: Source, offset: number): Completion;
  document(source: Source, name: string): readonly Paragraph[];
  define(source: Source, offset: number): TextRange | undefined;
  bytes(source: Source, line: number): Excerpt<readonly Encoding[]>;
  graph(source: Source, line: number): Excerpt<Graph>;
  timeline(source: Source, lanes: number): Timeline | undefined;
}

export interface Program {
  readonly source: Source;
  readonly lanes: number;
  readonly sanitize: boolean;
}

export type Unit = "block" | "group" | "instruction";

export type Goal = "kernel" | "tile";

export type Motion =
  | { readonly kind: "run" }
  | { readonly kind: "step"; readonly unit: Unit }
  | { readonly kind: "seek"; readonly goal: Goal }
  | { readonly kind: "back"; readonly unit: Unit | Goal }
  | { readonly kind: "stay" };

/**
 * A motion goes a slice at a time. While a snapshot says `running`, the page asks
 * for the next slice, and it stops a program by asking no more. Each request
 * brings the lines that have breakpoints, since they may change on the way.
 */
export interface RunnerService {
  /** Builds the program, goes to the first block of its source, and moves from there. */
  start(
    program: Program,
    motion: Motion,
    breakpoints: readonly number[],
  ): Snapshot;
  move(motion: Motion, breakpoints: readonly number[]): Snapshot;
  proceed(breakpoints: readonly number[]): Snapshot;
  picture(tile: string, reading: Reading): TilePicture | undefined;
}

export type Service = AnalystService & RunnerService;
export type Method = keyof Service;

export interface Request<Name extends Method = Method> {
  readonly id: number;
  readonly method: Name;
  readonly parameters: Parameters<Service[Name]>;
}

export type Reply =
  | { readonly id: number; readonly result: unknown }
  | { readonly id: number; readonly failure: string };
