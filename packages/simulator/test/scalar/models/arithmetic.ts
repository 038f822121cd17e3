/** Sums, logic, shifts, moves and constants. */
import { testCase } from "../test-cases.ts";
import {
  modifiers,
  pairs,
  randomRows,
  s32,
  s64,
  signedField,
  singles,
  u32,
  u64,
  unsignedField,
} from "./operands.ts";

// biome-ignore format: a table
const operations = [
  ["add", ".neg", unsignedField, (a, b) => a + b],
  ["sub", ".neg", unsignedField, (a, b) => a - b],
  ["and", ".not", signedField,   (a, b) => a & b],
  ["or",  ".not", signedField,   (a, b) => a | b],
  ["xor", ".not", signedField,   (a, b) => a ^ b],
];

const widths = [
  { w: "", bits: 6, signed: s64, unsigned: u64 },
  { w: "w", bits: 5, signed: s32, unsigned: u32 },
];

/** The 16-bit forms can only push their result. */
export const fromQueue = { after: "addi t#1, 0, ->x0" };
export const throughQueue = {
  ...fromQueue,
  before: "BSTART.STD; addi a0, 0, ->t",
};

export function* arithmetic(random) {
  for (const [name, inversion, field, operate] of operations) {
    for (const { w, signed } of widths) {
      yield testCase(name + w, "a0, a1, ->x0", pairs(random), ([a, b]) =>
        signed(operate(a, b)),
      );

      for (const suffix of ["", ".sw", ".uw", inversion]) {
        for (const shift of unsignedField(random, 5)) {
          yield testCase(
            name + w,
            `a0, a1${suffix}<<${shift}, ->x0`,
            randomRows(random, 12, 2),
            ([a, b]) => signed(operate(a, modifiers[suffix](b) * 2n ** shift)),
          );
        }
      }

      for (const [prefix, width] of Object.entries({ "": 12, "hl.": 24 })) {
        for (const value of field(random, width)) {
          yield testCase(
            `${prefix}${name}i${w}`,
            `a0, ${value}, ->x0`,
            singles(random),
            ([a]) => signed(operate(a, value)),
          );
        }
      }
    }

    if (name === "xor") continue;
    const model = ([a, b]) => operate(a, b);
    yield testCase(`c.${name}`, "a0, a1, ->t", pairs(random), model, fromQueue);
  }

  for (const value of signedField(random, 5)) {
    const operands = `a0, ${value}, ->t`;
    const model = ([a]) => a + value;
    yield testCase("c.addi", operands, singles(random), model, fromQueue);
  }
  for (const value of unsignedField(random, 32)) {
    const operands = `a0, ${value}, ->x0`;
    yield testCase("l.addli", operands, singles(random), ([a]) => a + value);
  }
}

export function* shifts(random) {
  for (const { w, bits, signed, unsigned } of widths) {
    const directions = {
      sll: (a, count) => a * 2n ** count,
      srl: (a, count) => unsigned(a) / 2n ** count,
      sra: (a, count) => signed(a) >> count,
    };

    for (const [name, shift] of Object.entries(directions)) {
      yield testCase(name + w, "a0, a1, ->x0", pairs(random), ([a, b]) =>
        signed(shift(a, BigInt.asUintN(bits, b))),
      );
      for (const count of unsignedField(random, bits)) {
        const operands = `a0, ${count}, ->x0`;
        yield testCase(`${name}i${w}`, operands, singles(random), ([a]) =>
          signed(shift(a, count)),
        );
      }
    }
  }

  for (const count of unsignedField(random, 5)) {
    const operands = `t#1, ${count}, ->t`;
    const left = ([a]) => a << count;
    const right = ([a]) => u64(a) >> count;
    yield testCase("c.slli", operands, singles(random), left, throughQueue);
    yield testCase("c.srli", operands, singles(random), right, throughQueue);
  }
}

export function* moves(random) {
  yield testCase("c.movr", "a0, ->x0", singles(random), ([a]) => a);

  for (const [letter, bits] of Object.entries({ b: 8, h: 16, w: 32 })) {
    const rows = singles(random);
    const signed = ([a]) => BigInt.asIntN(bits, a);
    const unsigned = ([a]) => BigInt.asUintN(bits, a);
    yield testCase(`c.sext.${letter}`, "a0, ->t", rows, signed, fromQueue);
    yield testCase(`c.zext.${letter}`, "a0, ->t", rows, unsigned, fromQueue);
  }
}

export function* constants(random, dialect) {
  const pagesOn = (count, pc) =>
    (dialect === "llvm" ? pc - (pc % 4096n) : pc) + count * 4096n;
  const upperShift = { manual: 32n, llvm: 0n }[dialect];

  // biome-ignore format: a table
  const forms = [
    ["c.movi",    signedField,   5,  (value) => value],
    ["lui",       signedField,   20, (value) => value * 4096n],
    ["hl.lui",    signedField,   32, (value) => value << upperShift],
    ["hl.lis",    signedField,   32, (value) => value],
    ["hl.liu",    unsignedField, 32, (value) => value],
    ["addtpc",    signedField,   20, pagesOn],
    ["hl.addtpc", signedField,   32, pagesOn],
  ];

  for (const [mnemonic, field, width, model] of forms) {
    for (const value of field(random, width)) {
      yield testCase(mnemonic, `${value}, ->x0`, [[]], (_, { pc }) =>
        model(value, pc),
      );
    }
  }
}
