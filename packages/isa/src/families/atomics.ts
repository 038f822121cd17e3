/** Atomic accesses. With one core, each is a load and a store with nothing in between. */
import type { Dialect } from "../dialects.ts";
import { type Form, family } from "../encoding/form.ts";
import { flags } from "../encoding/spelling.ts";
import type { Binary } from "../meaning/expressions.ts";
import * as op from "../meaning/expressions.ts";
import type { Effect, Expression, IntegerType } from "../meaning/meaning.ts";
import {
  both,
  inBrackets,
  inertSuffix,
  left,
  result,
  right,
  secondResult,
  source,
  third,
} from "../operands/scalar.ts";

export const ordering = inertSuffix(flags({ aq: "aq", rl: "rl", far: "f" }));
const storeOrdering = inertSuffix(flags({ rl: "rl", far: "f" }));

const bits = "0 kind:3 far:1 aq:1 rl:1 SrcR:5 SrcL:5 funct:3 RegDst:5 0001011";
const system = { class: "system", bits } as const;
const address = inBrackets(left);

/** In the order of their `kind` codes. */
const sizes = [..."bhwd"].map((letter, kind) => ({
  letter,
  kind,
  size: 1 << kind,
}));

type Update = readonly [name: string, summary: string, Binary, signed: boolean];

/** In the order of their `kind` codes. */
// biome-ignore format: a table
const updates: readonly Update[] = [
  ["add",  "sum",              op.add,  true],
  ["and",  "and",              op.and,  true],
  ["or",   "or",               op.or,   true],
  ["xor",  "exclusive or",     op.xor,  true],
  ["smax", "signed maximum",   op.maxS, true],
  ["smin", "signed minimum",   op.minS, true],
  ["umax", "unsigned maximum", op.maxU, false],
  ["umin", "unsigned minimum", op.minU, false],
];

/** The old value at an address, and the store that replaces it. */
export function readModifyWrite(
  at: Expression,
  { bits, signed }: IntegerType,
  operand: Expression,
  combine: Binary,
): [old: Expression, update: Effect] {
  const size = bits / 8;
  const checked = op.aligned(at, size, "C35");
  const old = op.load(checked, size, signed);
  return [
    old,
    op.store(checked, size, combine(old, op.extend(operand, bits, signed))),
  ];
}

export function atomicForms(dialect: Dialect): Form[] {
  return [
    ...updateForms("w", 32, 0b010),
    ...updateForms("d", 64, 0b100),
    ...reservationForms(),
    ...swapForms(),
    ...(dialect.encoding.hasLongForms ? pairForms() : []),
  ];
}

function updateForms(letter: string, bits: number, funct: number): Form[] {
  // biome-ignore format: tables
  return updates.flatMap(([name, summary, combine, signed], kind) => [
    ...family({ ...system, operands: [address, right, result, ordering] }, [
      [`l${letter}.${name}`, { kind, funct }, `Atomic ${summary}, giving the old value`, (at, r, to) => {
        const [old, update] = readModifyWrite(at, { bits, signed }, r, combine);
        return [update, to(old)];
      }],
    ]),
    ...family({ ...system, operands: [address, right, storeOrdering] }, [
      [`s${letter}.${name}`, { kind, funct: funct + 1, aq: 0, RegDst: 0 }, `Atomic ${summary}`,
        (at, r) => readModifyWrite(at, { bits, signed }, r, combine)[1]],
    ]),
  ]);
}

function reservationForms(): Form[] {
  // biome-ignore format: tables
  return sizes.flatMap(({ letter, kind, size }) => [
    ...family({ ...system, operands: [address, result, ordering] }, [
      [`lr.${letter}`, { kind, funct: 0b000 }, "Load and reserve",
        (at, to) => to(op.intrinsic("loadReserved", op.aligned(at, size, "C36"), size))],
    ]),
    ...family({ ...system, operands: [left, inBrackets(right), result, ordering] }, [
      [`sc.${letter}`, { kind, funct: 0b001 }, "Store if still reserved, giving 0 if so",
        (value, at, to) => to(op.intrinsic("storeConditional", op.aligned(at, size, "C36"), size, value))],
    ]),
  ]);
}

function swapForms(): Form[] {
  const compareBits = `${bits} | 00000 SrcD:5 001110`;

  return sizes.flatMap(({ letter, kind, size }) => {
    const fixed = { kind, funct: 0b110 };
    const type = { bits: 8 * size, signed: false };

    // biome-ignore format: tables
    return [
      ...family({ ...system, operands: [address, right, result, ordering] }, [
        [`swap${letter}`, fixed, "Swap", (at, r, to) => {
          const [old, update] = readModifyWrite(at, type, r, () => r);
          return [update, to(old)];
        }],
      ]),
      ...family({ ...system, bits: compareBits, operands: [address, right, third, result, ordering] }, [
        [`hl.cas${letter}`, fixed, "Compare and swap", (at, expected, value, to) => {
          const [old, update] = readModifyWrite(at, type, expected, (l, r) => op.select(op.eq(l, r), value, l));
          return [update, to(old)];
        }],
      ]),
    ];
  });
}

function pairForms(): Form[] {
  const expected = both(right, source("SrcR1"));
  const values = both(third, source("SrcD1"));
  const format = {
    ...system,
    bits: `${bits} | SrcD1:5 00 SrcR1:5 SrcD:5 000 RegDst1:5 0001111`,
    operands: [address, expected, values, result, secondResult, ordering],
  } as const;

  return family(
    format,
    sizes.map(({ letter, kind, size }) => [
      `l.cas${letter}p`,
      { kind, funct: 0b110 },
      "Compare and swap a pair",
      (at, [expected0, expected1], [value0, value1], to0, to1) => {
        const at0 = op.aligned(at, size, "C35");
        const at1 = op.add(at0, size);
        const old0 = op.load(at0, size, false);
        const old1 = op.load(at1, size, false);
        const same = op.and(
          op.eq(old0, op.zext(expected0, 8 * size)),
          op.eq(old1, op.zext(expected1, 8 * size)),
        );
        return [
          op.store(at0, size, op.select(same, value0, old0)),
          op.store(at1, size, op.select(same, value1, old1)),
          to0(old0),
          to1(old1),
        ];
      },
    ]),
  );
}
