/** The 32-bit formats that several families share, and that longer forms build on. */

/** Two registers. */
export const registerBits = "0000000 SrcR:5 SrcL:5 funct:3 RegDst:5 opcode:7";

/** Two registers, the right one modified and shifted. */
export const modifiedBits =
  "shamt:5 SrcRType:2 SrcR:5 SrcL:5 funct:3 RegDst:5 opcode:7";

/** Three registers. */
export const threeRegisterBits =
  "SrcD:5 SrcRType:2 SrcR:5 SrcL:5 funct:3 RegDst:5 opcode:7";

/** A register and an immediate. */
export const immediateBits = "imm[11:0] SrcL:5 funct:3 RegDst:5 opcode:7";

/** Two registers and an immediate, with no destination. */
export const immediateStoreBits =
  "imm[6:0] SrcR:5 SrcL:5 funct:3 imm[11:7] opcode:7";

/** A register, and a bit field's start and length. */
export const bitFieldBits = "imms:6 imml:6 SrcL:5 funct:3 RegDst:5 1100111";

/** The 48-bit prefix that doubles a 12-bit immediate. */
export const longImmediatePrefix = "imm[23:12] 1110";

/** The 48-bit prefix that adds a second destination. */
export const secondResultPrefix = "RegDst1:5 00000001110";
