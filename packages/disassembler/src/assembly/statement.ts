import type { Relocation } from "@linx/elf";

/** One line of source, and the bytes of its section that it stands for. */
export interface Statement {
  readonly offset: number;
  readonly size: number;
  readonly text: string;
  /** The one that its operand asks for. Any other needs a `.reloc`. */
  readonly relocation?: Relocation;
  readonly startsBlock?: boolean;
}
