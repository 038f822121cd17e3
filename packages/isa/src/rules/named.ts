/** What the manual requires of code without numbering it. */
import { differing, type Example, type Rule, withBody } from "./rule.ts";

const freeing = ["BSTART.STD CALL, free, ra=1f", "addi s0, 0, ->a0", "1:"];
const clearing = "MSET [s0, zero, s1]";

/** These lines, with s1 bytes from `malloc` at s0. */
// biome-ignore format: a line per block
const withHeapBlock = (...lines: Example): Example => [
  "BSTART.STD CALL, malloc, ra=1f", "addi zero, 64, ->s1", "addi s1, 0, ->a0", "1:",
  "BSTART.STD", "addi a0, 0, ->s0",
  ...lines,
];

// biome-ignore format: a table
export const namedRules = () => ({
  "bad-target": {
    text: "A branch, call, return or fixup lands on the start of a block. A call of address 0, as of a weak function that nothing defines, is an error only when it is made.",
    reason: "Only a header says what kind of block follows, and where it goes next.",
    kinds: ["static", "trap"],
    wrong: ["BSTART.STD DIRECT, next", "BSTART.STD", "next:", "addi zero, 1, ->a1"],
    right: ["BSTART.STD DIRECT, next", "next:", "BSTART.STD", "addi zero, 1, ->a1"],
  },
  "bad-body": {
    text: "B.TEXT lands on a body, which ends in BSTOP and which its branches do not leave.",
    reason: "A group can only run a body and stop. Going on to another block is for the header to do, once for all groups.",
    kinds: ["static", "trap"],
    wrong: withBody(["VPAR body", "done:", "BSTART.STD"], "j done"),
    right: withBody(["VPAR body", "BSTART.STD"], "j done", "done:"),
  },
  "scratch": {
    text: "Scratch is the second output tile of its block, or the first of at most two.",
    reason: "The body reaches scratch through ts, which is the same formal as to1.",
    kinds: ["static", "trap"],
    ...differing((outputs) => withBody([`VPAR body, ->${outputs}`]), "S<1KB>, T<1KB>, U<1KB>", "T<1KB>, S<1KB>, U<1KB>"),
  },
  "vector-queues": {
    text: "The body of a VS8 block uses at most two vector queues.",
    reason: "Hardware sets aside vector registers for each group as the header asks, and VS8 asks for eight.",
    kinds: ["static", "trap"],
    ...differing(
      (mode) => withBody([`VPAR body, <${mode}>`], "v.addi lc0.uh, 1, ->vt.w", "v.addi lc0.uh, 2, ->vu.w", "v.add vt#1.sw, vu#1.sw, ->vm.w"),
      "VS8",
      "VS16",
    ),
  },
  "unset-dimension": {
    text: "A header that sets a dimension to no purpose also sets each one whose counter its body reads.",
    reason: "The counter of a dimension that is not set stays 0, so every iteration would work on the same elements.",
    kinds: ["static"],
    ...differing((dimension) => withBody([`VPAR body, <${dimension}:64>`], "v.addi lc0.uh, 1, ->vt.w"), "LB1", "LB0"),
  },
  "contiguous": {
    text: "An address with the `lc0` term has a base and an offset that all lanes of a group share.",
    reason: "The term promises that the lanes reach one run of bytes, so hardware computes one address for them all.",
    kinds: ["static", "trap"],
    ...differing(
      (address) => withBody(["MPAR body, <LB0:64>, [a0]"], `v.lw [${address}], ->vt.w`),
      "ri0.ud, lc0<<2, lc0.uh<<2",
      "ri0.ud, lc0.uh<<3",
    ),
  },
  "bridge": {
    text: "A bridged load is read by one bridged store of its width and by nothing else, and a bridged store stores nothing else.",
    reason: "Bridged data goes straight between memory and a tile, and never reaches a vector register.",
    kinds: ["static", "trap"],
    ...differing(
      (store) => withBody(["MPAR body, <LB0:64>, [a0], ->T<256B>"], "v.lwi.brg [ri0.ud, lc0<<2, 0], ->vt.w", `${store} vt#1.sw, [to, lc0<<2, 0]`),
      "v.swi.local",
      "v.swi.brg.local",
    ),
  },
  "number-format": {
    text: "A floating-point number is read, moved and stored whole, in the format in which it was made. The scalar of a tile operation fits the operation's type, an input of a body fits the float that it is read as, and the scale of an integer ACC is an integer.",
    reason: "Registers hold bits and no format. Only a conversion changes a number's format: a narrower destination cuts its bits, and another type reads them as another number.",
    kinds: ["static", "trap"],
    ...differing(
      (lines) => withBody(["MPAR body, <LB0:64>, [a0]"], "v.lwi [ri0.ud, lc0<<2, 0], ->vt.w", ...lines),
      ["v.fabs vt#1.fs, ->vt.h"],
      ["v.fabs vt#1.fs, ->vt.w", "v.fcvt.fp322fp16 vt#1.fs, ->vt.h"],
    ),
  },
  "runs-once": {
    text: "A `v.*` instruction works in every lane. One that takes effect once for its group, or keeps only the result of lane 0, is written `l.*`.",
    reason: "The two names have the same bits, and the operands decide how often those run. Only the name in the source says which was meant.",
    kinds: ["static", "trap"],
    ...differing((to) => withBody(["VPAR body, <LB0:64>"], `v.addi lc0.uh, 1, ->${to}.w`), "t", "vt"),
  },
  "address-space": {
    text: "A load or store says `.local` if its address is computed from a tile's formal, and only then.",
    reason: "Tiles and memory have separate addresses, and `.local` alone says which an address is.",
    kinds: ["static", "trap"],
    ...differing((store) => withBody(["MPAR body, <LB0:64>, ->T<256B>"], `${store} lc0.uh, [to, lc0<<2, 0]`), "v.swi", "v.swi.local"),
  },
  "descriptor": {
    text: "Descriptors follow the header of a block that uses them; B.TEXT comes last, the last B.IOT says `last`, and B.HINT is not repeated.",
    reason: "Hardware starts a block as soon as its header is complete, and must be able to tell when that is.",
    kinds: ["static", "trap"],
    wrong: withBody(["BSTART.VPAR", "B.TEXT body", "B.DIM zero, 64, ->lb0"]),
    right: withBody(["BSTART.VPAR", "B.DIM zero, 64, ->lb0", "B.TEXT body"]),
  },
  "frame": {
    text: "A frame template names GGPRs from a0 to x3, and its frame has 8 bytes for each of them.",
    reason: "The registers are kept at the top of the frame. What does not fit lies below sp, where the next call overwrites it.",
    kinds: ["static"],
    ...differing((size) => [`FENTRY [ra ~ s1], sp!, ${size}`, `FEXIT [ra ~ s1], sp!, ${size}`], 16, 24),
  },
  "lane-dependence": {
    text: "Iterations that depend on each other through memory or a tile are in different groups.",
    reason: "The lanes of a group take each step together, so the result would change with the number of lanes.",
    kinds: ["sanitizer"],
    ...differing((bounds) => withBody([`VSEQ body, <${bounds}>, ->T<256B>`], "v.add lc0.uh, lc1.uh, ->vt.w", "v.swi.local vt#1.sw, [to, 0]"), "LB0:8", "LB0:1, LB1:8"),
  },
  "unwritten": {
    text: "A byte of a tile or of a call's array, or an entry of a queue, is written before it is read.",
    reason: "Hardware clears none of them, so the read would give whatever was there before.",
    kinds: ["static", "sanitizer"],
    ...differing((source) => withBody(["VPAR body"], "v.addi lc0.uh, 1, ->vt.w", `v.addi ${source}.sw, 1, ->vt.w`), "vt#2", "vt#1"),
  },
  "out-of-bounds": {
    text: "An access of a lane, a tile block or a template stays in the object that its base points into: a symbol, or a block from `malloc`. No access goes against the protection of a page.",
    reason: "Hardware knows nothing of objects, and would read or overwrite whatever lies next in memory.",
    kinds: ["sanitizer"],
    ...differing((rows) => withBody([`MPAR body, <LB0:64, LB1:${rows}>, [a0]`], "v.lw [ri0.ud, lc0<<2, lc1.uh<<8], ->vt.w"), 33, 32),
  },
  "use-after-free": {
    text: "A lane, a tile block or a template reaches no block that `free` or `realloc` has taken back. No access reaches a page that has been unmapped.",
    reason: "The allocator keeps its own records in such a block, and may hand it out again.",
    kinds: ["sanitizer"],
    wrong: withHeapBlock(...freeing, clearing),
    right: withHeapBlock(clearing, ...freeing),
  },
  "misread-tile": {
    text: "A body computes on the elements of a tile as the type that they have, and a tile block reads a body's floats in their format.",
    reason: "A tile is only bytes to hardware, which would take the bits of one format for a number of another.",
    kinds: ["sanitizer"],
    ...differing(
      (type) => withBody([`TLOAD <LB0:64, ${type}>, [a0], ->T<256B>`, "VPAR body, <LB0:64>, T#1"], "v.lwi.local [ta, lc0<<2, 0], ->vt.w", "v.fabs vt#1.fs, ->vt.w"),
      "S32",
      "FP32",
    ),
  },
  "missing-argument": {
    text: "A function that `--call` starts reads only the argument registers that it was passed, or has written.",
    reason: "The others hold zero in the simulator, and whatever the caller left there in a real program.",
    kinds: ["sanitizer"],
    ...differing((register) => ["BSTART.STD", `ldi [a0, 0], ->${register}`, "addi a1, 1, ->a3"], "a2", "a1"),
  },
  "template-count": {
    text: "MCOPY and MSET take at most 65535 bytes.",
    reason: "The manual promises no more of one template, and leaves a longer run to a loop.",
    kinds: ["static"],
    ...differing((count) => ["BSTART.STD", `hl.liu ${count}, ->a2`, "MSET [a0, a1, a2]"], 65536, 8192),
  },
  "atomic-block": {
    text: "An atomic block reaches only one aligned unit of 16 bytes, and holds no tlb instruction.",
    reason: "Hardware keeps that one unit to itself until the block commits, and can undo nothing else.",
    kinds: ["trap"],
    ...differing((offset) => ["BSTART.STD", "B.CATR atomic", "ldi [a0, 0], ->t", `sdi t#1, [a0, ${offset}]`], 16, 8),
  },
  "no-header": {
    text: "Every instruction stands in a block or in a separated body.",
    reason: "Hardware fetches, predicts and commits by blocks, and has no way to run an instruction outside one.",
    kinds: ["static"],
    wrong: ["BSTART.STD", "BSTOP", "addi zero, 1, ->a1"],
    right: ["BSTART.STD", "addi zero, 1, ->a1", "BSTOP"],
  },
  "illegal-instruction": {
    text: "Code holds only instructions of its dialect, with operands and types that they define.",
    reason: "Other bits are reserved, and trap so that a later edition can give them a meaning.",
    kinds: ["static", "trap"],
    wrong: ["BSTART.STD", "addi zero, 1, ->a1", ".word 0xffffffff, 0xffffffff"],
    right: ["BSTART.STD", "addi zero, 1, ->a1"],
  },
} satisfies Record<string, Rule>);
