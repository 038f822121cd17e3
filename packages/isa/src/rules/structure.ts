/** A10 to A18: separated, template and coupled blocks, and what each branch needs. */
import {
  differing,
  type Example,
  guarantee,
  type Rule,
  withBody,
} from "./rule.ts";
import { coupled } from "./scalar-blocks.ts";

const loadTile = "TLOAD <LB0:16, LB1:4, FP32>, [a0], ->T<256B>";

export const namesNoGgpr: Rule = {
  text: "A separated body names no GGPR.",
  reason:
    "Later blocks change the GGPRs while the body still runs. Its formals are copies, taken at the header.",
  kinds: ["static", "trap"],
  ...differing(
    (line) => withBody(["VPAR body, [a1]"], line),
    "addi a1, 1, ->t",
    "l.addi ri0.ud, 1, ->t.d",
  ),
};

/** A block that goes on at `next`, whose address is in a1. */
export const toNext = (...block: Example): Example => [
  "BSTART.STD",
  "addtpc %tpcrel_hi(next), ->t",
  "addi t#1, %tpcrel_lo(next), ->a1",
  ...block,
  "next:",
  "BSTART.STD",
];

const needsTarget = (subject: string, branch: string): Rule => ({
  text: `${subject} ${branch} block sets its target with setc.tgt.`,
  reason: `The header says only that the block ${branch === "RET" ? "returns. Not even ra is read unasked" : "jumps. Where to is known when the block runs"}.`,
  kinds: ["static", "trap"],
  wrong: toNext(`BSTART.STD ${branch}`),
  right: toNext(`BSTART.STD ${branch}`, "setc.tgt a1"),
});

// biome-ignore format: a table
export const structureRules = () => ({
  "A10": guarantee(
    "A separated block keeps its header and its body apart.",
    "Headers stay dense for the unit that schedules blocks, and several can share one body.",
  ),
  "A10.1": {
    text: "GGPRs enter and leave a separated block through B.IOR, and no output is named twice.",
    reason: "Hardware learns from the header alone which blocks wait for which, before it fetches any body.",
    kinds: ["static", "trap"],
    ...differing((inputs) => withBody([`VPAR body, [${inputs}]`], "v.add ri0.sw, ri1.sw, ->vt.w"), "a1", "a1, a2"),
  },
  "A10.2": {
    text: "Tiles enter and leave a separated block through B.IOT.",
    reason: "Hardware finds a block's input tiles and makes room for its outputs before the body starts.",
    kinds: ["static", "trap"],
    ...differing(
      (tiles) => withBody([`VPAR body, <LB0:64>${tiles}`], "v.swi.local lc0.uh, [to, lc0<<2, 0]"),
      "",
      ", ->T<256B>",
    ),
  },
  "A10.3": {
    text: "A separated body reaches tiles through their formals.",
    reason: "A name such as T#1 changes its meaning with each new tile, and later blocks make tiles while the body runs.",
    kinds: ["static"],
    ...differing(
      (base) => withBody([loadTile, "VPAR body, <LB0:64>, T#1"], `v.lwi.local [${base}, lc0<<2, 0], ->vt.w`),
      "m#1",
      "ta",
    ),
  },
  "A10.4": namesNoGgpr,
  "A10.5": {
    text: "A separated body writes each of RO0 to RO3 at most once.",
    reason: "Each group hands over one value for an output, and hardware passes it on as soon as it is written.",
    kinds: ["static", "trap"],
    ...differing(
      (second) => withBody(["BSTART.VPAR", "B.IOR [], [a1]", "B.IOR [], [a2]", "B.TEXT body"], "v.rdadd lc0.uh, ->ro0.d", `v.rdmax lc0.uh, ->${second}.d`),
      "ro0",
      "ro1",
    ),
  },
  "A10.6": {
    text: "A separated body holds no 16- or 48-bit instruction.",
    reason: "The units that run bodies fetch whole 32-bit words.",
    kinds: ["static", "trap"],
    ...differing((line) => withBody(["VPAR body"], line), "c.movi 1, ->t", "addi zero, 1, ->t"),
  },
  "A10.7": {
    ...coupled("STD"),
    text: "STD, SYS and FP blocks are never separated.",
    sameAs: ["A3.3", "A4.3", "A5.3"],
  },

  "A11": guarantee(
    "A template block is a header alone, for which hardware makes the body.",
    "Common sequences, such as a function's entry or a copy, then take one instruction.",
  ),
  "A11.1": guarantee(
    "The number of steps of a template block follows from its inputs.",
    "Hardware can then issue all the steps without waiting for the result of any.",
  ),
  "A11.2": guarantee(
    "Each step of a template block follows from its inputs and the number of the step.",
    "A template that was interrupted can then go on from that number.",
  ),
  "A11.3": guarantee(
    "The addresses that a template block reaches follow from its inputs.",
    "Hardware can then order its accesses beforehand, and never has to undo one.",
  ),
  "A11.4": {
    text: "The source and the destination of MCOPY do not overlap, counted in units of 8 bytes.",
    reason: "The copy moves whole units in any order, so it could read one that it has already overwritten.",
    kinds: ["static", "trap", "sanitizer"],
    ...differing(
      (distance) => ["BSTART.STD", `addi a0, ${distance}, ->a1`, "addi zero, 64, ->a2", "MCOPY [a1, a0, a2]"],
      32,
      64,
    ),
  },

  "A12": guarantee(
    "A coupled block has its instructions straight after its header.",
    "Short scalar blocks then need no pointer to a body, and are fetched in one stream.",
  ),
  "A12.1": {
    text: "Vector, memory and tile blocks are never coupled.",
    reason: "They go to other units, which do not see the instructions that follow a header.",
    kinds: ["static", "trap"],
    wrong: [loadTile, "addi a0, 256, ->a1"],
    right: [loadTile, "BSTART.STD", "addi a0, 256, ->a1"],
  },
  "A12.2": {
    text: "A coupled block holds no B.TEXT.",
    reason: "A block has one body, and that of a coupled block is what follows its header.",
    kinds: ["static", "trap"],
    wrong: withBody(["BSTART.STD", "B.TEXT body", "addi zero, 1, ->a1"]),
    right: ["BSTART.STD", "addi zero, 1, ->a1"],
  },
  "A12.3": guarantee(
    "A coupled block takes instructions of 16, 32, 48 and 64 bits.",
    "Scalar code is most of a program, so its size matters most.",
  ),
  "A12.4": guarantee(
    "A coupled block may read and write one GGPR again and again.",
    "Its instructions run once and in order, so each read has one latest write.",
  ),

  "A13": {
    text: "A CALL block has a setret, straight after its header.",
    reason: "The predictor takes the return address from that place as it reads the header, long before the block runs.",
    kinds: ["static", "trap"],
    wrong: ["BSTART.STD CALL, next", "addi zero, 1, ->a1", "next:", "BSTART.STD"],
    right: ["BSTART.STD CALL, next", "setret next", "addi zero, 1, ->a1", "next:", "BSTART.STD"],
  },
  "A14": {
    text: "A COND block sets its condition with a setc instruction.",
    reason: "There are no flags that last from one block to the next, so only the block itself can decide its branch.",
    kinds: ["static", "trap"],
    ...differing((line) => ["BSTART.STD COND, next", line, "next:", "BSTART.STD"], "cmp.eq a1, a2, ->t", "setc.eq a1, a2"),
  },
  "A15": needsTarget("An", "IND"),
  "A16": {
    text: "An ICALL block has a setc.tgt, and a setret straight after its header.",
    reason: "The header gives neither the target nor the return address, and the predictor wants the latter at once.",
    kinds: ["static", "trap"],
    wrong: toNext("BSTART.STD ICALL", "setc.tgt a1"),
    right: toNext("BSTART.STD ICALL", "setret next", "setc.tgt a1"),
  },
  "A17": needsTarget("A", "RET"),
  "A18": {
    text: "Only a FALL block has a fixup target.",
    reason: "A header has one field for a target. It is free for a fixup only where the block does not branch.",
    kinds: ["static"],
    ...differing(
      (branch) => [`BSTART.STD ${branch}, fixup`, "ldi [a0, 0], ->a1", "next:", "BSTART.STD", "fixup:", "BSTART.STD"],
      "DIRECT, next",
      "FALL",
    ),
  },
} satisfies Record<string, Rule>);
