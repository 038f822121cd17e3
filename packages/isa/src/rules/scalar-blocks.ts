/** A1 to A5: the order of a program, and the three kinds of scalar block. */
import { differing, guarantee, type Rule, withBody } from "./rule.ts";

type Kind = "STD" | "SYS" | "FP";

const subject = (kind: Kind): string =>
  `${kind === "SYS" ? "A" : "An"} ${kind} block`;

const takesAllBranches = (kind: Kind): Rule =>
  guarantee(
    `${subject(kind)} takes all seven branch types.`,
    "Ordinary code ends a block wherever it branches, and needs no extra block to do so.",
  );

const noTiles = (kind: Kind): Rule => ({
  text: `${subject(kind)} reaches GGPRs, system registers and memory, never tiles or lanes.`,
  reason: "The scalar unit has no path to the tile registers, and no lanes.",
  kinds: ["static", "trap"],
  wrong: [`BSTART.${kind}`, "B.IOT last, ->t<256B>"],
  right: ["TLOAD <LB0:16, LB1:4, FP32>, [a0], ->T<256B>"],
});

export const coupled = (kind: Kind): Rule => ({
  text: `${subject(kind)} is always coupled.`,
  reason:
    "Scalar instructions are fetched in one stream with their headers, so there is nothing to fetch a body from elsewhere.",
  kinds: ["static", "trap"],
  wrong: withBody([`BSTART.${kind}`, "B.TEXT body"], "addi zero, 1, ->t"),
  right: [`BSTART.${kind}`, "addi zero, 1, ->t"],
});

const noBranch = (kind: Kind): Rule => ({
  text: `${subject(kind)} holds no branch.`,
  reason:
    "Scalar control flow is predicted from headers alone, so a block runs straight from its start to its end.",
  kinds: ["static", "trap"],
  wrong: [
    `BSTART.${kind}`,
    "b.eq a0, zero, done",
    "addi zero, 1, ->a1",
    "done:",
    "BSTOP",
  ],
  right: [
    "BSTART.STD COND, done",
    "setc.eq a0, zero",
    `BSTART.${kind}`,
    "addi zero, 1, ->a1",
    "done:",
    "BSTART.STD",
  ],
});

const addsFloats = (kind: Kind): string[] => [
  `BSTART.${kind}`,
  "fadd.fd a1, a2, ->a3",
];

// biome-ignore format: a table
export const scalarBlockRules = () => ({
  "A1": guarantee(
    "Effects appear in program order, and accesses to one address keep their order.",
    "Hardware may run blocks out of order, and commits them in order so that no program can tell.",
  ),
  "A2": guarantee(
    "A block may hold any number of instructions, and run any number of times.",
    "A block only marks the scope of private state. It is no buffer that could fill up.",
  ),
  "A3": {
    text: "An STD block holds no floating-point instruction.",
    reason: "The header alone sends a block to a unit, and the one for STD blocks computes with integers.",
    kinds: ["static", "trap"],
    ...differing(addsFloats, "STD", "FP"),
  },
  "A3.1": takesAllBranches("STD"),
  "A3.2": noTiles("STD"),
  "A3.3": coupled("STD"),
  "A3.4": noBranch("STD"),
  "A4": {
    text: "System and privilege instructions belong in a SYS block.",
    reason: "They change the state in which other blocks run, and only a SYS block is kept in order with those.",
    kinds: ["static", "trap"],
    ...differing((kind) => [`BSTART.${kind}`, "fence.d rw, rw"], "STD", "SYS"),
  },
  "A4.1": {
    text: "A SYS block only falls through.",
    reason: "Its commit may itself send control elsewhere, so its header has no room for a branch.",
    kinds: ["static"],
    wrong: ["BSTART.SYS DIRECT, next", "fence.d rw, rw", "next:", "BSTART.STD"],
    right: ["BSTART.SYS", "fence.d rw, rw", "BSTART.STD DIRECT, next", "next:", "BSTART.STD"],
  },
  "A4.2": noTiles("SYS"),
  "A4.3": coupled("SYS"),
  "A4.4": noBranch("SYS"),
  "A5": {
    text: "Scalar floating-point instructions belong in an FP block.",
    reason: "The header alone sends a block to a unit, and only the one for FP blocks has scalar floating point.",
    kinds: ["static", "trap"],
    ...differing(addsFloats, "SYS", "FP"),
  },
  "A5.1": takesAllBranches("FP"),
  "A5.2": noTiles("FP"),
  "A5.3": coupled("FP"),
  "A5.4": noBranch("FP"),
} satisfies Record<string, Rule>);
