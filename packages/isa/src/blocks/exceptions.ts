/** What a handler is told: the numbers of traps, and the codes in EBARG. */

import type { RuleCode } from "../rules/index.ts";
import type { BranchType } from "./block-kinds.ts";

export interface ExceptionCodes {
  /** TRAPNO.TRAPNUM. */
  readonly number: number;
  /** TRAPNO.CAUSE. Absent where the instruction gives it, or where it is zero. */
  readonly cause?: number;
  /** The bit of FUTO that takes it away from a fixup. */
  readonly takeOver?: number;
}

// biome-ignore format: a table
export const exceptions = {
  fetch:           { number: 0, cause: 0 },              // E_INST   EC_ACCESS_FAULT
  fetchMisaligned: { number: 0, cause: 2 },              //          EC_MISALIGNED
  illegal:         { number: 0, cause: 3 },              //          EC_ILLEGAL
  permission:      { number: 0, cause: 4 },              //          EC_PERM
  parameter:       { number: 0, cause: 7 },              //          EC_PARAM
  load:            { number: 1, cause: 0, takeOver: 0 }, // E_DATA   EC_LOAD
  loadMisaligned:  { number: 1, cause: 1, takeOver: 1 }, //          EC_MISALIGNED
  store:           { number: 1, cause: 3, takeOver: 2 }, //          EC_STORE_A_ACCESS
  storeMisaligned: { number: 1, cause: 4, takeOver: 3 }, //          EC_STORE_A_MISALIGNED
  range:           { number: 1, cause: 6 },              //          EC_RANGE
  unboundOutput:   { number: 4, cause: 0 },              // E_BLOCK  EC_INVAL_SET
  unboundInput:    { number: 4, cause: 1 },              //          EC_INVAL_GET
  blockParameter:  { number: 4, cause: 2 },              //          EC_INVAL_PARM
  secondWrite:     { number: 4, cause: 3 },              //          EC_INVAL_DOUBLESET
  assert:          { number: 15, takeOver: 4 },          // E_ASSERT
  call:            { number: 16 },                       // E_SCALL
  breakpoint:      { number: 17 },                       // E_BREAKPOINT
  systemRegister:  { number: 62 },                       // E_ISSR
} as const satisfies Record<string, ExceptionCodes>;

export type ExceptionName = keyof typeof exceptions;

/** What breaking a rule raises. Any other rule makes an illegal instruction. */
// biome-ignore format: a line per exception
export const ruleExceptions: Readonly<Partial<Record<RuleCode, ExceptionName>>> = {
  "A6.9": "range", "A6.10": "range", "A7.9": "range", "A7.10": "range", "A8.8": "range", "A8.9": "range",
  "A10.1": "unboundInput", "A10.2": "unboundInput",
  "A10.5": "secondWrite",
  "A13": "blockParameter", "A14": "blockParameter", "A15": "blockParameter", "A16": "blockParameter", "A17": "blockParameter",
  "C3": "blockParameter", "C4": "blockParameter", "C5": "blockParameter", "descriptor": "blockParameter",
};

/** The rules whose breach hardware goes on from, so that no handler sees it. */
// biome-ignore format: one line
export const unraisedRules: readonly RuleCode[] = ["A11.4", "B17", "number-format", "store-overlap", "tile-size"];

/** TRAPNO.TRAPNUM of every interrupt. The manual gives none, so this is the catalog's. */
export const interruptNumber = 44;

/** By level, the IntID of its timer. */
export const timerInterrupts = [1, 3] as const;

/** BARG.BlockType, where the block's kind has none of its own. */
export const blockTypes = { template: 0, data: 3, crossCall: 31 } as const;

/** BARG.TYPE. */
// biome-ignore format: a line per code
export const branchCodes: Readonly<Record<BranchType, number>> = {
  FALL: 0,
  DIRECT: 1, CALL: 1,
  COND: 2,
  IND: 3, ICALL: 3, RET: 3,
};

/** In bytes: the one aligned unit of memory that an atomic block may reach. */
export const atomicBlockBytes = 16;

/** In bytes: an entry of XB's table, and the page that the table may not leave. */
export const crossCallTable = { entry: 32, page: 4096 } as const;
