/**
 * The models see instructions through the assembler, which would hide a mistake
 * that it shared with the decoder. These words are put together by hand, where
 * the dialects or the ISA's sources differ on what the bits mean.
 */
import { describe, expect, it } from "vitest";
import {
  build,
  exit,
  loadConstant,
  registersOf,
  run,
  settings,
} from "./programs.ts";

const [a0, a1, a2, x0] = [2, 3, 4, 20];

/** The fields of a 32-bit instruction that reads a0 and writes x0. */
const word = (top, type, right, funct, opcode) =>
  (top << 27) |
  (type << 25) |
  (right << 20) |
  (a0 << 15) |
  (funct << 12) |
  (x0 << 7) |
  opcode;

describe.each(settings)("words in $dialect on $engine", (setting) => {
  const { dialect, engine } = setting;

  function execute(bits, inputs, header = "BSTART.STD") {
    const placeholder = "addi zero, 0, ->x0";
    const program = build(
      `BSTART.STD
      ${inputs.map((value, n) => loadConstant(value, `a${n}`)).join("\n")}
      ${header}
      here: ${placeholder}
      ${exit}`,
      dialect,
    );

    // The assembler would mark a `.word` as data, so the bits replace an instruction.
    const pc = program.symbols.get("here");
    const { address, bytes } = program.executable.sections.find(
      ({ name }) => name === ".text",
    );
    const view = new DataView(bytes.buffer, bytes.byteOffset);
    view.setInt32(Number(pc) - address, bits, true);

    const { ending, machine } = run(program, { engine });
    expect(ending).toEqual({ kind: "exit", status: 0 });
    return { pc, result: registersOf(machine).x0 };
  }

  it.each([3, -2])(
    "addtpc counts %i pages from its own address, or in llvm from the start of its page",
    (pages) => {
      const { pc, result } = execute((pages << 12) | (x0 << 7) | 0b0000111, []);

      const base = dialect === "llvm" ? pc - (pc % 4096n) : pc;
      expect(pc % 4096n).not.toBe(0n);
      expect(result).toBe(base + BigInt(4096 * pages));
    },
  );

  it("SrcRType is numbered by the dialect", () => {
    const right = 0x1_8000_0000n;
    const [sw, uw, neg] = [-0x8000_0000n, 0x8000_0000n, -right];
    const sums = [0, 1, 2, 3].map(
      (type) => execute(word(0, type, a1, 0, 0b0000101), [0n, right]).result,
    );

    expect(sums).toEqual(
      { manual: [right, sw, uw, neg], llvm: [sw, uw, neg, right] }[dialect],
    );
  });

  it("a true csel takes the source that the dialect says", () => {
    const [plain, taken] = { manual: [0, 10n], llvm: [3, 20n] }[dialect];
    const csel = word(a2, plain, a1, 0, 0b1110111);

    expect(execute(csel, [10n, 20n, 1n]).result).toBe(taken);
  });

  it("fcvtz numbers the signed types by the dialect", () => {
    const signedWord = { manual: 5, llvm: 9 }[dialect];
    const fcvtz = word(signedWord, 0, 0, 0b101, 0b1101011);
    const minusTwoToThe40 = 0xc270_0000_0000_0000n;

    expect(execute(fcvtz, [minusTwoToThe40], "BSTART.FP").result).toBe(
      -(2n ** 31n),
    );
  });
});
