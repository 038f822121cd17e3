/**
 * What each relocation does. Forms and tools name one by its role, and a dialect's
 * table in `relocations/tables.ts` gives it a number and a name.
 */

/**
 * What is computed, from the target T and the place P. For a GOT relocation the target
 * is the symbol's slot. `addtpc` and the instruction that completes its address use
 * `high` and `low`, or `page` and `inPage` where `addtpc` counts from its page.
 */
export type Formula =
  | "none" // A hint, which changes no byte
  | "absolute" // T
  | "relative" // T - P
  | "high" // (T - P + 0x800) >> 12
  | "low" // Bits 11 to 0 of T - P, signed. T and P are those of the `high` that its symbol labels.
  | "page" // (T >> 12) - (P >> 12)
  | "inPage" // T & 0xfff
  | "add" // What is there, plus T
  | "subtract" // What is there, minus T
  | "sizeCode"; // B.IOT's code for at least T bytes, where T is the word stored at the symbol

type Range = "signed" | "unsigned" | "either" | "wraps";

/** The value is stored divided by the unit, and must be a multiple of it. */
type Row = readonly [Formula, unit: number, Range, figure: string];

// biome-ignore format: a table
export const relocationRoles = {
  //              formula   unit range       where the value V goes
  hint:          ["none",     1, "wraps",    ""],
  data32:        ["absolute", 1, "either",   "V:32"],
  data64:        ["absolute", 1, "wraps",    "V[63:32] V[31:0]"],
  distance32:    ["relative", 1, "signed",   "V:32"],
  add8:          ["add",      1, "wraps",    "V:8"],
  add16:         ["add",      1, "wraps",    "V:16"],
  add32:         ["add",      1, "wraps",    "V:32"],
  add64:         ["add",      1, "wraps",    "V[63:32] V[31:0]"],
  subtract8:     ["subtract", 1, "wraps",    "V:8"],
  subtract16:    ["subtract", 1, "wraps",    "V:16"],
  subtract32:    ["subtract", 1, "wraps",    "V:32"],
  subtract64:    ["subtract", 1, "wraps",    "V[63:32] V[31:0]"],

  header12:      ["relative", 2, "signed",   "V:12 _:4"],
  header17:      ["relative", 2, "signed",   "V:17 _:15"],
  header17Plt:   ["relative", 2, "signed",   "V:17 _:15"],
  header25:      ["relative", 2, "signed",   "V:25 _:7"],
  header29:      ["relative", 2, "signed",   "V[16:0] _:15 | V[28:17] _:4"],
  header42:      ["relative", 2, "signed",   "V[16:0] _:15 | V[41:17] _:7"],
  body:          ["relative", 2, "signed",   "V:25 _:7"],
  scratchSize:   ["sizeCode", 1, "unsigned", "_:13 V:4 _:15"],
  setret5:       ["relative", 2, "unsigned", "_:5 V:5 _:6"],
  setret20:      ["relative", 2, "unsigned", "V:20 _:12"],
  setret32:      ["relative", 2, "signed",   "V[19:0] _:12 | V[31:20] _:4"],
  branch:        ["relative", 2, "signed",   "V[6:0] _:13 V[11:7] _:7"],
  jump:          ["relative", 2, "signed",   "V[16:0] _:3 V[21:17] _:7"],
  longBranch:    ["relative", 8, "signed",   "V[6:0] _:13 V[11:7] _:7 | _:32"],
  longRejoin:    ["relative", 8, "signed",   "_:32 | V[6:0] _:13 V[11:7] _:7"],
  longJump:      ["relative", 8, "signed",   "V[11:0] V[16:12] _:3 V[21:17] _:7 | _:32"],

  load17:        ["relative", 1, "signed",   "V:17 _:15"],
  load29:        ["relative", 1, "signed",   "V[16:0] _:15 | V[28:17] _:4"],
  load42:        ["relative", 1, "signed",   "V[16:0] _:15 | V[41:17] _:7"],
  store17:       ["relative", 1, "signed",   "V[11:0] _:8 V[16:12] _:7"],
  store29:       ["relative", 1, "signed",   "V[11:0] _:8 V[16:12] _:7 | V[28:17] _:4"],
  store42:       ["relative", 1, "signed",   "V[11:0] _:8 V[16:12] _:7 | V[41:17] _:7"],

  high20:        ["high",     1, "signed",   "V:20 _:12"],
  high32:        ["high",     1, "signed",   "V[19:0] _:12 | V[31:20] _:4"],
  gotHigh:       ["high",     1, "signed",   "V:20 _:12"],
  gotLow:        ["low",      1, "either",   "V:12 _:20"],
  lowAdd:        ["low",      1, "either",   "V:12 _:20"],
  lowLoad:       ["low",      1, "signed",   "V:12 _:20"],
  lowStore:      ["low",      1, "signed",   "V[6:0] _:13 V[11:7] _:7"],
  longLowAdd:    ["low",      1, "either",   "V:12 _:20 | _:32"],
  longLowLoad:   ["low",      1, "signed",   "V:12 _:20 | _:32"],
  longLowStore:  ["low",      1, "signed",   "V[6:0] _:13 V[11:7] _:7 | _:32"],
} as const satisfies Record<string, Row>;

export type RelocationRole = keyof typeof relocationRoles;

export function isThroughGot(role: RelocationRole): boolean {
  return role === "gotHigh" || role === "gotLow";
}
