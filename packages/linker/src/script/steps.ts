/** What a script does, once its selections have their input sections. */
import type { script } from "@linx/parser";
import type { Chunk } from "../input/input.ts";
import type { OutputSection } from "../sections/outputs.ts";

/** A `LONG` or the like, and the chunk that holds its bytes. */
export interface DatumStep extends script.Datum {
  readonly chunk: Chunk;
}

export interface OutputStep {
  readonly kind: "output";
  readonly section: OutputSection;
  /** Absent from an orphan. */
  readonly statement?: script.Output;
  /** The script's section whose regions and segments an orphan shares. */
  readonly neighbour?: script.Output;
  /** The section's runs of chunks, and the statements between them. */
  readonly contents: readonly (
    | script.Assignment
    | script.Assertion
    | DatumStep
    | Chunk[]
  )[];
}

export type Step =
  | script.Memory
  | script.ProgramHeaders
  | script.Assignment
  | script.Assertion
  | OutputStep;
