import type { NamedOperand } from "@linx/encoder";
import type { Form, QueueFile } from "@linx/isa";
import type { SectionPlace } from "../sections/builder.ts";

/** An instruction that has been emitted with stand-ins for its named values. */
export interface NamedInstruction {
  readonly place: SectionPlace;
  readonly form: Form;
  readonly operands: readonly NamedOperand[];
  /** That of its named destinations. */
  readonly resultFile: QueueFile;
}
