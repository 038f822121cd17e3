/** What a source shows without running. Lines count from 1, and offsets from 0. */
import type { Span } from "@linx/diagnostics";
import type { ColouredSpan, Hint } from "@linx/language-server/analysis";

export interface TextRange {
  readonly line: number;
  readonly column: number;
  readonly length: number;
}

export interface Remark {
  /** Absent outside the source, as in the runtime library. */
  readonly place?: TextRange;
  /** `line 12`, `main+0x1c` or `runtime/start.s:3`. */
  readonly where: string;
  readonly message?: string;
  /** The line itself, without its indent. */
  readonly excerpt?: string;
}

export interface Problem {
  readonly severity: "error" | "warning";
  readonly code: string;
  readonly message: string;
  /** The culprit first. */
  readonly remarks: readonly Remark[];
  readonly notes: readonly string[];
  readonly help?: string;
  /** The rule that is broken, and its reason. */
  readonly rule?: string;
}

export interface Annotations {
  readonly problems: readonly Problem[];
  readonly colours: readonly ColouredSpan[];
  readonly hints: readonly Hint[];
}

export interface Paragraph {
  readonly isCode: boolean;
  readonly text: string;
}

export interface Help extends Span {
  readonly paragraphs: readonly Paragraph[];
}

/** A long source is shown a part at a time. */
export interface Excerpt<Content> {
  readonly content: Content;
  /** Absent if this is all. */
  readonly lines?: { readonly first: number; readonly last: number };
}

export interface Field {
  readonly high: number;
  readonly low: number;
  readonly digits: string;
  /** Absent from the bits that say which instruction it is. */
  readonly name?: string;
  /** One of the stylesheet's colours, and the same for all parts of a field that is split. */
  readonly tint?: string;
}

export const bitsInRow = 32;

export interface Encoding {
  readonly line: number;
  /** That one, and those of the macros and repetitions that made the instruction. */
  readonly lines: readonly number[];
  readonly text: string;
  readonly summary: string;
  /** In the order of memory. */
  readonly bytes: string;
  /** From the highest bit down, in rows of `bitsInRow`. */
  readonly rows: readonly (readonly Field[])[];
  /** Of a block or a body. */
  readonly isFirst: boolean;
  /** Whether the linker has yet to fill in an address. */
  readonly isIncomplete: boolean;
}

export interface GraphNode {
  readonly id: number;
  readonly role: "scalar" | "template" | "lanes" | "tile" | "body";
  readonly kind: string;
  readonly label?: string;
  readonly text: string;
  readonly firstLine: number;
  readonly lastLine: number;
  /** Those of the macros and repetitions that made its instructions, if they lie elsewhere. */
  readonly otherLines: readonly number[];
}

export interface GraphEdge {
  readonly from: number;
  readonly to: number;
  readonly kind: "fall" | "branch" | "call" | "return" | "body";
}

export interface Graph {
  /** In the order of the source. */
  readonly blocks: readonly GraphNode[];
  readonly bodies: readonly GraphNode[];
  readonly edges: readonly GraphEdge[];
}
