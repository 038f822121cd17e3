/**
 * Statements that stand for a few instructions. None needs a scratch register:
 * each step builds on the result of the one before.
 */
import type { Dialect } from "../dialects.ts";

/** An operand of one of those instructions. */
export type StepOperand =
  | bigint
  | { readonly word: string }
  /** The statement's first operand, perhaps under a modifier. */
  | { readonly given: "input"; readonly modifier?: string }
  /** The statement's destination, with its arrow or as a source. */
  | { readonly given: "result" | "partialResult" };

export type Step = readonly [mnemonic: string, ...operands: StepOperand[]];

/** Where a statement stands. */
export interface Surroundings {
  readonly dialect: Dialect;
  /** A10.6: a separated body holds no 48-bit instruction. */
  readonly isInBody: boolean;
}

export interface PseudoInstruction {
  /** How it is written. */
  readonly usage: string;
  readonly summary: string;
  /** A `constant` is known at its line. */
  readonly input?: "constant" | "operand";
  readonly hasResult?: boolean;
  readonly steps: (where: Surroundings, constant: bigint) => readonly Step[];
}

const input = { given: "input" } as const;
const result = { given: "result" } as const;
const partial = { given: "partialResult" } as const;
const zero = { word: "zero" };

/** By mnemonic. */
export const pseudoInstructions: ReadonlyMap<string, PseudoInstruction> =
  new Map<string, PseudoInstruction>(
    Object.entries({
      li: {
        usage: "li constant, ->destination",
        summary: "Load a 64-bit constant",
        input: "constant",
        hasResult: true,
        steps: (where, value) => load(where, BigInt.asIntN(64, value)),
      },
      la: {
        usage: "la symbol, ->destination",
        summary: "Load an address",
        input: "operand",
        hasResult: true,
        steps: () => [
          ["addtpc", { ...input, modifier: "%tpcrel_hi" }, result],
          ["addi", partial, { ...input, modifier: "%tpcrel_lo" }, result],
        ],
      },
      mv: {
        usage: "mv source, ->destination",
        summary: "Copy a register",
        input: "operand",
        hasResult: true,
        steps: () => [["addi", input, 0n, result]],
      },
      call: {
        usage: "call function",
        summary: "A whole block that calls a function",
        input: "operand",
        // The call returns past the two bytes of the setret and the two of the BSTOP.
        steps: () => [
          ["C.BSTART", { word: "CALL" }, input],
          ["c.setret", 4n],
          ["C.BSTOP"],
        ],
      },
      ret: {
        usage: "ret",
        summary: "A whole block that returns to the address in ra",
        steps: () => [
          ["C.BSTART", { word: "RET" }],
          ["c.setc.tgt", { word: "ra" }],
          ["C.BSTOP"],
        ],
      },
    } satisfies Record<string, PseudoInstruction>),
  );

const isSigned = (bits: number, value: bigint): boolean =>
  BigInt.asIntN(bits, value) === value;
const isUnsigned = (bits: number, value: bigint): boolean =>
  BigInt.asUintN(bits, value) === value;

function loadAtOnce(
  { dialect, isInBody }: Surroundings,
  value: bigint,
): Step | undefined {
  if (isUnsigned(12, value)) return ["addi", zero, value, result];
  if (isUnsigned(12, -value)) return ["subi", zero, -value, result];
  if (isSigned(32, value) && value % 4096n === 0n)
    return ["lui", value >> 12n, result];
  if (isInBody) {
    const fits = dialect.encoding.hasLongForms && isUnsigned(32, value);
    return fits ? ["l.addli", zero, value, result] : undefined;
  }

  if (isSigned(32, value)) return ["hl.lis", value, result];
  if (isUnsigned(32, value)) return ["hl.liu", value, result];

  const shift = BigInt(dialect.hlLuiShift);
  const upper = value >> shift;
  const isUpper = upper << shift === value && isSigned(32, upper);
  return isUpper ? ["hl.lui", upper, result] : undefined;
}

/** How many low bits each of these adds, and its length in bytes. */
// biome-ignore format: a table
const additions = [
  { mnemonic: "addi",    bits: 12, size: 4 },
  { mnemonic: "hl.addi", bits: 24, size: 6 },
  { mnemonic: "l.addli", bits: 32, size: 8 },
];

/**
 * Materializes a constant by recursive search. One that no instruction holds is a simpler one,
 * shifted left or with low bits added: 2^40 + 5 is 2^40, then `addi 5`. The fewest steps win.
 */
function load(where: Surroundings, value: bigint): Step[] {
  const step = loadAtOnce(where, value);
  if (step) return [step];

  const zeros = BigInt((value & -value).toString(2).length - 1);
  const shifted = (): Step[] => [
    ...load(where, value >> zeros),
    ["slli", partial, zeros, result],
  ];
  if (zeros >= 12n) return shifted();

  const sums = additions
    .filter(({ size }) => size !== 6 || !where.isInBody)
    .filter(({ size }) => size !== 8 || where.dialect.encoding.hasLongForms)
    .map(({ mnemonic, bits }): Step[] => {
      const low = BigInt.asUintN(bits, value);
      return [...load(where, value - low), [mnemonic, partial, low, result]];
    });
  const ways = zeros > 0n ? [shifted(), ...sums] : sums;
  return ways.reduce((best, way) => (way.length < best.length ? way : best));
}
