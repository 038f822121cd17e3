/** Words for what has no expression that could be printed. */
import type { Descriptor } from "./encoding/form.ts";
import type { IntrinsicName } from "./meaning/meaning.ts";
import type { TileIntrinsic } from "./tiles/operation.ts";

/** Each intrinsic's operands, and what it does with them. */
// biome-ignore format: a table
export const intrinsicTexts: Readonly<Record<IntrinsicName, readonly [operands: string, does: string]>> = {
  readSystemRegister:  ["number",               "gives the value of a system register."],
  writeSystemRegister: ["number, value",        "sets a system register."],
  ownSystemRegister:   ["number",               "gives the number of the present level's own copy of a system register, or the number itself where all levels share one."],
  readBlockArgument:   ["word",                 "gives a word of BARG: 0 is the block's address, 1 its target, and 2 its other fields."],
  systemCall:          ["request",              "calls a higher privilege level when the block commits. Request 1 is a system call, which the simulator serves if no handler does: its number is in a7, or in x1 in the linxv5 dialect."],
  enterPrivilege:      ["request",              "returns to the level in ECSTATE and the place in EBPC and ETPC, when the block commits. Request 1 restores the block's arguments too."],
  breakpoint:          ["number",               "traps to the debugger."],
  assert:              ["value",                "traps if the value is zero."],
  sendEvent:           ["control",              "puts the control word in MSGBCR, and sends the message that it describes."],
  waitForEvent:        ["value",                "sleeps until an event comes or an interrupt is taken."],
  waitForInterrupt:    ["value",                "sleeps until an enabled interrupt is pending."],
  waitForTime:         ["ticks",                "sleeps for so many ticks of TIME, or until an interrupt is taken."],
  loadReserved:        ["address, size",        "gives the signed value of so many bytes, and reserves them."],
  storeConditional:    ["address, size, value", "stores and gives 0 if the bytes are still reserved, or else gives 1. The reservation ends."],
  copyMemory:          ["to, from, count",      "copies so many bytes."],
  setMemory:           ["to, value, count",     "fills so many bytes with the low byte of the value."],
  saveContext:         ["to, length, kind",     "saves state in a buffer: the T and U queues for kind 0, and the interrupted separated block for kind 1."],
  restoreContext:      ["from, length, kind",   "restores state that ESAVE saved with the same kind."],
  queueManage:         ["queue, capacity, initialise, suspend, resume", "does to a hardware queue what its flags ask, and gives a status."],
  queuePush:           ["queue, value, atFront", "adds an entry to a hardware queue, and gives a status."],
  queuePop:            ["queue",                "removes the front entry of a hardware queue, and gives a status."],
  queueFront:          ["queue",                "gives the front entry of a hardware queue, or 0 if none can be taken."],
};

const restoring =
  "Loads the registers from first to last, downwards from sp + size - 8, and adds size to sp.";
const wrapping = "A range that ends below its start wraps from x3 to a0.";

/** By mnemonic, the meanings that have no one formula, because their shape depends on the operands. */
// biome-ignore format: a table
export const meaningTexts: Readonly<Record<string, string>> = {
  "FENTRY":   `Stores the registers from first to last, downwards from sp - 8, and subtracts size from sp. ${wrapping}`,
  "FEXIT":    `${restoring} ${wrapping}`,
  "FRET.RA":  `${restoring} The block returns to what ra held before. ${wrapping}`,
  "FRET.STK": `${restoring} The block returns to the first value loaded. ${wrapping}`,
  "c.ssrget": "Pushes onto T the value of TP, of GP, or of the present level's EBSTATEP.",
  "hl.ccat":  "Rotates the 128 bits SrcL:SrcR left by shamt. RegDst gets the high half, and RegDst1 the low one.",
  ...Object.fromEntries(["rev", "v.rev", "l.rev"].map((mnemonic) => [
    mnemonic,
    "Cuts SrcL into groups of imms bits, and reverses the order of the units of imml bits in each. Both are powers of two, and a unit is smaller than a group.",
  ])),
};

// biome-ignore format: a table
export const descriptorTexts: Readonly<Record<Descriptor["kind"], string>> = {
  dimension:  "Sets lb0, lb1 or lb2 to the low 16 bits of its value. They bound the loops of a separated block, and give a tile operation its shape.",
  registers:  "The GGPRs become the block's next inputs, from ri0 on, and its next output, from ro0 on. `zero` is a gap.",
  tiles:      "The tiles become the block's next inputs, from `ta` on, and a new tile its next output, from `to` on. An input without `.reuse` is released. The last B.IOT says `last`.",
  body:       "The block runs the code at the label once for each group of iterations. B.TEXT is the last descriptor of its header.",
  control:    "Says how the block runs. With `dr` a group may span rows, with `trap` the block traps once it has committed, and with `atomic` a trap undoes all that it has done.",
  data:       "Says how a tile operation reads and writes its data. Each operation takes only some of the attributes.",
  dependency: "Orders this block with others where no register or tile does. `d#1` is the newest block that wrote `d`.",
  hint:       "Advises the hardware, and changes no result.",
};

// biome-ignore format: a table
export const tileIntrinsicTexts: Readonly<Record<TileIntrinsic, string>> = {
  load:        "Reads the valid area from memory, a line every `stride` bytes from `base`, into the output's layout, and pads the rest.",
  store:       "Writes the valid area to memory, a line every `stride` bytes from `base`. Several source tiles are joined.",
  move:        "Copies the valid area into the output's layout, and pads the rest.",
  copy:        "Copies every byte, with what is remembered of them.",
  gather:      "Element (i, j) is loaded from base + offsets[i, j], where the offset counts bytes.",
  scatter:     "Element (i, j) is stored at base + offsets[i, j], where the offset counts bytes.",
  drain:       "Multiplies ACC by the scale, converts it to the second type and writes it in the output's layout. A second output gets the maximum of each row. ACC is then free.",
  gatherRows:  "out[i, j] is matrix[indices[i, j], j].",
  scatterRows: "out[indices[i, j], j] is matrix[i, j].",
  transpose:   "out[j, i] is matrix[i, j].",
  reshape:     "The output has the source's bytes, and the shape that the bounds give.",
  histogram:   "out[i, v] counts the elements of row i whose chosen byte is at most v, and whose higher bytes match the filter.",
  save:        "The first output gets the registers of the interrupted separated block, and each further one the contents of one of its output tiles.",
  restore:     "The interrupted separated block gets its registers from the first source, and the contents of its output tiles from up to four more.",
};
