/** What the editor holds: assembly source, or the listing of an executable. */
import type { DialectName } from "@linx/isa";
import type {
  Code,
  Completion,
  Encoder,
  Hover,
} from "@linx/language-server/analysis";
import type { CodePlace } from "@linx/toolchain";
import type { Annotations, TextRange } from "../protocol/source-views.ts";

export interface Document {
  readonly dialect: DialectName;
  /** Absent if the sections could not be laid out. */
  readonly code?: Code;
  /** Gives the bytes that run. Absent if the source does not link. */
  readonly encode?: Encoder;
  annotations(): Annotations;
  hoverAt(offset: number): Hover | undefined;
  completionAt(offset: number): Completion;
  definitionAt(offset: number): TextRange | undefined;
  /** By the line of the statement that they stand before. */
  labels(): ReadonlyMap<number, string>;
  /** Those that led to a place of the linked program, its own first. The runtime library has none. */
  linesOf(place: CodePlace): number[];
}
