/** Which instructions of a scalar block do the same as a longer one, if their operands fit. */

/** A shorter instruction, and how the operands `source, immediate, ->result` become its own. */
export interface Shortening {
  readonly mnemonic: string;
  /** The operand that must be zero, and is left out. */
  readonly drops?: "source" | "immediate";
  readonly negates?: boolean;
}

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
  "addi":   [{ mnemonic: "c.movr", drops: "immediate" }, { mnemonic: "c.movi", drops: "source" }],
  "subi":   [{ mnemonic: "c.addi", negates: true }, { mnemonic: "c.movi", drops: "source", negates: true }],
  "hl.lis": [{ mnemonic: "c.movi" }],
  "hl.liu": [{ mnemonic: "c.movi" }],
};

/** The shortest first. `mnemonic` is that of a form. */
export function shorteningsOf(mnemonic: string): readonly Shortening[] {
  const standard = mnemonic.replace(onlyLonger, "");
  if (standard !== mnemonic)
    return [...shorteningsOf(standard), { mnemonic: standard }];

  const compressed: Shortening[] = compressible.has(mnemonic)
    ? [{ mnemonic: `c.${mnemonic}` }]
    : [];
  return [...compressed, ...(others[mnemonic] ?? [])];
}
