/** Which instructions of a scalar block do the same as a longer one, if their operands fit. */

/** How the operands of the longer instruction become those of the shorter. */
export type Rewrite =
  | "same"
  /** `addi x, 0` is a move. */
  | "withoutZeroImmediate"
  /** `addi zero, n` is a constant. */
  | "withoutZeroSource"
  /** `subi x, n` is `addi x, -n`. */
  | "negated"
  | "negatedWithoutZeroSource";

export type Shortening = readonly [mnemonic: string, Rewrite];

// biome-ignore format: a list
const compressible = new Set([
  "add", "sub", "and", "or", "addi", "slli", "srli", "cmp.eqi", "cmp.nei",
  "lwi", "ldi", "swi", "sdi", "setc.eq", "setc.ne", "setc.tgt", "setret",
  "ssrget", "ebreak", "BSTOP", "BSTART", "BSTART.STD", "BSTART.SYS", "BSTART.FP",
]);

/** `hl.lui`, `hl.mul` and their like are other operations than their namesakes. */
const onlyLonger =
  /^hl\.(?=(?:add|sub|and|or|xor)iw?$|(?:cmp|setc)\.|[ls][bhwd]u?(?:i|i\.u|\.pcr)$|setret$|ssr|BSTART)/i;

// biome-ignore format: a table
const others: Readonly<Record<string, readonly Shortening[]>> = {
  "addi":   [["c.movr", "withoutZeroImmediate"], ["c.movi", "withoutZeroSource"]],
  "subi":   [["c.addi", "negated"], ["c.movi", "negatedWithoutZeroSource"]],
  "hl.lis": [["c.movi", "same"]],
  "hl.liu": [["c.movi", "same"]],
};

/** The shortest first. `mnemonic` is that of a form. */
export function shorteningsOf(mnemonic: string): readonly Shortening[] {
  const standard = mnemonic.replace(onlyLonger, "");
  if (standard !== mnemonic)
    return [...shorteningsOf(standard), [standard, "same"]];

  const compressed: Shortening[] = compressible.has(mnemonic)
    ? [[`c.${mnemonic}`, "same"]]
    : [];
  return [...compressed, ...(others[mnemonic] ?? [])];
}
