/**
 * The legality rules that the tools enforce. A rule's code is the code of its
 * diagnostic. Numbered rules are the manual's; the named ones state what the
 * manual requires without numbering it.
 */

// biome-ignore format: a table
export const rules = {
  "A3":    "An STD block holds no floating-point instruction.",
  "A3.2":  "An STD block reaches GGPRs, system registers and memory, never tiles or lanes.",
  "A3.3":  "An STD block is always coupled.",
  "A3.4":  "An STD block holds no branch.",
  "A4":    "System and privilege instructions belong in a SYS block.",
  "A4.1":  "A SYS block only falls through.",
  "A4.2":  "A SYS block reaches GGPRs, system registers and memory, never tiles or lanes.",
  "A4.3":  "A SYS block is always coupled.",
  "A4.4":  "A SYS block holds no branch.",
  "A5":    "Scalar floating-point instructions belong in an FP block.",
  "A5.2":  "An FP block reaches GGPRs, system registers and memory, never tiles or lanes.",
  "A5.3":  "An FP block is always coupled.",
  "A5.4":  "An FP block holds no branch.",
  "A6.1":  "A VSEQ block is always separated.",
  "A6.2":  "A VSEQ block only falls through.",
  "A6.4":  "A VSEQ block has no global load or store.",
  "A6.5":  "A VSEQ block reads at most 8 tiles and writes at most 4.",
  "A6.6":  "A VSEQ block reads at most 12 GGPRs and writes at most 4.",
  "A6.7":  "In a VSEQ block only a reduction writes a GGPR.",
  "A6.8":  "An output GGPR of a VSEQ block is not also its input.",
  "A7.1":  "A VPAR block is always separated.",
  "A7.2":  "A VPAR block only falls through.",
  "A7.4":  "A VPAR block has no global load or store.",
  "A7.5":  "A VPAR block reads at most 8 tiles and writes at most 4.",
  "A7.6":  "A VPAR block reads at most 12 GGPRs and writes at most 4.",
  "A7.7":  "In a VPAR block only a reduction writes a GGPR.",
  "A7.8":  "An output GGPR of a VPAR block is not also its input.",
  "A8.1":  "A memory block is always separated.",
  "A8.2":  "A memory block only falls through.",
  "A8.4":  "A memory block reads at most 8 tiles and writes at most 4.",
  "A8.5":  "A memory block reads at most 12 GGPRs and writes at most 4.",
  "A8.6":  "In a memory block only a reduction writes a GGPR.",
  "A8.7":  "An output GGPR of a memory block is not also its input.",
  "A9.1":  "A CUBE block has no body.",
  "A10.1": "GGPRs enter and leave a separated block through B.IOR, and no output is named twice.",
  "A10.2": "Tiles enter and leave a separated block through B.IOT.",
  "A10.3": "A separated body reaches tiles through their formals.",
  "A10.4": "A separated body names no GGPR.",
  "A10.5": "A separated body writes each of RO0 to RO3 at most once.",
  "A10.6": "A separated body holds no 16- or 48-bit instruction.",
  "A12.1": "Vector, memory and tile blocks are never coupled.",
  "A12.2": "A coupled block holds no B.TEXT.",
  "A13":   "A CALL block has a setret, straight after its header.",
  "A14":   "A COND block sets its condition with a setc instruction.",
  "A15":   "An IND block sets its target with setc.tgt.",
  "A16":   "An ICALL block has a setc.tgt, and a setret straight after its header.",
  "A17":   "A RET block sets its target with setc.tgt.",
  "A18":   "Only a FALL block has a fixup target.",
  "B15":   "A vector register is not read after its release.",
  "B16":   "A vector register is read at the width at which it was written.",
  "C1":    "c.movi does not write ra.",
  "C2":    "setret writes ra and nothing else.",
  "C3":    "setret stands in CALL and ICALL blocks only, and only once.",
  "C4":    "setc.tgt stands in IND, ICALL and RET blocks only, and only once.",
  "C5":    "A setc condition stands in COND blocks only, and only once.",
  "C8":    "rev reverses units of 1 to 32 bits in larger groups of 2 to 64, all powers of two.",
  "C35":   "An atomic access is aligned to its size.",
  "C36":   "A load-reserved or store-conditional is aligned to its size.",

  "bad-target":          "A branch, call, return or fixup lands on the start of a block.",
  "bad-body":            "B.TEXT lands on a body, which ends in BSTOP and which its branches do not leave.",
  "descriptor":          "Descriptors follow the header of a block that uses them; B.TEXT comes last, and the last B.IOT says `last`.",
  "no-header":           "Every instruction stands in a block or in a separated body.",
  "illegal-instruction": "Code holds only instructions of its dialect.",
} as const;

export type RuleCode = keyof typeof rules;

export function isRuleCode(code: string): code is RuleCode {
  return Object.hasOwn(rules, code);
}
