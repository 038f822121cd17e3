/** TEPL: operations on the elements of tiles that lie by rows. */
import { and, not, or, select, xor } from "../expressions.ts";
import { allTypes, isInteger, typesNamed } from "./data-types.ts";
import { compare, convert, zero } from "./elements.ts";
import {
  type ElementMeaning,
  mostSavedTiles,
  type SourceRole,
  type TileIntrinsic,
  type TileOperation,
} from "./operation.ts";

const numbers = typesNamed(
  "FP64 FP32 TF32 HF32 FP16 BF16 E4M3 E5M2 S64 S32 S16 S8 U64 U32 U16 U8",
);
const wholeNumbers = { types: numbers.filter(isInteger) };

const usual = {
  types: numbers,
  attributes: ["padding"],
  bounds: ["valid columns", "valid rows", "columns"],
  outputs: { least: 1, most: 1 },
  registers: [],
} as const;

type Row = readonly [
  name: string,
  summary: string,
  meaning: ElementMeaning,
  unusual?: Partial<TileOperation>,
];

function elementwise(
  operands: readonly (SourceRole | "scalar")[],
  rows: readonly Row[],
  gives?: "mask" | "second type",
): TileOperation[] {
  const sources = operands.filter((operand) => operand !== "scalar");
  const registers = operands.filter((operand) => operand === "scalar");
  return rows.map(([name, summary, meaning, unusual]) => ({
    name,
    summary,
    ...usual,
    sources,
    registers,
    work: { kind: "elements", meaning, gives },
    ...unusual,
  }));
}

const same: ElementMeaning = (_, a) => a;
const sum: ElementMeaning = ({ add }, a, b) => add(a, b);
const difference: ElementMeaning = ({ sub }, a, b) => sub(a, b);
const product: ElementMeaning = ({ mul }, a, b) => mul(a, b);
const quotient: ElementMeaning = ({ div }, a, b) => div(a, b);
const greater: ElementMeaning = ({ max }, a, b) => max(a, b);
const less: ElementMeaning = ({ min }, a, b) => min(a, b);
const leaky: ElementMeaning = ({ lt, mul }, a, b) =>
  select(lt(zero, a), a, mul(a, b));
const chosen: ElementMeaning = (_, mask, a, b) => select(mask, a, b);

// biome-ignore format: a table
const ofOne: readonly Row[] = [
  ["TABS",   "Absolute value",         ({ abs }, a) => abs(a)],
  ["TNEG",   "Negation",               ({ neg }, a) => neg(a)],
  ["TNOT",   "Bitwise not",            (_, a) => not(a), wholeNumbers],
  ["TEXP",   "Natural exponential",    ({ exp }, a) => exp(a)],
  ["TLOG",   "Natural logarithm",      ({ log }, a) => log(a)],
  ["TRECIP", "Reciprocal",             ({ reciprocal }, a) => reciprocal(a)],
  ["TSQRT",  "Square root",            ({ sqrt }, a) => sqrt(a)],
  ["TRSQRT", "Reciprocal square root", ({ rsqrt }, a) => rsqrt(a)],
  ["TRELU",  "a if a > 0, or else 0",  ({ lt }, a) => select(lt(zero, a), a, zero)],
];

// biome-ignore format: a table
const arithmetic: readonly Row[] = [
  ["ADD", "Sum",        sum],
  ["SUB", "Difference", difference],
  ["MUL", "Product",    product],
  ["DIV", "Quotient",   quotient],
  ["MAX", "Maximum",    greater],
  ["MIN", "Minimum",    less],
];

// biome-ignore format: a table
const ofTwo: readonly Row[] = [
  ...arithmetic,
  ["REM",  "Remainder, with the divisor's sign,",  ({ mod }, a, b) => mod(a, b)],
  ["FMOD", "Remainder, with the dividend's sign,", ({ fmod }, a, b) => fmod(a, b)],
  ["AND",  "Bitwise and",          (_, a, b) => and(a, b), wholeNumbers],
  ["OR",   "Bitwise or",           (_, a, b) => or(a, b),  wholeNumbers],
  ["XOR",  "Bitwise exclusive or", (_, a, b) => xor(a, b), wholeNumbers],
  ["SHL",  "Left shift",           ({ shl }, a, b) => shl(a, b), wholeNumbers],
  ["SHR",  "Right shift",          ({ shr }, a, b) => shr(a, b), wholeNumbers],
];

const comparison: Row = [
  "CMP",
  "Comparison, into a mask,",
  (on, a, b) => compare(on, on.attributes.comparison ?? "EQ", a, b),
  { attributes: ["padding", "comparison"] },
];

// biome-ignore format: a table
const broadcasts: readonly Row[] = [
  ...arithmetic,
  ["EXPDIF", "Exponential of the difference", ({ exp, sub }, a, b) => exp(sub(a, b))],
];

// biome-ignore format: a table
const reductions: readonly Row[] = [
  ["SUM",  "Sum",     sum],
  ["PROD", "Product", product],
  ["MAX",  "Maximum", greater],
  ["MIN",  "Minimum", less],
];

/** The rows under the names that `*` gives them in a pattern, and with their operands said. */
function named(pattern: string, of: string, rows: readonly Row[]): Row[] {
  return rows.map(([stem, summary, ...rest]) => [
    pattern.replace("*", stem),
    `${summary} of ${of}`,
    ...rest,
  ]);
}

/** TROW* works along each row, so its vector is a column. TCOL* is the other way about. */
function alongAxis(prefix: string, vector: "column" | "row"): TileOperation[] {
  const line = vector === "column" ? "row" : "column";
  return [
    ...named(`${prefix}*`, `each ${line}`, reductions).map(
      ([name, summary, meaning]): TileOperation => ({
        ...usual,
        name,
        summary,
        sources: ["matrix"],
        work: { kind: "reduce", gives: vector, meaning },
      }),
    ),
    ...elementwise([vector], [[`${prefix}EXPAND`, `Repeat a ${vector}`, same]]),
    ...elementwise(
      ["matrix", vector],
      named(`${prefix}EXPAND*`, `a tile and a repeated ${vector}`, broadcasts),
    ),
  ];
}

function intrinsic(
  name: string,
  summary: string,
  kind: TileIntrinsic,
  sources: readonly SourceRole[],
  unusual?: Partial<TileOperation>,
): TileOperation {
  return { ...usual, name, summary, sources, work: { kind }, ...unusual };
}

// biome-ignore format: a table
export const elementOperations: readonly TileOperation[] = [
  ...elementwise(["matrix"], ofOne),
  ...elementwise(["matrix", "matrix"], [...named("T*", "two tiles", ofTwo), ["TPRELU", "a if a > 0, or else a x b", leaky]]),
  ...elementwise(["matrix", "scalar"], [...named("T*S", "a tile and a scalar", ofTwo), ["TLRELU", "a if a > 0, or else a x scalar", leaky]]),
  ...elementwise(["matrix", "matrix"], named("T*", "two tiles", [comparison]), "mask"),
  ...elementwise(["matrix", "scalar"], named("T*S", "a tile and a scalar", [comparison]), "mask"),
  ...elementwise(["matrix", "matrix", "matrix"], [
    ["TADDC", "a + b + c", ({ add }, a, b, c) => add(add(a, b), c)],
    ["TSUBC", "a - b + c", ({ add, sub }, a, b, c) => add(sub(a, b), c)],
  ]),
  ...elementwise(["matrix", "matrix", "scalar"], [
    ["TADDSC", "a + scalar + b", ({ add }, a, b, s) => add(add(a, s), b)],
    ["TSUBSC", "a - scalar + b", ({ add, sub }, a, b, s) => add(sub(a, s), b)],
  ]),
  ...elementwise(["mask", "matrix", "matrix"], [["TSEL",  "a where the mask is 1, or else b", chosen]]),
  ...elementwise(["mask", "matrix", "scalar"], [["TSELS", "a where the mask is 1, or else the scalar", chosen]]),
  ...elementwise(["scalar"], [["TEXPANDS", "Fill a tile with a scalar", same]]),
  ...elementwise(["matrix"], [[
    "TCVT", "Convert to another type",
    ({ type, attributes }, a) => convert(a, type, attributes.type ?? type, attributes),
    { types: allTypes, secondTypes: () => allTypes, attributes: ["type", "padding", "rounding", "saturate"] },
  ]], "second type"),

  ...alongAxis("TROW", "column"),
  ...alongAxis("TCOL", "row"),

  intrinsic("TGATHER",    "Take each element from the row that its index names", "gatherRows",  ["matrix", "indices"]),
  intrinsic("TSCATTER",   "Put each element in the row that its index names",    "scatterRows", ["matrix", "indices"]),
  intrinsic("TTRANSPOSE", "Exchange rows and columns",                           "transpose",   ["matrix"]),
  intrinsic("TRESHAPE",   "Give a tile's bytes another shape",                   "reshape",     ["matrix"], { types: allTypes, attributes: [] }),
  intrinsic("THISTOGRAM", "For each row, count the elements up to each value of one byte", "histogram", ["matrix", "filter"],
    { types: typesNamed("U16 U32"), secondTypes: () => typesNamed("U8 U16 U32 U64"), attributes: ["type", "padding"] }),
  intrinsic("ESAVE", "Save the state of an interrupted block",    "save",    [],        { outputs: { least: 1, most: mostSavedTiles } }),
  intrinsic("ERCOV", "Restore the state of an interrupted block", "restore", ["state"], { outputs: { least: 0, most: 0 } }),
];

/** A row of THISTOGRAM's result has a count for each value of a byte. */
export const histogramColumns = 256;
