/** What the words among an instruction's operands mean, for an editor to show. */
import type { BranchType } from "./blocks/block-kinds.ts";
import type { Rounding } from "./meaning/meaning.ts";
import { bodyRegisterNamed } from "./operands/lanes.ts";
import { ggprWords } from "./operands/scalar.ts";
import { ggpr, ggprNames, isCalleeSaved } from "./registers/registers.ts";
import { isAmong } from "./shorthands/one-line-headers.ts";
import { roundings } from "./tiles/attributes.ts";
import { allTypes, isInteger } from "./tiles/data-types.ts";
import { layoutChanges, type TileLayout } from "./tiles/layouts.ts";

// biome-ignore format: a table
const branchTexts: Readonly<Record<BranchType, string>> = {
  FALL:   "The program goes on with the next block. A label after it is a fixup, where the program goes if the block faults.",
  DIRECT: "When the block ends, the program goes to the label.",
  COND:   "When the block ends, the program goes to the label if the block's `setc.*` condition holds, and otherwise to the next block.",
  CALL:   "When the block ends, the program calls the label. The block's `setret`, or `ra=label`, says where the call returns.",
  IND:    "When the block ends, the program goes to the address that its `setc.tgt` gives.",
  ICALL:  "When the block ends, the program calls the address that its `setc.tgt` gives. The block's `setret`, or `ra=label`, says where the call returns.",
  RET:    "When the block ends, the program returns to the address that its `setc.tgt` gives, which is usually `ra`.",
};

// biome-ignore format: a table
const keywordTexts: Readonly<Record<string, string>> = {
  "VS8":                 "The body may use two vector queues, `vt` and `vu`, which hold 8 registers.",
  "VS16":                "The body may use all four vector queues, `vt`, `vu`, `vm` and `vn`, which hold 16 registers. This is the default.",
  "DR":                  "The three loops count as one, so a group may span rows.",
  "MR":                  "Each row of `lb0` iterations starts a new group. This is the default.",
  "ra":                  "The label is where the call returns. This stands for a `setret` after the header.",
  "last":                "This is the last B.IOT of its header.",
  "M":                   "Sets `lb0`: in a product, the rows of the left matrix and of the result.",
  "N":                   "Sets `lb1`: in a product, the columns of the right matrix and of the result.",
  "K":                   "Sets `lb2`: in a product, the columns of the left matrix and the rows of the right one.",
  "Row ValidRow":        "How many rows hold data.",
  "ValidCol":            "How many columns hold data. The rest are padding.",
  "Col":                 "How many columns the matrix has.",
  "trap":                "The block traps once it has committed.",
  "atomic":              "The block takes effect entirely or not at all.",
  "aq":                  "Acquire: no later access to memory is seen before this block's.",
  "rl":                  "Release: every earlier access to memory is seen before this block's.",
  "aqrl":                "Both acquire and release: no access to memory passes this block in either direction.",
  "far":                 "The block is sent to another core to run.",
  "sat":                 "A result that is out of range becomes the nearest value of its type.",
  "Zero":                "A padding: what lies outside the valid area is set to zero.",
  "Max":                 "A padding: what lies outside the valid area is set to the type's greatest value.",
  "Min":                 "A padding: what lies outside the valid area is set to the type's least value.",
  "Null":                "No padding: what lies outside the valid area has no defined value. This is the default.",
  "EQ NE LT GT LE GE":   "A comparison: equal (`EQ`), unequal (`NE`), less (`LT`), greater (`GT`), at most (`LE`) or at least (`GE`).",
  "Byte0 Byte1 Byte2 Byte3": "Which byte of each element THISTOGRAM counts. Byte 0 is the lowest.",
  "BR":                  "A hint of whether the block's branch is likely to be taken. It changes no result.",
  "TEMP":                "A hint of how often the block runs. It changes no result.",
};

// biome-ignore format: a table
const modifierTexts: Readonly<Record<string, string>> = {
  "%tpcrel_hi":   "The high part of the distance from this `addtpc` to the symbol, in units of 4 KiB. `%tpcrel_lo` gives the rest.",
  "%tpcrel_hi32": "The high part of the distance from this `hl.addtpc` to the symbol, in units of 4 KiB. `%tpcrel_lo` gives the rest.",
  "%tpcrel_lo":   "The low part of the symbol's address, which completes what an `addtpc` with `%tpcrel_hi` has made.",
  "@got":         "The symbol's slot in the global offset table, which holds its address.",
  "@plt":         "The symbol itself, as programs are linked statically.",
};

const roundingTexts: Readonly<Partial<Record<Rounding, string>>> = {
  nearestEven: "to the nearest value, and a tie to the even one",
  towardZero: "toward zero",
  down: "down",
  up: "up",
  nearestAway: "to the nearest value, and a tie away from zero",
  toOdd: "an inexact result to the neighbour whose last bit is set",
  nearestUp: "to the nearest value, and a tie up",
};

const layoutTexts: Readonly<Record<TileLayout, string>> = {
  ND: "by rows",
  DN: "by columns",
  ZZ: "fractals by rows, each stored by rows",
  ZN: "fractals by rows, each stored by columns",
  NZ: "fractals by columns, each stored by rows",
  NN: "fractals by columns, each stored by columns",
};

/** Of a word that is no register, such as `COND`, `FP16` or `%tpcrel_hi`. It has no suffix, and any letter case. */
export function keywordText(word: string): string | undefined {
  const texts = { ...branchTexts, ...keywordTexts, ...modifierTexts };
  const [, text] =
    Object.entries(texts).find(([words]) => isAmong(word, words.split(" "))) ??
    [];
  return text ?? typeText(word) ?? layoutText(word) ?? roundingText(word);
}

function typeText(word: string): string | undefined {
  const type = allTypes.find(({ name, alias = name }) =>
    isAmong(word, [name, alias]),
  );
  if (!type) return undefined;

  const sign = type.name.startsWith("S") ? "signed" : "unsigned";
  const sort = isInteger(type) ? `${sign} integers` : "floating-point numbers";
  const packing = type.bits < 8 ? ", two to a byte" : "";
  return `A type of elements: ${sort} that take ${type.bits} bits${packing}.`;
}

function layoutText(word: string): string | undefined {
  const change = layoutChanges.find((at) => at && isAmong(word, [at.name]));
  if (!change) return undefined;

  const { from, to } = change;
  return from === to
    ? "The layout of the elements does not change. This is the default."
    : `Changes the layout from ${from} (${layoutTexts[from]}) to ${to} (${layoutTexts[to]}).`;
}

function roundingText(word: string): string | undefined {
  const [, mode] = roundings.find(([at]) => isAmong(word, at.split("|"))) ?? [];
  return mode && `Rounds ${roundingTexts[mode]}.`;
}

/** `name` is in lower case, with no suffix. `t` and `u` are tiles in a header, and scalars elsewhere. */
export function registerText(
  name: string,
  isInHeader: boolean,
): string | undefined {
  const index = ggprWords.findIndex((at) => at.split("|").includes(name));
  if (index >= 0) {
    const alias =
      ggprNames[index] === name ? "" : `It is \`${ggprNames[index]}\`. `;
    return alias + ggprText(index);
  }
  return (isInHeader ? bindingText(name) : undefined) ?? bodyRegisterText(name);
}

function ggprText(index: number): string {
  if (index === ggpr.zero)
    return "Always reads as 0, and drops what is written to it.";
  if (index === ggpr.sp)
    return "The stack pointer. The stack grows down, and a call keeps `sp`.";
  if (index === ggpr.ra)
    return "The return address, which `setret` sets before a call.";

  const general = "A general register (GGPR), which all blocks share.";
  if (isCalleeSaved(index)) return `${general} A call keeps it.`;
  if (index > ggpr.a7) return `${general} A call may change it.`;
  const result = index === ggpr.a0 ? ", and its result" : "";
  return `${general} It holds argument ${index - ggpr.a0 + 1} of a call${result}.`;
}

function bindingText(name: string): string | undefined {
  if (name === "acc")
    return "The accumulator, which holds the result of a matrix product until ACCCVT makes a tile of it.";
  if (name === "s")
    return "Scratch: a private tile for each group, which the body knows as `ts`.";
  if (/^d(#\d)?$/.test(name))
    return "A dependency, which orders blocks where no register or tile does. `d#1` is the newest block that wrote `d`.";

  const [, hand, age] = /^([tumn])(?:#(\d+))?$/.exec(name) ?? [];
  if (!hand) return undefined;
  const queue = `the hand ${hand.toUpperCase()}`;
  return age
    ? `${entryText("tile", Number(age), queue)} ${releaseText}`
    : `Pushes a new tile onto ${queue}, where later blocks read it as \`${hand}#1\`.`;
}

const releaseText = "A read without `.reuse` releases it.";

function entryText(what: string, age: number, queue: string): string {
  const pushes = age === 2 ? "one push" : `${age - 1} pushes`;
  return age === 1
    ? `The newest ${what} of ${queue}.`
    : `The ${what} of ${queue} that is ${pushes} older than the newest.`;
}

function bodyRegisterText(name: string): string | undefined {
  const register = bodyRegisterNamed(name);
  const [stem = name] = name.split("#");
  switch (register?.file) {
    case "queue": {
      const queue = `the scalar queue ${stem.toUpperCase()}`;
      return "distance" in register
        ? `${entryText("value", register.distance, queue)} Reading takes nothing off.`
        : `Pushes the result onto ${queue}, where later instructions read it as \`${stem}#1\`.`;
    }
    case "vector": {
      const queue = `the vector queue \`${stem}\``;
      return "distance" in register
        ? `${entryText("vector", register.distance, queue)} It has a value for each lane. ${releaseText}`
        : `Pushes a value for each lane onto ${queue}, where later instructions read it as \`${stem}#1\`.`;
    }
    case "input":
      return "A formal: the body's name for a GGPR that its header passes in. `ri0` is the first.";
    case "output":
      return "A formal: the body's name for a GGPR that its header takes a result in. `ro0` is the first.";
    case "inputTile":
      return "A formal: the address of an input tile of the header. `ta` is the first.";
    case "outputTile":
      return name === "ts"
        ? "A formal: the address of the group's scratch tile."
        : "A formal: the address of an output tile of the header. `to` is the first.";
    case "counter":
      return `The counter of the ${loopNames[register.dimension]} loop. Each lane has its own iteration, from 0 to \`lb${register.dimension}\` - 1.`;
    case "bound":
      return `A bound: how many times the ${loopNames[register.dimension]} loop of a body runs, or in a tile operation a dimension of the matrix. It is 1 unless the header sets it.`;
    case "mask":
    case "maskBit":
      return "The mask, with a bit for each lane. A lane acts only while its bit is set.";
    default:
      return undefined;
  }
}

const loopNames = ["innermost", "middle", "outermost"];
