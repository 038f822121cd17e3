/**
 * TEPL: operations on the elements of tiles that lie by rows. A row of a table has
 * the name, the selectors in the manual and in the catalog, a summary and the meaning.
 */
import { and, not, or, select, xor } from "../meaning/expressions.ts";
import { allTypes, isInteger, typesNamed } from "./data-types.ts";
import { compare, convert, zero } from "./elements.ts";
import { mostSavedTiles } from "./limits.ts";
import type { SourceRole } from "./operands.ts";
import type {
  ElementMeaning,
  TileIntrinsic,
  TileOperation,
} from "./operation.ts";

type Row = readonly [
  name: string,
  manual: number | undefined,
  catalog: number | undefined,
  summary: string,
  meaning: ElementMeaning | TileIntrinsic,
  unusual?: Partial<TileOperation>,
];

/** No selector. */
const none = undefined;

const numbers = typesNamed(
  "FP64 FP32 TF32 HF32 FP16 BF16 E4M3 E5M2 S64 S32 S16 S8 U64 U32 U16 U8",
);
const bitwise = { types: numbers.filter(isInteger), match: "bits" } as const;

/** Operations that take these operands. With a `column` or a `row` as their result, they are reductions. */
function taking(
  operands: readonly (SourceRole | "scalar")[],
  rows: readonly Row[],
  result?: "column" | "row",
): TileOperation[] {
  const kind = result ? "reduce" : "elements";
  return rows.map(([name, manual, catalog, summary, meaning, unusual]) => ({
    name,
    summary,
    engine: "TEPL",
    selectors: { manual, catalog },
    types: numbers,
    attributes: ["padding"],
    bounds: ["valid columns", "valid rows", "columns"],
    sources: operands.filter((operand) => operand !== "scalar"),
    registers: operands.filter((operand) => operand === "scalar"),
    result,
    outputs: { least: 1, most: 1 },
    work: typeof meaning === "string" ? { kind: meaning } : { kind, meaning },
    ...unusual,
  }));
}

/** Rows for one kind of operand: each stem replaces the `*` of `pattern`, and the selectors count from `first`. */
function variants(
  pattern: string,
  first: readonly [manual: number, catalog: number],
  operands: string,
  rows: readonly Row[],
): Row[] {
  return rows.map(([stem, manual, catalog, summary, ...rest]) => [
    pattern.replace("*", stem),
    manual === none ? none : first[0] + manual,
    catalog === none ? none : first[1] + catalog,
    `${summary} of ${operands}`,
    ...rest,
  ]);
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

/** The steps of which the products and ACCCVT are made. */
export const elementSteps = { sum, product, greater };

// biome-ignore format: a table
const ofOne: readonly Row[] = [
  ["TABS",   15, none, "Absolute value",         ({ abs }, a) => abs(a)],
  ["TNEG",   17, none, "Negation",               ({ neg }, a) => neg(a)],
  ["TNOT",   16, none, "Bitwise not",            (_, a) => not(a), bitwise],
  ["TEXP",   18, 14,   "Natural exponential",    ({ exp }, a) => exp(a)],
  ["TLOG",   19, 15,   "Natural logarithm",      ({ log }, a) => log(a)],
  ["TRECIP", 20, 24,   "Reciprocal",             ({ reciprocal }, a) => reciprocal(a)],
  ["TSQRT",  21, 16,   "Square root",            ({ sqrt }, a) => sqrt(a)],
  ["TRSQRT", 22, 17,   "Reciprocal square root", ({ rsqrt }, a) => rsqrt(a)],
  ["TRELU",  23, 11,   "a if a > 0, or else 0",  ({ lt }, a) => select(lt(zero, a), a, zero)],
];

// biome-ignore format: a table
const ofTwo: readonly Row[] = [
  ["ADD",   0, 0,    "Sum",                  sum],
  ["SUB",   1, 1,    "Difference",           difference],
  ["MUL",   2, 2,    "Product",              product],
  ["DIV",   3, 3,    "Quotient",             quotient],
  ["MAX",  11, 4,    "Maximum",              greater],
  ["MIN",  12, 5,    "Minimum",              less],
  ["REM",   4, none, "Remainder, with the divisor's sign,",  ({ mod }, a, b) => mod(a, b)],
  ["FMOD",  5, none, "Remainder, with the dividend's sign,", ({ fmod }, a, b) => fmod(a, b)],
  ["AND",   6, 6,    "Bitwise and",          (_, a, b) => and(a, b), bitwise],
  ["OR",    7, 7,    "Bitwise or",           (_, a, b) => or(a, b),  bitwise],
  ["XOR",   8, 8,    "Bitwise exclusive or", (_, a, b) => xor(a, b), bitwise],
  ["SHL",   9, 9,    "Left shift",           ({ shl }, a, b) => shl(a, b), bitwise],
  ["SHR",  10, 10,   "Right shift",          ({ shr }, a, b) => shr(a, b), bitwise],
  ["CMP",  13, none, "Comparison, into a mask,", (on, a, b) => compare(on, on.attributes.comparison ?? "EQ", a, b),
    { attributes: ["padding", "comparison"], result: "mask" }],
];

// biome-ignore format: a table
const reductions: readonly Row[] = [
  ["SUM",  0, 2,    "Sum",     sum],
  ["PROD", 3, none, "Product", product],
  ["MAX",  1, 0,    "Maximum", greater],
  ["MIN",  2, 1,    "Minimum", less],
];

// biome-ignore format: a table
const broadcasts: readonly Row[] = [
  ["ADD",    0, none, "Sum",        sum],
  ["SUB",    1, none, "Difference", difference],
  ["MUL",    2, none, "Product",    product],
  ["DIV",    3, none, "Quotient",   quotient],
  ["MAX",    4, none, "Maximum",    greater],
  ["MIN",    5, none, "Minimum",    less],
  ["EXPDIF", 6, none, "Exponential of the difference", ({ exp, sub }, a, b) => exp(sub(a, b))],
];

// biome-ignore format: a table
export const elementOperations: readonly TileOperation[] = [
  ...taking(["matrix"], ofOne),
  ...taking(["matrix", "matrix"], [...variants("T*",  [0, 0],   "two tiles", ofTwo),           ["TPRELU", 14, 12,   "a if a > 0, or else a x b",      leaky]]),
  ...taking(["matrix", "scalar"], [...variants("T*S", [32, 32], "a tile and a scalar", ofTwo), ["TLRELU", 46, none, "a if a > 0, or else a x scalar", leaky]]),
  ...taking(["matrix", "matrix", "matrix"], [
    ["TADDC", 24, none, "a + b + c", ({ add }, a, b, c) => add(add(a, b), c)],
    ["TSUBC", 25, none, "a - b + c", ({ add, sub }, a, b, c) => add(sub(a, b), c)],
  ]),
  ...taking(["matrix", "matrix", "scalar"], [
    ["TADDSC", 56, none, "a + scalar + b", ({ add }, a, b, s) => add(add(a, s), b)],
    ["TSUBSC", 57, none, "a - scalar + b", ({ add, sub }, a, b, s) => add(sub(a, s), b)],
  ]),
  ...taking(["mask", "matrix", "matrix"], [["TSEL",     26, none, "a where the mask is 1, or else b",          chosen]]),
  ...taking(["mask", "matrix", "scalar"], [["TSELS",    58, none, "a where the mask is 1, or else the scalar", chosen]]),
  ...taking(["scalar"],                   [["TEXPANDS", 59, 25,   "Fill a tile with a scalar",                 same]]),
  ...taking(["matrix"], [
    ["TCVT", 27, 13, "Convert to another type", ({ type, attributes }, a) => convert(a, type, attributes.type ?? type, attributes),
      { types: allTypes, secondTypes: () => allTypes, attributes: ["type", "padding", "rounding", "saturate"] }],
  ]),

  ...taking(["matrix"],           variants("TROW*", [64, 18], "each row", reductions), "column"),
  ...taking(["column"],           [["TROWEXPAND", 68, 31, "Repeat a column", same]]),
  ...taking(["matrix", "column"], variants("TROWEXPAND*", [69, 0], "a tile and a repeated column", broadcasts)),
  ...taking(["matrix"],           variants("TCOL*", [80, 21], "each column", reductions), "row"),
  ...taking(["row"],              [["TCOLEXPAND", 84, 30, "Repeat a row", same]]),
  ...taking(["matrix", "row"],    variants("TCOLEXPAND*", [85, 0], "a tile and a repeated row", broadcasts)),

  ...taking(["matrix", "indices"], [
    ["TGATHER",    none, 26, "Take each element from the row that its index names", "gatherRows",  { match: "bits" }],
    ["TSCATTER",   none, 27, "Put each element in the row that its index names",    "scatterRows", { match: "bits" }],
  ]),
  ...taking(["matrix"], [
    ["TTRANSPOSE", none, 29, "Exchange rows and columns",         "transpose", { match: "bits", result: "transpose" }],
    ["TRESHAPE",   none, 28, "Give a tile's bytes another shape", "reshape",   { types: allTypes, attributes: [] }],
  ]),
  ...taking(["matrix", "filter"], [
    ["THISTOGRAM", 104, none, "For each row, count the elements up to each value of one byte", "histogram",
      { types: typesNamed("U16 U32"), secondTypes: () => typesNamed("U8 U16 U32 U64"), attributes: ["type", "padding"], result: "counts" }],
  ]),
  ...taking([],        [["ESAVE", 126, none, "Save the state of an interrupted block",    "save",    { outputs: { least: 1, most: mostSavedTiles } }]]),
  ...taking(["state"], [["ERCOV", 127, none, "Restore the state of an interrupted block", "restore", { outputs: { least: 0, most: 0 }, repeats: mostSavedTiles }]]),
];
