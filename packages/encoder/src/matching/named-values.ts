/**
 * Operands such as `%x.fs` and `->%y.w`. Their registers are chosen only when all the code is
 * known, so each is matched as an entry of T with the same suffix, and is encoded again later.
 */
import type { Span } from "@linx/diagnostics";
import { queueFiles, type Spelling, spellQueueWord } from "@linx/isa";
import type { Name } from "@linx/parser";

export interface NamedOperand extends Span {
  /** With its `%`. */
  readonly name: string;
  /** `%x.old` is what `%x` was before its last assignment. */
  readonly isOld: boolean;
  /** Whether `.reuse` is written. */
  readonly isKept: boolean;
  /** Its type, width or modifier, such as `.fs`. */
  readonly suffix: string;
  readonly isDestination: boolean;
  /** The words that may take its place. */
  readonly spelling: Spelling;
}

/** Holds the steps of a pseudo-instruction on their way to a queue. No source can spell it. */
export const partialResult = "%(partial result)";

export function standInFor({
  isDestination,
  suffix,
}: Pick<NamedOperand, "isDestination" | "suffix">): string {
  const age = isDestination ? undefined : 1;
  return spellQueueWord({ file: queueFiles.scalar, queue: 0, age }) + suffix;
}

/** Undefined if no entry of a queue can stand there with that suffix. */
export function namedOperandOf(
  { name: word, start, end }: Name,
  spelling: Spelling,
): NamedOperand | undefined {
  const [, name = "", old, reuse, suffix = ""] =
    /^([^.]*)(\.old\b)?(\.reuse\b)?(.*)/i.exec(word) ?? [];
  const takes = (isDestination: boolean): boolean =>
    spelling.read(standInFor({ isDestination, suffix })) !== undefined;

  const isDestination = !old && !reuse && takes(true);
  if (!isDestination && !takes(false)) return undefined;

  const [isOld, isKept] = [Boolean(old), Boolean(reuse)];
  return { name, isOld, isKept, suffix, isDestination, spelling, start, end };
}
