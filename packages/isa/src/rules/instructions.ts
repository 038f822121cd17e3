/** C1 to C48: single instructions. */
import {
  differing,
  type Example,
  guarantee,
  type Rule,
  withBody,
} from "./rule.ts";
import { toNext } from "./structure.ts";

const inStd = (line: string): Example => ["BSTART.STD", line];

const fieldInSource = (
  name: string,
  wrong = "16, 8",
  right = "8, 8",
): Rule => ({
  text: `The ${name === "rev" ? "groups" : "field"} of l.${name} and v.${name} ${name === "rev" ? "fit" : "fits"} the width of the source.`,
  reason:
    "A lane holds only as many bits as its type, and what lies beyond them is not defined.",
  kinds: ["static"],
  ...differing(
    (field) => withBody(["VPAR body"], `v.${name} lc0.uh, ${field}, ->vt.h`),
    wrong,
    right,
  ),
});

const twinDestinations = (name: string, sample = `${name} a1, a2`): Rule => ({
  text: `The two destinations of ${name} differ.`,
  reason:
    "Both results are written at once, and which one a register would keep is not defined.",
  kinds: ["static"],
  ...differing(
    (second) => [
      name === "hl.qpop" ? "BSTART.SYS" : "BSTART.STD",
      `${sample}, ->a3, ${second}`,
    ],
    "a3",
    "a4",
  ),
});

/** `sample` reaches the address in a1. */
const aligned = (text: string, size: number, sample: string): Rule => ({
  text,
  reason:
    "An aligned access lies in one cache line, which hardware can hold for itself while it works.",
  kinds: ["trap"],
  ...differing(
    (offset) => ["BSTART.SYS", `addi a0, ${offset}, ->a1`, sample],
    size / 2,
    size,
  ),
});

const alignedCase = (
  sameAs: string,
  names: string,
  size: number,
  sample: string,
): Rule => ({
  ...aligned(`The address of ${names} is a multiple of ${size}.`, size, sample),
  sameAs: [sameAs],
});

const alignedPair = (name: string, size: number): Rule =>
  alignedCase("C35", name, size, `${name} [a1], a2, a3, a4, a5, ->a6, a7`);

const endsBlock = (name: string): Rule => ({
  text: `${name} is the last instruction of its block.`,
  reason:
    "It commits its block as BSTOP does, so nothing after it would belong to the block.",
  kinds: ["static"],
  wrong: ["BSTART.SYS", `${name} a1`, "addi zero, 1, ->a2"],
  right: ["BSTART.SYS", "addi zero, 1, ->a2", `${name} a1`],
});

const infiniteReason =
  "The result is infinite although the operands are not, and IEEE 754 has software told of that.";
const invalidReason =
  "No number is the result, and IEEE 754 has software told of that.";

// biome-ignore format: a table
export const instructionRules = () => ({
  "C1": {
    text: "c.movi does not write ra.",
    reason: "Those bits are the encoding of c.setret.",
    kinds: ["static"],
    ...differing(inStd, "c.movi 1, ->ra", "addi zero, 1, ->ra"),
  },
  "C2": {
    text: "setret writes ra and nothing else.",
    reason: "It has no field for a destination: with any other, its bits are another instruction.",
    kinds: ["static"],
    ...differing((to) => ["BSTART.STD CALL, next", `setret next, ->${to}`, "next:", "BSTART.STD"], "a1", "ra"),
  },
  "C3": {
    text: "setret stands in CALL and ICALL blocks only, and only once.",
    reason: "The predictor keeps a stack of return addresses, and pushes exactly one for each call.",
    kinds: ["static", "trap"],
    ...differing((branch) => [`BSTART.STD ${branch}, next`, "setret next", "next:", "BSTART.STD"], "DIRECT", "CALL"),
  },
  "C4": {
    text: "setc.tgt stands in IND, ICALL and RET blocks only, and only once.",
    reason: "Other blocks take their target from the header, and hardware acts on the first target that it is given.",
    kinds: ["static", "trap"],
    ...differing((branch) => toNext(`BSTART.STD ${branch}`, "setc.tgt a1"), "FALL", "IND"),
  },
  "C5": {
    text: "A setc condition stands in COND blocks only, and only once.",
    reason: "Other blocks would ignore it, and hardware acts on the first condition that it is given.",
    kinds: ["static", "trap"],
    ...differing((branch) => [`BSTART.STD ${branch}, next`, "setc.eq a1, a2", "next:", "BSTART.STD"], "DIRECT", "COND"),
  },
  "C6": guarantee(
    "An ordinary load or store may be unaligned.",
    "Packed data can then be read in place, with no help from software.",
  ),
  "C7": {
    text: "ssrget and ssrset reach system registers up to 0xfff. The others take hl.ssrget and hl.ssrset.",
    reason: "The 32-bit forms have 12 bits for the register's number.",
    kinds: ["static"],
    ...differing((name) => ["BSTART.SYS", `${name} 0x1f00, ->a1`], "ssrget", "hl.ssrget"),
  },
  "C8": {
    text: "rev reverses units of 1 to 32 bits in larger groups of 2 to 64, all powers of two.",
    reason: "Reversal is built from stages that each swap halves, so it has no other sizes.",
    kinds: ["static", "trap"],
    ...differing(inStd, "rev a1, 8, 8, ->a1", "rev a1, 64, 8, ->a1"),
  },
  "C9": fieldInSource("bxu"),
  "C10": fieldInSource("bxs"),
  "C11": fieldInSource("bic"),
  "C12": fieldInSource("bis"),
  "C13": fieldInSource("clz"),
  "C14": fieldInSource("ctz"),
  "C15": fieldInSource("bcnt"),
  "C16": fieldInSource("rev", "32, 8", "16, 8"),
  "C17": twinDestinations("hl.mul"),
  "C18": twinDestinations("hl.mulu"),
  "C19": twinDestinations("hl.madd", "hl.madd a1, a2, a5"),
  "C20": twinDestinations("hl.maddw", "hl.maddw a1, a2, a5"),
  "C21": twinDestinations("hl.div"),
  "C22": twinDestinations("hl.divu"),
  "C23": twinDestinations("hl.divw"),
  "C24": twinDestinations("hl.divuw"),
  "C25": twinDestinations("hl.rem"),
  "C26": twinDestinations("hl.remu"),
  "C27": twinDestinations("hl.remw"),
  "C28": twinDestinations("hl.remuw"),
  "C29": twinDestinations("a load of a pair", "hl.ldip [a0, 0]"),
  "C30": twinDestinations("a pre-indexed load", "hl.ldi.pr [a0, 8]"),
  "C31": twinDestinations("a post-indexed load", "hl.ldi.po [a0, 8]"),
  "C32": twinDestinations("hl.ccat", "hl.ccat a1, a2, 8"),
  "C33": twinDestinations("hl.ccatw", "hl.ccatw a1, a2, 8"),
  "C34": twinDestinations("hl.qpop", "hl.qpop a0"),
  "C35": aligned("An atomic access is aligned to its size.", 4, "lw.add [a1], a2, ->a3"),
  "C35.1": alignedCase("C35", "an atomic ld.* or sd.*", 8, "ld.add [a1], a2, ->a3"),
  "C35.2": alignedCase("C35", "an atomic lw.* or sw.*", 4, "lw.add [a1], a2, ->a3"),
  "C35.3": alignedCase("C35", "swapd", 8, "swapd [a1], a2, ->a3"),
  "C35.4": alignedCase("C35", "swapw", 4, "swapw [a1], a2, ->a3"),
  "C35.5": alignedCase("C35", "swaph", 2, "swaph [a1], a2, ->a3"),
  "C35.6": alignedCase("C35", "hl.casd", 8, "hl.casd [a1], a2, a3, ->a4"),
  "C35.7": alignedCase("C35", "hl.casw", 4, "hl.casw [a1], a2, a3, ->a4"),
  "C35.8": alignedCase("C35", "hl.cash", 2, "hl.cash [a1], a2, a3, ->a4"),
  "C35.9": alignedPair("l.casdp", 8),
  "C35.10": alignedPair("l.caswp", 4),
  "C35.11": alignedPair("l.cashp", 2),
  "C36": aligned("A load-reserved or store-conditional is aligned to its size.", 4, "sc.w a2, [a1], ->a3"),
  "C36.1": alignedCase("C36", "lr.d or sc.d", 8, "lr.d [a1], ->a3"),
  "C36.2": alignedCase("C36", "lr.w or sc.w", 4, "lr.w [a1], ->a3"),
  "C36.3": alignedCase("C36", "lr.h or sc.h", 2, "lr.h [a1], ->a3"),
  "C37": guarantee(
    "An instruction barrier leaves the caches of instructions and of headers as they are.",
    "Emptying them is slow, and has instructions of its own.",
  ),
  "C38": guarantee(
    "Of several acrc and acre in one block, the last one counts.",
    "Each only records a request, and the block acts on that record when it commits.",
  ),
  "C39": endsBlock("bwe"),
  "C40": endsBlock("bse"),
  "C41": endsBlock("bwt"),
  "C42": endsBlock("bwi"),
  "C43": {
    text: "No load or store reaches the memory of a hardware queue.",
    reason: "The queue's manager may hold newer entries than memory does, in a format of its own.",
    kinds: ["sanitizer"],
    ...differing(
      (look) => ["BSTART.SYS", "addi zero, 4, ->a1", "hl.qmt.i a0, a1, ->a2", "hl.qpush a0, a1, ->a2", look],
      "ldi [a0, 8], ->a3",
      "hl.qpop a0, ->a3, a4",
    ),
  },
  "C44": {
    text: "A hardware queue holds at most 1024 bytes of entries.",
    reason: "Its manager keeps positions in the queue in 10 bits.",
    kinds: ["trap"],
    ...differing((entries) => ["BSTART.SYS", `addi zero, ${entries}, ->a1`, "hl.qmt.i a0, a1, ->a2"], 129, 128),
  },
  "C45": guarantee("Dividing a finite number other than zero by zero sets the division-by-zero flag in CSTATE.", infiniteReason),
  "C46": guarantee("Dividing zero by zero, or infinity by infinity, sets the invalid-operation flag in CSTATE.", invalidReason),
  "C47": guarantee("The square root of a negative number sets the invalid-operation flag in CSTATE.", invalidReason),
  "C48": guarantee("The reciprocal of zero sets the division-by-zero flag in CSTATE.", infiniteReason),
} satisfies Record<string, Rule>);
