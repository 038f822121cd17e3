/** Lane loads, stores and atomics, on memory or with `.local` on tiles. */
import type { Dialect } from "../../dialects.ts";
import type { Form, Operand, Written } from "../../encoding/form.ts";
import type { FieldValues } from "../../encoding/layout.ts";
import { flags, names } from "../../encoding/spelling.ts";
import { brackets, optional, word } from "../../encoding/syntax.ts";
import type { Binary, ExpressionLike } from "../../meaning/expressions.ts";
import * as op from "../../meaning/expressions.ts";
import type { Expression, IntegerType, Space } from "../../meaning/meaning.ts";
import {
  baseSource,
  integerSource,
  integerTypeOf,
  laneResult,
} from "../../operands/lanes.ts";
import { fieldOf, immediate } from "../../operands/numbers.ts";
import { fixedShift, inBrackets, inertSuffix } from "../../operands/scalar.ts";
import {
  type Access,
  dotted,
  loads,
  opcodes,
  scalings,
  stores,
} from "../accesses.ts";
import { ordering, readModifyWrite } from "../atomics.ts";
import {
  immediateBits,
  immediateStoreBits,
  threeRegisterBits,
} from "../formats.ts";
import { holds, laneBits, laneFamily } from "./family.ts";
import { left, right, third } from "./integer.ts";

const space: Operand<Space> = {
  suffix: names(".local", "local", ["", ".local"]),
  value: (instruction) => (fieldOf(instruction, "local") ? "local" : "global"),
};

const modeBits = "local:1 bridge:1 contiguous:1";
const bases = { SrcL: baseSource("SrcL"), SrcR: baseSource("SrcR") };

/** One access with one way to give its offset. */
interface Addressing extends Access {
  readonly mnemonic: string;
  readonly bits: string;
  readonly fixed: FieldValues;
  readonly base: Written<Expression>;
  readonly offset: Written<ExpressionLike>;
  /** What a store stores. A load has none. */
  readonly data?: Written<Expression>;
}

export function memoryLaneForms(dialect: Dialect): Form[] {
  return [
    ...addressings().flatMap((way) => accessForms(dialect, way)),
    ...atomicForms(dialect),
  ];
}

/** The text shows the whole shift, of which `implicit` is not in the field. */
function shiftedIndex(implicit: number): Written<Expression> {
  const shift = immediate("shamt", "unsigned", { bias: implicit });
  const { syntax, value } = integerSource("SrcR", shift);
  return {
    syntax,
    value: (instruction) =>
      op.shl(value(instruction), shift.value(instruction)),
  };
}

function addressings(): Addressing[] {
  const indexes = [0, 1, 2, 3].map(shiftedIndex);
  const indexBy = (unit: number): Written<Expression> =>
    indexes[Math.log2(unit)] as Written<Expression>;

  return [
    ...loads.map((access) => ({
      ...access,
      mnemonic: access.name,
      bits: laneBits(
        "shamt:5 00 SrcR:5 SrcL:5 funct:3 RegDst:5 opcode:7",
        `0000000 SrcR:5 SrcL:5 ${modeBits} RegDst:5`,
      ),
      fixed: { opcode: opcodes.loadIndexed, funct: access.funct },
      base: bases.SrcL,
      offset: indexBy(1),
    })),
    ...scalings(loads).map((access) => ({
      ...access,
      mnemonic: dotted(`${access.name}i`, access.mark),
      bits: laneBits(immediateBits, `imm[23:12] SrcL:5 ${modeBits} RegDst:5`),
      fixed: { opcode: access.loadOpcode, funct: access.funct },
      base: bases.SrcL,
      offset: immediate("imm", "signed", { unit: access.unit }),
    })),
    ...scalings(stores).map((access) => ({
      ...access,
      mnemonic: dotted(access.name, access.mark),
      bits: laneBits(
        threeRegisterBits.replace("RegDst:5", "00000"),
        `SrcD:5 00 SrcR:5 SrcL:5 ${modeBits} shamt:5`,
      ),
      fixed: {
        opcode: opcodes.storeIndexed,
        funct: access.storeFunct,
        SrcRType: 0,
      },
      base: bases.SrcL,
      offset: indexBy(access.unit),
      data: third,
    })),
    ...scalings(stores).map((access) => ({
      ...access,
      mnemonic: dotted(`${access.name}i`, access.mark),
      bits: laneBits(
        immediateStoreBits,
        `imm[18:12] SrcR:5 SrcL:5 ${modeBits} imm[23:19]`,
      ),
      fixed: { opcode: opcodes.storeImmediate, funct: access.storeFunct },
      base: bases.SrcR,
      offset: immediate("imm", "signed", { unit: access.unit }),
      data: left,
    })),
  ];
}

const contiguous = names("`lc0`", "contiguous", { 1: "lc0" });

/** `[base, lc0<<2, offset]`. The middle term, which is optional, steps by one element a lane. */
function address(
  { base, offset, size }: Addressing,
  mayStep: boolean,
): Written<Expression> {
  const scale = Math.log2(size);
  const term = optional(word(contiguous, fixedShift(scale).syntax), {
    contiguous: 0,
  });
  const step = op.shl(op.read({ file: "counter", dimension: 0 }), scale);

  return {
    syntax: brackets(base.syntax, ...(mayStep ? [term] : []), offset.syntax),
    value: (instruction) => {
      const start = op.add(base.value(instruction), offset.value(instruction));
      return fieldOf(instruction, "contiguous") ? op.add(start, step) : start;
    },
  };
}

function accessForms(dialect: Dialect, way: Addressing): Form[] {
  const { mnemonic, bits, fixed, size, signed, summary, data } = way;
  const checks = data ? [] : [holds(() => 8 * size)];
  const forms = (name: string, mode: FieldValues, lanesOnly: boolean) => {
    const scalarsOnly = !lanesOnly;
    const at = address(way, lanesOnly);

    // biome-ignore format: tables
    return data
      ? laneFamily(dialect, { bits, fixed, lanesOnly, scalarsOnly, checks, operands: [data, at, space] }, [
          [name, mode, summary, (value, to, where) => op.store(to, size, value, where)],
        ])
      : laneFamily(dialect, { bits, fixed, lanesOnly, scalarsOnly, checks, operands: [at, laneResult, space] }, [
          [name, mode, summary, (from, to, where) => to(op.load(from, size, signed, where))],
        ]);
  };

  return [
    ...forms(mnemonic, { bridge: 0 }, true),
    // A bridged load hands its data straight to a bridged store, with the same result.
    ...forms(`${mnemonic}.brg`, { bridge: 1 }, true),
    ...forms(mnemonic, { bridge: 0, contiguous: 0 }, false),
  ];
}

function atomicForms(dialect: Dialect): Form[] {
  const bits = laneBits(
    "00000 aq:1 rl:1 SrcR:5 SrcL:5 funct:3 RegDst:5 0001011",
    "00000 rd:1 far:1 SrcR:5 SrcL:5 0 double:1 store:1 RegDst:5",
  );
  const at = inBrackets(bases.SrcL);
  const storeOrdering = inertSuffix(flags({ rl: "rl", rd: "rd", far: "f" }));

  // biome-ignore format: a table, in the order of the `funct` codes
  const updates: [name: string, summary: string, signed: Binary, unsigned: Binary][] = [
    ["add", "sum",          op.add,  op.add],
    ["and", "and",          op.and,  op.and],
    ["or",  "or",           op.or,   op.or],
    ["xor", "exclusive or", op.xor,  op.xor],
    ["max", "maximum",      op.maxS, op.maxU],
    ["min", "minimum",      op.minS, op.minU],
  ];

  return [..."wd"].flatMap((letter, double) =>
    updates.flatMap(([name, summary, signed, unsigned], funct) => {
      const type: Operand<IntegerType> = {
        value: (instruction) => ({
          ...integerTypeOf(instruction, "SrcR"),
          bits: 32 << double,
        }),
      };
      const update = (to: Expression, r: Expression, as: IntegerType) =>
        readModifyWrite(to, as, r, as.signed ? signed : unsigned);

      // biome-ignore format: tables
      return [
        ...laneFamily(dialect, { bits, checks: [holds(() => 32 << double)], operands: [at, right, type, laneResult, ordering] }, [
          [`l${letter}.${name}`, { funct, double, store: 0, rd: 0 }, `Atomic ${summary}, giving the old value`, (to, r, as, write) => {
            const [old, effect] = update(to, r, as);
            return [effect, write(op.sext(old, as.bits))];
          }],
        ]),
        ...laneFamily(dialect, { bits, operands: [at, right, type, storeOrdering] }, [
          [`s${letter}.${name}`, { funct, double, store: 1, aq: 0, RegDst: 0 }, `Atomic ${summary}`, (to, r, as) => update(to, r, as)[1]],
        ]),
      ];
    }),
  );
}
