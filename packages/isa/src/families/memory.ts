/**
 * Scalar loads, stores and prefetches: each size, times each way to give an
 * offset, times each use of the address.
 */
import type { Dialect } from "../dialects.ts";
import { type Form, family, type Written } from "../encoding/form.ts";
import type { FieldValues } from "../encoding/layout.ts";
import type { RelocationRole } from "../encoding/relocation-roles.ts";
import { names } from "../encoding/spelling.ts";
import type { ExpressionLike } from "../meaning/expressions.ts";
import * as op from "../meaning/expressions.ts";
import type { Expression } from "../meaning/meaning.ts";
import { immediate, label, type NumberOperand } from "../operands/numbers.ts";
import {
  both,
  destination,
  fixedShift,
  inBrackets,
  inertSuffix,
  left,
  modifiedRight,
  result,
  right,
  secondResult,
  shamt,
  source,
  third,
} from "../operands/scalar.ts";
import {
  type Access,
  dotted,
  loads,
  opcodes,
  scalings,
  stores,
} from "./accesses.ts";
import {
  immediateBits,
  immediateStoreBits,
  modifiedBits,
  threeRegisterBits,
} from "./formats.ts";

type BaseAndOffset = [base: Expression, offset: ExpressionLike];

/** One access with one way to give its offset, from which all its forms follow. */
interface Addressing extends Access {
  /** `lw` or `lwi`. */
  readonly stem: string;
  readonly mark: string;
  readonly bits: string;
  readonly fixed: FieldValues;
  readonly address: Written<BaseAndOffset>;
  /** In the 32-bit form, if that also takes the low part of an address. */
  readonly shortAddress?: Written<BaseAndOffset>;
  /** Whether a 48-bit prefix has more bits of the offset. */
  readonly isImmediate: boolean;
}

function scaledIndex(
  dialect: Dialect,
  shift: NumberOperand,
): Written<Expression> {
  const inverse = dialect.negatesIndexes ? (["neg"] as const) : [];
  return modifiedRight(dialect, ["sw", "uw", ...inverse], shift);
}

/** Which address is accessed by the forms that also give back base + offset. */
// biome-ignore format: a table
const indexings = [
  { mark: "pr", use: 0b10, summary: "pre-indexed",  at: (at: BaseAndOffset) => op.add(...at) },
  { mark: "po", use: 0b11, summary: "post-indexed", at: ([base]: BaseAndOffset) => base },
];

export function memoryForms(dialect: Dialect): Form[] {
  return [
    ...loadAddressings(dialect).flatMap(loadForms),
    ...storeAddressings(dialect).flatMap(storeForms),
    ...symbolForms(dialect),
    ...prefetchForms(dialect),
  ];
}

function shiftedIndex(dialect: Dialect): Written<BaseAndOffset> {
  return inBrackets(both(left, scaledIndex(dialect, shamt)));
}

function immediateOffset(
  base: Written<Expression>,
  unit: number,
  lowPart?: RelocationRole,
): Written<BaseAndOffset> {
  const relocations =
    lowPart && unit === 1 ? { "%tpcrel_lo": lowPart } : undefined;
  return inBrackets(
    both(base, immediate("imm", "signed", { unit, relocations })),
  );
}

function loadAddressings(dialect: Dialect): Addressing[] {
  const indexed = shiftedIndex(dialect);
  return [
    ...loads.map((access) => ({
      ...access,
      stem: access.name,
      mark: "",
      bits: modifiedBits,
      fixed: { opcode: opcodes.loadIndexed, funct: access.funct },
      address: indexed,
      isImmediate: false,
    })),
    ...scalings(loads).map((access) => ({
      ...access,
      stem: `${access.name}i`,
      bits: immediateBits,
      fixed: { opcode: access.loadOpcode, funct: access.funct },
      address: immediateOffset(left, access.unit),
      shortAddress: immediateOffset(left, access.unit, "lowLoad"),
      isImmediate: true,
    })),
  ];
}

function storeAddressings(dialect: Dialect): Addressing[] {
  return scalings(stores).flatMap((access): Addressing[] => {
    const funct = access.storeFunct;
    const shift = fixedShift(Math.log2(access.unit));
    const index = scaledIndex(dialect, shift);
    return [
      {
        ...access,
        stem: access.name,
        bits: threeRegisterBits,
        fixed: { opcode: opcodes.storeIndexed, funct, RegDst: 0 },
        address: inBrackets(both(left, index)),
        isImmediate: false,
      },
      {
        ...access,
        stem: `${access.name}i`,
        bits: immediateStoreBits,
        fixed: { opcode: opcodes.storeImmediate, funct },
        address: immediateOffset(right, access.unit),
        shortAddress: immediateOffset(right, access.unit, "lowStore"),
        isImmediate: true,
      },
    ];
  });
}

type PlainForm = [mnemonic: string, bits: string, Written<BaseAndOffset>];

/** The 32-bit form, and the 48-bit one with a longer immediate. */
function plainForms(way: Addressing): PlainForm[] {
  const { stem, mark, bits, address, shortAddress = address } = way;
  const name = dotted(stem, mark);
  const long: PlainForm = [
    `hl.${name}`,
    `${bits} | imm[21:12] 001110`,
    address,
  ];
  return [[name, bits, shortAddress], ...(way.isImmediate ? [long] : [])];
}

function offsetBits({ isImmediate }: Addressing): string {
  return isImmediate ? "imm[16:12]" : "00000";
}

function loadForms(way: Addressing): Form[] {
  const { stem, mark, bits, fixed, address, size, signed, summary } = way;
  const get = (at: ExpressionLike): Expression => op.load(at, size, signed);
  const double = {
    bits: `${bits} | RegDst1:5 ${offsetBits(way)} use:2 1110`,
    fixed,
    operands: [address, result, secondResult],
  } as const;

  // biome-ignore format: tables
  return [
    ...plainForms(way).flatMap(([mnemonic, figure, written]) =>
      family({ bits: figure, fixed, operands: [written, result] }, [
        [mnemonic, {}, summary, (at, to) => to(get(op.add(...at)))],
      ])),
    ...family(double, [
      [dotted(`hl.${stem}p`, mark), { use: 0b01 }, `${summary}, and the next one`,
        (at, first, second) => [first(get(op.add(...at))), second(get(op.add(op.add(...at), size)))]],
    ]),
    ...family(double, indexings.map((indexing) =>
      [dotted(`hl.${stem}`, mark, indexing.mark), { use: indexing.use }, `${summary}, ${indexing.summary}`,
        (at, data, next) => [data(get(indexing.at(at))), next(op.add(...at))]],
    )),
  ];
}

function storeForms(way: Addressing): Form[] {
  const { stem, mark, bits, fixed, address, size, summary } = way;
  const data = way.isImmediate ? left : third;

  // biome-ignore format: tables
  return [
    ...plainForms(way).flatMap(([mnemonic, figure, written]) =>
      family({ bits: figure, fixed, operands: [data, written] }, [
        [mnemonic, {}, summary, (value, at) => op.store(op.add(...at), size, value)],
      ])),
    ...family({
      bits: `${bits} | ${offsetBits(way)} SrcD1:5 011110`,
      fixed,
      operands: [data, source("SrcD1"), address],
    }, [
      [dotted(`hl.${stem}p`, mark), {}, `${summary}, and the next one`,
        (first, second, at) => [op.store(op.add(...at), size, first), op.store(op.add(op.add(...at), size), size, second)]],
    ]),
    ...family({
      bits: `${bits} | RegDst1:5 ${offsetBits(way)} use:2 1110`,
      fixed,
      operands: [data, address, destination("RegDst1")],
    }, indexings.map((indexing) =>
      [dotted(`hl.${stem}`, mark, indexing.mark), { use: indexing.use }, `${summary}, ${indexing.summary}`,
        (value, at, next) => [op.store(indexing.at(at), size, value), next(op.add(...at))]],
    )),
  ];
}

/** Accesses to a symbol, at a distance in bytes from the instruction. */
function symbolForms(dialect: Dialect): Form[] {
  type Reach = [name: string, prefix: string, RelocationRole, RelocationRole];
  // biome-ignore format: a table
  const reaches: Reach[] = [
    ["",    "",                         "load17", "store17"],
    ["hl.", " | offset[28:17] 1110",    "load29", "store29"],
    ["l.",  " | offset[41:17] 0001111", "load42", "store42"],
  ];
  if (!dialect.encoding.hasLongForms) reaches.pop();

  return reaches.flatMap(([name, prefix, loadRelocation, storeRelocation]) => {
    const wider = name ? undefined : (mnemonic: string) => `hl.${mnemonic}`;

    // biome-ignore format: tables
    return [
      ...family({
        bits: `offset[16:0] funct:3 RegDst:5 0111001${prefix}`,
        operands: [inBrackets(label(loadRelocation)), result],
        wider,
      }, loads.map(({ name: stem, funct, size, signed, summary }) =>
        [`${name}${stem}.pcr`, { funct }, `${summary} from a symbol`, (at, to) => to(op.load(at, size, signed))],
      )),
      ...family({
        bits: `offset[11:0] SrcL:5 funct:3 offset[16:12] 1101001${prefix}`,
        operands: [left, inBrackets(label(storeRelocation))],
        wider,
      }, stores.map(({ name: stem, funct, size, summary }) =>
        [`${name}${stem}.pcr`, { funct }, `${summary} to a symbol`, (value, at) => op.store(at, size, value)],
      )),
    ];
  });
}

function prefetchForms(dialect: Dialect): Form[] {
  const level = inertSuffix(
    names(".l1, .l2 or .l3", "level", [".l1", ".l2", ".l3"]),
  );

  // biome-ignore format: a table
  const ways = [
    ["prf",  "",  modifiedBits,  opcodes.loadIndexed,  "00000",      shiftedIndex(dialect)],
    ["prfi", "u", immediateBits, opcodes.loadUnscaled, "imm[16:12]", immediateOffset(left, 1)],
  ] as const;

  return ways.flatMap(([stem, mark, bits, opcode, offset, address]) => {
    const fixed = { opcode, funct: 0b111 };
    const long = `${bits} | level:5 ${offset} use:2 1110`;

    // biome-ignore format: tables
    return [
      ...family({ bits, fixed, operands: [address] }, [
        [dotted(stem, mark), {}, "Prefetch", () => []],
      ]),
      ...family({ bits: long, fixed, operands: [address, level] }, [
        [dotted(`hl.${stem}`, mark), { use: 0, RegDst: 0 }, "Prefetch into one cache", () => []],
      ]),
      ...family({ bits: long, fixed, operands: [address, result, level] }, [
        [dotted(`hl.${stem}`, mark, "a"), { use: 1 }, "Prefetch, and give the address", (at, to) => to(op.add(...at))],
      ]),
    ];
  });
}
