/** Runs single floating-point instructions, each from a CSTATE of its own. */
import { hex } from "@linx/diagnostics";
import { build, exit, run } from "../scalar/programs.ts";
import { operandsFor } from "./operands.ts";

/** As the manual numbers them. */
export const modes = ["RNE", "RTZ", "RDN", "RUP"];
export const flags = { NV: 1, DZ: 2, OF: 4, UF: 8, NX: 16 };

const firstRow = 0x4800_0000;
/** The code, CSTATE and three operands. The results take the place of the last two. */
const rowWords = 5;

/** The fast engine interprets what touches CSTATE, so the instruction has a block to itself. */
const driver = `
  BSTART.STD
  lui ${firstRow >> 12}, ->s0
  ldi [s0, 8], ->s1
next:
  BSTART.STD
  ssrget CSTATE, ->s2
  ssrset s1, CSTATE
  BSTART.STD IND
  sdi s2, [s0, -8]
  ldi [s0, 0], ->t
  setc.tgt t#1
done:
  ${exit}`;

const blockOf = (text, number) => `
code${number}:
  BSTART.FP DIRECT, next
  hl.ldip [s0, 16], ->a0, a1
  ldi [s0, 32], ->a2
  ${text}
  sdi x0, [s0, 24]
  addi s0, ${8 * rowWords}, ->s0
  ldi [s0, 8], ->s1`;

/**
 * Returns a function that runs cases of these instructions on an engine. A case has
 * `text`, `operands`, `mode` and the flags `before`, and gives `value` and `flags`.
 */
export function runnerOf(texts, dialect = "manual") {
  const program = build([driver, ...texts.map(blockOf)].join("\n"), dialect);
  const codes = new Map(
    texts.map((text, at) => [text, program.symbols.get(`code${at}`)]),
  );

  return (cases, engine) => {
    const table = new BigUint64Array(rowWords * (cases.length + 1));
    cases.forEach(({ text, operands, mode, before }, row) => {
      const state = BigInt((mode << 5) | before) << 32n;
      table.set([codes.get(text), state, ...operands], rowWords * row);
    });
    table[rowWords * cases.length] = program.symbols.get("done");

    const bytes = new Uint8Array(table.buffer);
    const patches = [{ address: firstRow, bytes }];
    const { ending, machine } = run(program, { engine, patches });
    if (ending.kind !== "exit") throw new Error(ending.finding.message);

    bytes.set(machine.memory.bytes(BigInt(firstRow), bytes.length));
    return cases.map((_, row) => ({
      value: table[rowWords * row + 3],
      flags: Number(table[rowWords * row + 4] >> 32n) & 31,
    }));
  };
}

/** Translated code does the work itself only in the default mode with NX set, so a third start so. */
export function randomCase(random, variant) {
  const isSettled = random.oneIn(3);
  return {
    variant,
    text: variant.text,
    operands: operandsFor(random, variant),
    mode: isSettled ? 0 : random.below(modes.length),
    before: isSettled || random.oneIn(8) ? flags.NX : 0,
  };
}

/** The first few cases whose outcomes differ, in words. */
export function differences(cases, actual, expected) {
  const words = (outcome) => {
    const names = Object.keys(flags).filter((at) => outcome.flags & flags[at]);
    return `${hex(outcome.value)} [${names}]`;
  };
  const wrong = [...cases.keys()].filter(
    (at) =>
      actual[at].value !== expected[at].value ||
      actual[at].flags !== expected[at].flags,
  );

  return wrong.slice(0, 5).map((at) => {
    const { text, operands, mode } = cases[at];
    return `${text} on ${operands.map((bits) => hex(bits))} in ${modes[mode] ?? mode}: ${words(actual[at])}, not ${words(expected[at])}`;
  });
}
