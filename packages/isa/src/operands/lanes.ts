/**
 * The ten-bit operands of lane instructions. A source is `type << 7 | index`,
 * and a destination `width << 7 | index`.
 */

import { formalCounts } from "../blocks/block-kinds.ts";
import type { Instruction, Operand, Written } from "../encoding/form.ts";
import type { FieldValues } from "../encoding/layout.ts";
import {
  joined,
  literal,
  names,
  Spelling,
  type SpellingEntry,
} from "../encoding/spelling.ts";
import {
  arrow,
  choice,
  refused,
  type Syntax,
  word,
} from "../encoding/syntax.ts";
import { expression, extend, read, zext } from "../meaning/expressions.ts";
import type { Expression, FloatType, IntegerType } from "../meaning/meaning.ts";
import {
  type Destination,
  destinationName,
  ggprNames,
  isTileFormal,
  numbered,
  queueDepth,
  type Source,
  sourceName,
  tileHands,
  vectorHands,
} from "../registers/registers.ts";
import { floatTypes, integerTypes, type Named } from "./number-types.ts";
import { fieldOf, type NumberOperand } from "./numbers.ts";
import {
  type ModifierName,
  modified,
  modifierNames,
  type To,
} from "./scalar.ts";

/** `count` entries of a table by index, from index `first` on. */
function from<Item>(
  first: number,
  count: number,
  make: (at: number) => Item,
  step = 1,
): [number, Item][] {
  return Array.from({ length: count }, (_, at) => [
    first + step * at,
    make(at),
  ]);
}

export const zeroIndex = 95;

/** By index. The width of a vector is filled in from the operand's type. */
// biome-ignore format: a table
const sources = new Map<number, Source>([
  ...[0, 96].flatMap((first) => vectorHands.flatMap((_, hand) =>
    from<Source>(first + 8 * hand, queueDepth, (at) => ({ file: "vector", hand, distance: at + 1, bits: 0, reuse: first > 0 })))),
  ...from<Source>(32, formalCounts.inputs,      (index) => ({ file: "input", index })),
  ...from<Source>(56, queueDepth,               (at) => ({ file: "queue", queue: "t", distance: at + 1 })),
  ...from<Source>(60, queueDepth,               (at) => ({ file: "queue", queue: "u", distance: at + 1 })),
  ...from<Source>(64, 3,                        (dimension) => ({ file: "counter", dimension }), 4),
  ...from<Source>(65, 3,                        (dimension) => ({ file: "bound", dimension }), 4),
  ...from<Source>(80, formalCounts.inputTiles,  (index) => ({ file: "inputTile", index })),
  ...from<Source>(88, formalCounts.outputTiles, (index) => ({ file: "outputTile", index })),
  [92, { file: "mask" }],
]);

// biome-ignore format: a table
const destinations = new Map<number, Destination>([
  ...from<Destination>(0,  vectorHands.length,   (hand) => ({ file: "vector", hand, bits: 0 })),
  ...from<Destination>(32, formalCounts.outputs, (index) => ({ file: "output", index })),
  [62, { file: "queue", queue: "u" }],
  [63, { file: "queue", queue: "t" }],
  [92, { file: "mask" }],
]);

const integers = [...integerTypes(false), ...integerTypes(true)];

type FloatCode = readonly [name: string, type: FloatType, bits: number];
const floats: Readonly<Record<number, FloatCode>> = {
  ...floatTypes.map(
    ([name, type], code): FloatCode => [name, type, 64 >> code],
  ),
  6: ["bf", "bf16", 16],
  7: ["flb", "e5m2", 8],
};

const typeCode = (instruction: Instruction, field: string): number =>
  fieldOf(instruction, field) >> 7;

export function integerTypeOf(
  instruction: Instruction,
  field: string,
): IntegerType {
  return (integers[typeCode(instruction, field)] as Named<IntegerType>)[1];
}

export function floatTypeOf(
  instruction: Instruction,
  field: string,
): FloatType {
  return (floats[typeCode(instruction, field)] as FloatCode)[1];
}

export function floatBitsOf(instruction: Instruction, field: string): number {
  return (floats[typeCode(instruction, field)] as FloatCode)[2];
}

/** The register that a source field names, whatever its type. `zero` is none. */
export function registerOf(
  instruction: Instruction,
  field: string,
): Source | undefined {
  return sources.get(fieldOf(instruction, field) & 127);
}

let byName: ReadonlyMap<string, Source | Destination> | undefined;

/** The register of a body that has this name, in any case, such as `ri0`, `vt#1`, `vt` or `t#1`. */
export function bodyRegisterNamed(
  name: string,
): Source | Destination | undefined {
  byName ??= new Map<string, Source | Destination>([
    ...[...destinations.values()].map(
      (to) => [destinationName(to), to] as const,
    ),
    ...[...sources.values()].flatMap((source) =>
      wordsOf(source).map((word) => [word, source] as const),
    ),
  ]);
  return byName.get(name.toLowerCase());
}

/** Whether a name, less any suffix, is that of a register that only lane instructions can name. */
export function isLaneRegisterName(name: string): boolean {
  const register = bodyRegisterNamed(name.replace(/\..*/, ""));
  return register !== undefined && register.file !== "queue";
}

function wordsOf(source: Source): string[] {
  const name = sourceName(source);
  if (source.file === "vector" && source.reuse) return [`${name}.reuse`];
  return name === "to1" ? [name, "ts"] : [name];
}

/** Each register with each type. `untyped` gives the type of a bare name that is printed, and `untypedLast` of one that is only read. */
function sourceSpelling(
  expected: string,
  field: string,
  types: Readonly<Record<number, readonly [string, ...unknown[]]>>,
  untyped: (source: Source) => number | undefined = () => undefined,
  untypedLast: (source: Source) => number | undefined = () => undefined,
): Spelling {
  const entry = (text: string, type: number, index: number): SpellingEntry => [
    text,
    { [field]: (type << 7) | index },
  ];
  const bare = (typeOf: typeof untyped): SpellingEntry[] =>
    [...sources].flatMap(([index, source]) => {
      const type = typeOf(source);
      return type === undefined
        ? []
        : wordsOf(source).map((text) => entry(text, type, index));
    });
  const typed = (): SpellingEntry[] =>
    [...sources]
      .flatMap(([index, source]) =>
        wordsOf(source).map((text) => ({ text, index })),
      )
      .concat({ text: "zero", index: zeroIndex })
      .flatMap(({ text, index }) =>
        Object.entries(types).map(([code, [name]]) =>
          entry(`${text}.${name}`, Number(code), index),
        ),
      );

  return new Spelling(expected, [field], () => [
    ...bare(untyped),
    ...typed(),
    ...bare(untypedLast),
  ]);
}

const anyType = names("", "", [
  "",
  ...[...integers, ...Object.values(floats)].map(([name]) => `.${name}`),
  ...[..."dwhb"].map((width) => `.${width}`),
]);
export const typedZero = literal(
  anyType
    .entries()
    .map(([type]) => `zero${type}`)
    .join("|"),
  "",
);
// These two are read only to be refused, so no message offers them.
const anyGgpr = joined(literal(ggprNames.slice(1).join("|"), ""), anyType);
const anyTile = literal(
  tileHands.flatMap((hand) => numbered(`${hand}#`, 16, 1)).join("|"),
  "",
);

function orRefused(
  syntax: Syntax,
  written: (spelling: Spelling) => Syntax,
): Syntax {
  const help =
    "bind it in the header with B.IOR, and use its formal: ri0 to ri11, or ro0 to ro3";
  return choice(syntax, refused(written(anyGgpr), "A10.4", help));
}

function readLane(
  instruction: Instruction,
  field: string,
  bits: number,
): Expression {
  const source = registerOf(instruction, field);
  if (!source) return expression(0);
  if (instruction.isSymbolic) return read({ ...source, operand: field });
  return read(source.file === "vector" ? { ...source, bits } : source);
}

/** Extended by the sign of its type, unless `signed` overrides that. */
export function readInteger(
  field: string,
  signed?: boolean,
): Operand<Expression> {
  return {
    value: (instruction) => {
      const type = integerTypeOf(instruction, field);
      const value = readLane(instruction, field, type.bits);
      return extend(value, type.bits, signed ?? type.signed);
    },
  };
}

const untypedMask = ({ file }: Source): number | undefined =>
  file === "mask" ? 0 : undefined;

/** The type of a tile that is written with none, as in LinxV5. */
const sd = 4;
const untypedTile = (source: Source): number | undefined =>
  isTileFormal(source) ? sd : undefined;

function integerSpelling(field: string): Spelling {
  return sourceSpelling(
    "a typed source such as vt#1.sw or ri0.ud",
    field,
    integers,
    untypedMask,
    untypedTile,
  );
}

export function integerSource(
  field: string,
  shift?: NumberOperand,
): Written<Expression> {
  return {
    ...readInteger(field),
    syntax: orRefused(word(integerSpelling(field), shift?.syntax), word),
  };
}

/** The right source, which may be negated or inverted, and then shifted. */
export function modifiedSource(
  inverse: ModifierName,
  shift?: NumberOperand,
): Written<Expression> {
  const byCode = modifierNames(["none", "sw", "uw", "invert"], [inverse]);
  const { syntax, value } = modified(
    readInteger("SrcR"),
    integerSpelling("SrcR"),
    byCode,
    shift,
  );
  return { syntax: orRefused(syntax, word), value };
}

/** The base of an address needs no type. */
export function baseSource(field: string): Written<Expression> {
  const spelling = sourceSpelling(
    "a base such as ri0.ud or ta",
    field,
    integers,
    untypedTile,
    () => sd,
  );
  const help =
    "bind it in the header with B.IOT, and use its formal: `ta` to `th`, or `to` to `to3`";
  return {
    ...readInteger(field),
    syntax: choice(
      orRefused(word(spelling), word),
      refused(word(anyTile), "A10.3", help),
    ),
  };
}

export function floatSource(field: string): Written<Expression> {
  const spelling = sourceSpelling(
    "a typed source such as vt#1.fs",
    field,
    floats,
  );
  return {
    syntax: orRefused(word(spelling), word),
    value: (instruction) => {
      const bits = floatBitsOf(instruction, field);
      return zext(readLane(instruction, field, bits), bits);
    },
  };
}

const destinationSpelling = new Spelling(
  "a destination with a width, such as vt.w",
  ["RegDst"],
  () => [
    ["p", { RegDst: 92 }],
    ...[...destinations].flatMap(([index, to]) =>
      [..."dwhb"].map(
        (letter, width): SpellingEntry => [
          `${destinationName(to)}.${letter}`,
          { RegDst: (width << 7) | index },
        ],
      ),
    ),
  ],
);

/**
 * Fields for a symbolic lane instruction, one set for each pair of a source type and a
 * destination width, the widest first. Its registers are vectors, or else `ri0` and `t`.
 */
export function laneTypings(isScalar: boolean): FieldValues[] {
  const [source, destination] = isScalar ? [32, 63] : [0, 0];
  return Array.from({ length: 16 }, (_, at) => {
    const typed = ((at >> 2) << 7) | source;
    const RegDst = ((at & 3) << 7) | destination;
    return { SrcL: typed, SrcR: typed, SrcD: typed, RegDst, contiguous: 1 };
  });
}

export const widthOf = (instruction: Instruction): number =>
  64 >> typeCode(instruction, "RegDst");

/** The destination itself, for effects other than a plain write. */
export const laneTarget: Written<Destination> = {
  syntax: orRefused(arrow(destinationSpelling), arrow),
  value: (instruction) => {
    const named = destinations.get(fieldOf(instruction, "RegDst") & 127) ?? {
      file: "none",
    };
    const to =
      named.file === "vector"
        ? { ...named, bits: widthOf(instruction) }
        : named;
    return instruction.isSymbolic ? { ...to, operand: "RegDst" } : to;
  },
};

/** Cuts the value to the destination's width. */
function writing(
  adjust: (to: Destination) => Destination,
  unmasked: boolean,
): Written<To> {
  return {
    syntax: laneTarget.syntax,
    value: (instruction) => (value) => ({
      op: "write",
      to: adjust(laneTarget.value(instruction)),
      value: zext(value, widthOf(instruction)),
      unmasked,
    }),
  };
}

export const laneResult = writing((to) => to, false);
export const unmaskedResult = writing((to) => to, true);
/** B20: a comparison into `p` writes one bit for each lane. */
export const testResult = writing(
  (to) => (to.file === "mask" ? { file: "maskBit" } : to),
  false,
);
