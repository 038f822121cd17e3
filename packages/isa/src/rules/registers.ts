/** B1 to B21: registers. */
import { localStore } from "./lane-blocks.ts";
import { differing, guarantee, type Rule, withBody } from "./rule.ts";
import { namesNoGgpr } from "./structure.ts";
import { tileRules } from "./tile-blocks.ts";

const neverChanges = (text: string): Rule => ({
  ...localStore("VPAR"),
  text,
  sameAs: ["A6.10", "A7.10", "A8.9"],
});

// biome-ignore format: a table
export const registerRules = () => ({
  "B1": guarantee(
    "A block writes a tile as a whole, and no two blocks write the same one.",
    "Each output is a new tile, so writers never have to take turns.",
  ),
  "B2": guarantee(
    "No other block reads a tile until the block that makes it has committed.",
    "A reader then never sees a tile that is half made.",
  ),
  "B3": neverChanges("A tile is given its value once, and never overwritten."),
  "B4": guarantee(
    "No pointer reaches a tile: the addresses of a block's formals mean nothing outside it.",
    "Hardware is then free to place, move and copy tiles.",
  ),
  "B5": neverChanges("A tile is read-only once the block that made it has committed."),
  "B6": guarantee(
    "A tile is made by one block, and read by any number of them.",
    "A reader then waits for exactly one block, and readers never wait for each other.",
  ),
  "B7": {
    text: "A tile is not read after its release, nor before a block has made it.",
    reason: "A read without `.reuse` tells hardware that it may give the tile's space to another.",
    kinds: ["static", "trap"],
    ...differing(
      (first) => [
        "TLOAD <LB0:16, LB1:4, FP32>, [a0], ->T<256B>",
        `TABS <LB0:16, LB1:4, FP32>, ${first}, ->U<256B>`,
        "TSTORE <LB0:16, LB1:4, FP32>, T#1, [a0]",
      ],
      "T#1",
      "T#1.reuse",
    ),
  },
  "B8": {
    ...tileRules()["tile-size"],
    text: "A tile has one of a few sizes. The manual's page on tiles widens this rule's 512 B to 32 KB to 256 B to 256 KB.",
    sameAs: ["tile-size"],
  },
  "B9": guarantee(
    "Live tiles do not overlap.",
    "Writing a new tile must leave every other as it was.",
  ),
  "B10": {
    text: "Only a CUBE block writes ACC.",
    reason: "ACC lies inside the matrix unit, where no other unit can write.",
    kinds: ["static", "trap"],
    ...differing((to) => withBody([`VPAR body, ->${to}<1KB>`]), "ACC", "T"),
  },
  "B11": guarantee(
    "A GGPR keeps its value when it is read, and needs no `.reuse`.",
    "GGPRs are few and small, so nothing is gained by freeing one early.",
  ),
  "B12": { ...namesNoGgpr, sameAs: ["A10.4"] },
  "B13": guarantee(
    "An entry of T or U keeps its value when it is read, and needs no `.reuse`.",
    "An entry is small, and is freed anyway when four newer ones have pushed it out.",
  ),
  "B14": guarantee(
    "A vector register that is read without `.reuse` is released when that instruction ends.",
    "A vector register is large, and the sooner it is free, the more groups can run at once.",
  ),
  "B15": {
    text: "A vector register is not read after its release.",
    reason: "Its space may already hold a register of another group.",
    kinds: ["static", "trap"],
    ...differing(
      (first) => withBody(["VPAR body"], "v.addi lc0.uh, 1, ->vt.w", `v.addi ${first}.sw, 1, ->vu.w`, "v.addi vt#1.sw, 2, ->vu.w"),
      "vt#1",
      "vt#1.reuse",
    ),
  },
  "B16": {
    text: "A vector register is read at the width at which it was written.",
    reason: "Lanes are packed by their width, so at another width a lane would read the bits of its neighbours.",
    kinds: ["static", "trap"],
    ...differing((type) => withBody(["VPAR body"], "v.addi lc0.uh, 1, ->vt.w", `v.addi vt#1.${type}, 1, ->vt.d`), "sd", "sw"),
  },
  "B17": {
    text: "What B.DIM computes for a loop bound is from 0 to 65535.",
    reason: "The bounds and the counters are registers of 16 bits, and hardware drops the higher bits.",
    kinds: ["static", "trap"],
    wrong: withBody(["BSTART.VPAR", "B.DIM zero, 65536, ->lb0", "B.TEXT body"]),
    right: withBody(["BSTART.VPAR", "B.DIM zero, 256, ->lb0", "B.DIM zero, 256, ->lb1", "B.TEXT body"]),
  },
  "B18": {
    text: "Only B.DIM writes lb0, lb1 and lb2.",
    reason: "The bounds decide how many groups there are, which must be settled before the first one starts.",
    kinds: ["static"],
    wrong: withBody(["BSTART.VPAR", "B.TEXT body"], "addi zero, 4, ->lb0"),
    right: withBody(["BSTART.VPAR", "B.DIM zero, 4, ->lb0", "B.TEXT body"]),
  },
  "B19": {
    text: "No instruction writes lc0, lc1 or lc2.",
    reason: "The counters are not stored: hardware works them out from the place of each lane.",
    kinds: ["static"],
    ...differing((to) => withBody(["VPAR body"], `v.addi lc0.uh, 1, ->${to}.h`), "lc0", "vt"),
  },
  "B20": guarantee(
    "A comparison that writes p gives one bit for each lane.",
    "That is how lanes that disagree on a condition are told apart.",
  ),
  "B21": guarantee(
    "Any other instruction writes p as one scalar.",
    "A body can then save, combine and restore masks with ordinary arithmetic.",
  ),
} satisfies Record<string, Rule>);
