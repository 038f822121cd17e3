/** Template blocks: one instruction each, whose steps the hardware supplies. */
import type { Dialect } from "../dialects.ts";
import {
  type Form,
  family,
  type Instruction,
  type Written,
} from "../encoding/form.ts";
import { literal, names, type Spelling } from "../encoding/spelling.ts";
import {
  brackets,
  choice,
  refused,
  sequence,
  word,
} from "../encoding/syntax.ts";
import * as op from "../meaning/expressions.ts";
import type { Effect, Expression } from "../meaning/meaning.ts";
import { asNumber, fieldOf, immediate } from "../operands/numbers.ts";
import {
  ggprSpelling,
  ggprWords,
  readScalar,
  source,
  writeScalar,
} from "../operands/scalar.ts";
import { ggpr, ggprNames } from "../registers/registers.ts";

function savable(field: string): Spelling {
  const words = ggprWords.map((name, code) =>
    code < ggpr.a0 ? undefined : name,
  );
  return names("a GGPR from a0 (r2) to x3 (r23)", field, words);
}

// These two are read only to be refused, so no message offers them.
const unsavable = literal(ggprWords.slice(0, ggpr.a0).join("|"), "");
const anyGgpr = literal(ggprWords.join("|"), "");

const unsavableRange = refused(
  choice(
    { kind: "range", first: unsavable, last: anyGgpr },
    { kind: "range", first: anyGgpr, last: unsavable },
  ),
  "frame",
  "leave zero and sp out of it: the template moves sp by itself",
  "a frame's range starts and ends at GGPRs from a0 (r2) to x3 (r23)",
);

/** `[ra ~ s1], sp!`. A range that ends below its start wraps from x3 to a0. */
const savedRegisters: Written<number[]> = {
  syntax: sequence(
    brackets(
      choice(
        { kind: "range", first: savable("first"), last: savable("last") },
        unsavableRange,
      ),
    ),
    { kind: "writeback", spelling: literal("sp|r1") },
  ),
  value: (instruction) => {
    const first = fieldOf(instruction, "first") - ggpr.a0;
    const last = fieldOf(instruction, "last") - ggpr.a0;
    const ring = ggprNames.length - ggpr.a0;
    const length = ((last - first + ring) % ring) + 1;
    return Array.from({ length }, (_, at) => ggpr.a0 + ((first + at) % ring));
  },
};

const frameSize = asNumber(immediate("size", "unsigned", { unit: 8 }));

export function opensFrame({ mnemonic }: Form): boolean {
  return mnemonic === "FENTRY";
}

/** In bytes, the frame that FENTRY opens, and what its registers take of that. */
export function frameOf(
  instruction: Instruction,
): { readonly size: number; readonly saveArea: number } | undefined {
  if (!opensFrame(instruction.form)) return undefined;
  return {
    size: frameSize.value(instruction),
    saveArea: 8 * savedRegisters.value(instruction).length,
  };
}

const sp = readScalar(ggpr.sp);

/** The first register of a range lies just below the top of its frame. */
const slot = (top: Expression, index: number): Expression =>
  op.add(top, -8 * (index + 1));

function enter(saved: number[], size: number): Effect[] {
  return [
    ...saved.map((register, at) =>
      op.store(slot(sp, at), 8, readScalar(register)),
    ),
    writeScalar(ggpr.sp)(op.sub(sp, size)),
  ];
}

function leave(saved: number[], size: number): Effect[] {
  const top = op.add(sp, size);
  return [
    ...saved.map((register, at) =>
      writeScalar(register)(op.load(slot(top, at), 8, true)),
    ),
    writeScalar(ggpr.sp)(top),
  ];
}

const registerList = ["RegSrc0", "RegSrc1", "RegSrc2"].map((field) =>
  source(field, ggprSpelling(field)),
);

const threeRegisters: Written<Expression[]> = {
  syntax: brackets(...registerList.map(({ syntax }) => syntax)),
  value: (instruction) => registerList.map(({ value }) => value(instruction)),
};

const traceMark: Written<undefined> = {
  syntax: word(
    names("TRACE.begin or TRACE.end", "end", ["TRACE.begin", "TRACE.end"]),
  ),
  value: () => undefined,
};

/** What the third operand of the templates ESAVE and ERCOV selects. */
export const contextKinds = { queues: 0, separated: 1 } as const;

export function templateForms(dialect: Dialect): Form[] {
  const onMemory = {
    role: "template",
    bits: "RegSrc2:5 0 dma:1 RegSrc1:5 RegSrc0:5 funct:3 000000110001",
    operands: [threeRegisters],
  } as const;

  // biome-ignore format: tables
  return [
    ...family({
      role: "template",
      bits: "size[6:0] last:5 first:5 funct:3 size[11:7] 1000001",
      operands: [savedRegisters, frameSize],
    }, [
      ["FENTRY",   { funct: 0b000 }, "Open a frame and save registers",     enter],
      ["FEXIT",    { funct: 0b001 }, "Restore registers and close a frame", leave],
      ["FRET.RA",  { funct: 0b010 }, "Close a frame, and return to ra as it was before",
        (saved, size) => [...leave(saved, size), op.setTarget(readScalar(ggpr.ra))]],
      ["FRET.STK", { funct: 0b011 }, "Close a frame, and return to the first value saved in it",
        (saved, size) => [...leave(saved, size), op.setTarget(op.load(slot(op.add(sp, size), 0), 8, true))]],
    ]),
    ...family({ ...onMemory, fixed: { dma: 0 } }, [
      ["MCOPY", { funct: 0b000 }, "Copy bytes: [to, from, count]",  (list) => op.perform("copyMemory", ...list)],
      ["MSET",  { funct: 0b001 }, "Fill bytes: [to, value, count]", (list) => op.perform("setMemory", ...list)],
      ["ESAVE", { funct: 0b010 }, "Save a block's state: [to, length, kind]",      (list) => op.perform("saveContext", ...list)],
      ["ERCOV", { funct: 0b011 }, "Restore a block's state: [from, length, kind]", (list) => op.perform("restoreContext", ...list)],
    ]),
    ...(dialect.encoding.hasDma ? family(onMemory, [
      ["MCOPY.D", { funct: 0b000, dma: 1 }, "Copy bytes by DMA: [to, from, count]", (list) => op.perform("copyMemory", ...list)],
    ]) : []),
    ...family({ role: "template", bits: "reserved:16 end:1 001000000110011", operands: [traceMark] }, [
      ["B.HINT", {}, "An empty block that marks the start or end of a trace", () => []],
    ]),
  ];
}
