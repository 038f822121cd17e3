/** The headers of blocks that have no body: tile operations, and XB. */
import { type BlockKind, blockKinds } from "../block-kinds.ts";
import { type Dialect, dialects } from "../dialects.ts";
import type { Form, Header, Instruction, TileFunction } from "../form.ts";
import { type FieldValues, layout } from "../layout.ts";
import { branchingTypes, onlyFalls } from "../operands/branches.ts";
import { typeSpelling } from "../operands/data-types.ts";
import {
  type Entry,
  literal,
  names,
  Spelling,
  type Words,
} from "../spelling.ts";
import {
  choice,
  implied,
  number,
  optional,
  type Syntax,
  sequence,
  word,
} from "../syntax.ts";
import {
  inWholeBytes,
  noType,
  rawBytes,
  type TileOperation,
  tileCopy,
  tileOperations,
  typeOfCode,
} from "../tiles/index.ts";

/** Words at consecutive codes. Each key is the code of its first word. */
function runs(table: Readonly<Record<number, string>>): Words {
  return Object.fromEntries(
    Object.entries(table).flatMap(([first, words]) =>
      words.split(" ").map((text, at) => [Number(first) + at, text]),
    ),
  );
}

const movements = runs({
  0: "TLOAD TSTORE TMOV",
  4: "MGATHER MSCATTER MGATHER.MASK MSCATTER.MASK",
});

const products = runs({
  0: "TMATMUL|MAMULB TMATMUL.BIAS TMATMUL.ACC|MAMULB.ACC",
  4: "TMATMULMX TMATMULMX.BIAS|MAMULBMXAC TMATMULMX.ACC|MAMULBMX.ACC",
  8: "ACCCVT",
  16: "TGEMV TGEMV.BIAS TGEMV.ACC",
  20: "TGEMVMX TGEMVMX.BIAS TGEMVMX.ACC",
});

const catalogOperations = runs({
  0: "TADD TSUB TMUL TDIV TMAX TMIN TAND TOR",
  8: "TXOR TSHL TSHR TRELU TPRELU TCVT TEXP TLOG",
  16: "TSQRT TRSQRT TROWMAX TROWMIN TROWSUM TCOLMAX TCOLMIN TCOLSUM",
  24: "TRECIP TEXPANDS TGATHER TSCATTER TRESHAPE TTRANSPOSE|TTRANS TCOLEXPAND TROWEXPAND",
  32: "TADDS TSUBS TMULS TDIVS TMAXS TMINS TANDS TORS TXORS TSHLS TSHRS",
});

const alongAxis = (axis: string): string =>
  "SUM MAX MIN PROD EXPAND EXPANDADD EXPANDSUB EXPANDMUL EXPANDDIV EXPANDMAX EXPANDMIN EXPANDEXPDIF"
    .split(" ")
    .map((operation) => `T${axis}${operation}`)
    .join(" ");

/** By Mode, then by Function. */
const manualOperations = [
  runs({
    0: "TADD TSUB TMUL TDIV TREM TFMOD TAND TOR",
    8: "TXOR TSHL TSHR TMAX TMIN TCMP TPRELU TABS",
    16: "TNOT TNEG TEXP TLOG TRECIP TSQRT TRSQRT TRELU",
    24: "TADDC TSUBC TSEL TCVT",
  }),
  runs({
    0: "TADDS TSUBS TMULS TDIVS TREMS TFMODS TANDS TORS",
    8: "TXORS TSHLS TSHRS TMAXS TMINS TCMPS TLRELU",
    24: "TADDSC TSUBSC TSELS TEXPANDS",
  }),
  runs({ 0: alongAxis("ROW"), 16: alongAxis("COL") }),
  runs({ 8: "THISTOGRAM", 30: "ESAVE ERCOV" }),
];

const anOperation = "a tile operation such as TADD";

const manualOperation = new Spelling(anOperation, ["Mode", "Function"], () =>
  manualOperations.flatMap((words, Mode) =>
    names("", "Function", words)
      .entries()
      .map(([text, values]): Entry => [text, { ...values, Mode }]),
  ),
);

export interface NamedOperation {
  readonly operation: TileOperation;
  readonly kind: BlockKind;
}

/** The words of a table in lower case, each with the operation that it names. */
function namesIn(kind: BlockKind, table: Words): [string, NamedOperation][] {
  return Object.values(table).flatMap((words = "") => {
    const spellings = words.split("|");
    const operation = tileOperations.get(spellings[0] ?? "");
    return operation
      ? spellings.map((text) => [text.toLowerCase(), { operation, kind }])
      : [];
  });
}

/** The operations of every dialect, by their names and old names in lower case. */
export const operationsByName: ReadonlyMap<string, NamedOperation> = new Map([
  ...namesIn(blockKinds.TMA, movements),
  ...namesIn(blockKinds.CUBE, products),
  ...[catalogOperations, ...manualOperations].flatMap((table) =>
    namesIn(blockKinds.TEPL, table),
  ),
]);

const catalogOperation = names(anOperation, "Function", catalogOperations);

function teplSpelling({ figures }: Dialect): Spelling {
  return figures === "manual" ? manualOperation : catalogOperation;
}

/** Why a dialect cannot select a TEPL operation, if only another can. */
export function missingSelector(
  dialect: Dialect,
  name: string,
): string | undefined {
  if (teplSpelling(dialect).read(name)) return undefined;
  const other = Object.values(dialects).find((each) =>
    teplSpelling(each).read(name),
  );
  return (
    other &&
    `\`${name}\` is an operation of the ${other.name} dialect, and has no selector in ${dialect.name}`
  );
}

/** A selector may be any number, and so a symbol, but these are never one. */
const selectorNumber = number("Function", "unsigned", {
  keywords: literal([...branchingTypes, ...operationsByName.keys()].join("|")),
});

/** A branch type is refused both before the operands and after them. */
function withoutBranch(kind: BlockKind, operands: Syntax[]): Syntax {
  if (kind === blockKinds.XB) return sequence(...operands);

  const rule = kind === blockKinds.CUBE ? "A9.2" : "tile-operation";
  const message = `a ${kind.name} block only falls through`;
  const noBranch = optional(onlyFalls(rule, message));
  return sequence(noBranch, ...operands, noBranch);
}

/** The operation that these fields select, if they are not reserved. */
function operationOf(
  { figures }: Dialect,
  kind: BlockKind,
  { Mode = 0, Function: selector = 0 }: FieldValues,
): TileOperation | undefined {
  const elementwise =
    figures === "manual" ? manualOperations[Mode] : catalogOperations;
  const tables: Record<string, Words | undefined> = {
    TMA: movements,
    CUBE: products,
    TEPL: elementwise,
  };
  const [name = ""] = tables[kind.name]?.[selector]?.split("|") ?? [];
  return tileOperations.get(name);
}

export function tileFunctionOf(
  dialect: Dialect,
  kind: BlockKind,
  fields: FieldValues,
): TileFunction {
  const { Function: selector = 0, DataType: code = noType } = fields;
  const operation = operationOf(dialect, kind, fields);
  const type = typeOfCode(code);
  // Only TMOV has a spelling without a type, so no other such header is decoded.
  if (!type)
    return { selector, operation: tileCopy, type: rawBytes, unit: rawBytes };

  const countsBytes =
    operation?.countsBytes && dialect.packedBounds === "bytes";
  const unit = countsBytes ? inWholeBytes(type) : type;
  return { selector, operation, type, unit };
}

/** All the headers of a form that have one function and type share what they say. */
function tileMeaning(
  dialect: Dialect,
  kind: BlockKind,
  fixed: FieldValues,
): (instruction: Instruction) => Header {
  const known = new Map<number, Header>();
  return ({ fields }) => {
    const { Function: selector = 0, Mode = 0, DataType = 0 } = fields;
    const key = (selector << 16) | (Mode << 8) | DataType;
    const header = known.get(key) ?? {
      kind,
      branch: "FALL",
      tileFunction:
        kind === blockKinds.XB
          ? undefined
          : tileFunctionOf(dialect, kind, { ...fields, ...fixed }),
    };
    known.set(key, header);
    return header;
  };
}

export function tileHeaderForms(dialect: Dialect): Form[] {
  const { TMA, CUBE, TEPL, FIXP, XB } = blockKinds;
  const bits = "DataType:5 Mode:2 Function:5 engine:5 001000110000001";
  const tma = { engine: 0b00010, Mode: 0 };
  const cube = { engine: 0b00110, Mode: 0 };
  const type = word(typeSpelling);
  const untyped = implied({ DataType: noType });
  const copy = sequence(word(names("", "Function", { 2: "TMOV" })), untyped);
  const operation = (expected: string, words: Words): Syntax =>
    choice(word(names(expected, "Function", words)), selectorNumber);
  const tepl = word(
    teplSpelling(dialect).objecting((name) => missingSelector(dialect, name)),
  );

  const header = (
    mnemonic: string,
    kind: BlockKind,
    summary: string,
    [figure, fixed]: readonly [string, FieldValues],
    ...operands: Syntax[]
  ): Form => ({
    mnemonic,
    summary,
    layout: layout(figure, fixed),
    syntax: withoutBranch(kind, operands),
    role: { kind: "header", meaning: tileMeaning(dialect, kind, fixed) },
  });

  const catalogTepl = header(
    "BSTART.TEPL",
    TEPL,
    "Begin a tile operation",
    ["DataType:5 01 Function:10 001000110000001", {}],
    choice(tepl, selectorNumber),
    type,
  );

  // biome-ignore format: a table
  return [
    header("BSTART.TMA",         TMA,  "Begin a movement of tiles",      [bits, tma],                      choice(sequence(operation("a movement such as TLOAD", movements), type), copy)),
    header("BSTART.TLOAD",       TMA,  "Begin a tile load",              [bits, { ...tma, Function: 0 }],  type),
    header("BSTART.TSTORE",      TMA,  "Begin a tile store",             [bits, { ...tma, Function: 1 }],  type),
    header("BSTART.TMOV",        TMA,  "Begin a tile copy",              [bits, { ...tma, Function: 2 }],  choice(type, untyped)),
    header("BSTART.CUBE",        CUBE, "Begin a matrix operation",       [bits, cube],                     operation("an operation such as TMATMUL", products), type),
    header("BSTART.TMATMUL",     CUBE, "Begin a matrix product",         [bits, { ...cube, Function: 0 }], type),
    header("BSTART.TMATMUL.ACC", CUBE, "Begin a product added to ACC",   [bits, { ...cube, Function: 2 }], type),
    header("BSTART.ACCCVT",      CUBE, "Begin a move out of ACC",        [bits, { ...cube, Function: 8 }], type),
    header("BSTART.FIXP",        FIXP, "Begin a FixPipe operation",      [bits, { engine: 0b00111, Mode: 0 }], selectorNumber, type),
    header("XB",                 XB,   "Call a registered block",        ["call:7 level:10 110111110000001", {}], number("level"), number("call")),
    ...(dialect.figures === "manual"
      ? [header("BSTART.TEPL",   TEPL, "Begin a tile operation",         [bits, { engine: 0b00011 }],      tepl, type)]
      : [catalogTepl, { ...catalogTepl, mnemonic: "BSTART.PAR", encodeOnly: true }]),
  ];
}
