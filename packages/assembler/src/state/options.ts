import type { DialectName } from "@linx/isa";
import type { Includer } from "../sources/files.ts";

export interface AssembleOptions {
  /** For a source with no `.dialect` line. */
  readonly dialect?: DialectName;
  /** Assigned before the first line, as by `--defsym`. */
  readonly symbols?: ReadonlyMap<string, bigint>;
  /** The macros of `-D`, which only the C preprocessor knows. */
  readonly preprocessorNames?: readonly string[];
  readonly include?: Includer;
  /** Takes the text of each `.print`. */
  readonly onPrint?: (text: string) => void;
  /** Whether scalar blocks take their shortest encodings. */
  readonly compress?: boolean;
  readonly listing?: boolean;
  /** Whether to give an object in spite of errors. It lacks the bytes of the wrong statements. */
  readonly isDraft?: boolean;
  /** Whether to write a line table of the source, if it has no `.loc` lines of its own. */
  readonly debugInfo?: boolean;
}
