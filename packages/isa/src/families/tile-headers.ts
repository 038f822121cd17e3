/** The headers of blocks that have no body: tile operations, and XB. */
import {
  type BlockKind,
  blockKinds,
  branchTypes,
} from "../blocks/block-kinds.ts";
import { type Dialect, dialects } from "../dialects.ts";
import type {
  Form,
  Header,
  Instruction,
  TileFunction,
} from "../encoding/form.ts";
import { type FieldValues, layout } from "../encoding/layout.ts";
import {
  literal,
  names,
  Spelling,
  type SpellingEntry,
} from "../encoding/spelling.ts";
import {
  choice,
  implied,
  number,
  optional,
  refused,
  type Syntax,
  sequence,
  word,
} from "../encoding/syntax.ts";
import { typeSpelling } from "../operands/data-types.ts";
import type { RuleCode } from "../rules/index.ts";
import {
  inWholeBytes,
  noType,
  rawBytes,
  type TileOperation,
  tileCopy,
  tileOperations,
  typeOfCode,
} from "../tiles/index.ts";

const branchingTypes = branchTypes.filter((type) => type !== "FALL");

/** Refuses the branch types that a header has no bits for. */
export function onlyFalls(rule: RuleCode, message?: string): Syntax {
  return refused(
    word(literal(branchingTypes.join("|"), "")),
    rule,
    "branch from an STD or FP block after this one",
    message,
  );
}

/** What older editions call some operations. */
const oldNames: Readonly<Record<string, string>> = {
  TMATMUL: "MAMULB",
  "TMATMUL.ACC": "MAMULB.ACC",
  "TMATMULMX.BIAS": "MAMULBMXAC",
  "TMATMULMX.ACC": "MAMULBMX.ACC",
  TTRANSPOSE: "TTRANS",
};

const namesOf = ({ name }: TileOperation): string[] =>
  [name, oldNames[name] ?? []].flat();

/** The operations of every dialect, by their names and old names in lower case. */
export const operationsByName: ReadonlyMap<string, TileOperation> = new Map(
  [...tileOperations.values()].flatMap((operation) =>
    namesOf(operation).map((name) => [name.toLowerCase(), operation]),
  ),
);

/** Function has 5 bits in the manual, and Mode holds the rest of a TEPL selector. */
const modeUnit = 32;

/** The operations of one engine in a dialect, by selector. */
function selectable(
  { encoding }: Dialect,
  engine: string,
): [number, TileOperation][] {
  return [...tileOperations.values()]
    .flatMap((operation): [number, TileOperation][] => {
      const selector = operation.selectors[encoding.selectorColumn];
      return operation.engine === engine && selector !== undefined
        ? [[selector, operation]]
        : [];
    })
    .sort(([a], [b]) => a - b);
}

function spellingOf(
  dialect: Dialect,
  { name: engine }: BlockKind,
  expected: string,
): Spelling {
  const hasMode =
    engine === "TEPL" && dialect.encoding.teplSelector === "modeAndFunction";
  return new Spelling(
    expected,
    hasMode ? ["Mode", "Function"] : ["Function"],
    () =>
      selectable(dialect, engine).flatMap(([selector, operation]) => {
        const Mode = Math.floor(selector / modeUnit);
        const fields: FieldValues = hasMode
          ? { Function: selector % modeUnit, Mode }
          : { Function: selector };
        return namesOf(operation).map((name): SpellingEntry => [name, fields]);
      }),
  );
}

/** Why a dialect cannot select a TEPL operation, if only another can. */
export function missingSelector(
  dialect: Dialect,
  name: string,
): string | undefined {
  const { selectors } = operationsByName.get(name.toLowerCase()) ?? {};
  const has = ({ encoding }: Dialect): boolean =>
    selectors?.[encoding.selectorColumn] !== undefined;
  const other = has(dialect) ? undefined : Object.values(dialects).find(has);
  return (
    other &&
    `\`${name}\` is an operation of the ${other.name} dialect, and has no selector in ${dialect.name}`
  );
}

/** A selector may be a number or a symbol. A branch type or an operation is never taken for a symbol. */
const selectorNumber = number("Function", "unsigned", {
  keywords: literal([...branchingTypes, ...operationsByName.keys()].join("|")),
});

/** The level that an XB calls: a number, or as the manual writes it. */
const levelNames = names("a level such as ACR1", "level", [
  "ACR0",
  "ACR1",
  "ACR2",
]);
const level = choice(
  number("level", "unsigned", { keywords: levelNames }),
  word(levelNames),
);

/** A branch type is refused both before the operands and after them. */
function withoutBranch(kind: BlockKind, operands: Syntax[]): Syntax {
  if (kind === blockKinds.XB) return sequence(...operands);

  const rule = kind === blockKinds.CUBE ? "A9.2" : "tile-operation";
  const message = `a ${kind.name} block only falls through`;
  const noBranch = optional(onlyFalls(rule, message));
  return sequence(noBranch, ...operands, noBranch);
}

export function tileFunctionOf(
  dialect: Dialect,
  kind: BlockKind,
  fields: FieldValues,
): TileFunction {
  const { Function: selector = 0, Mode = 0, DataType: code = noType } = fields;
  const [, operation] =
    selectable(dialect, kind.name).find(
      ([own]) => own === modeUnit * Mode + selector,
    ) ?? [];
  const type = typeOfCode(code);
  // Only TMOV has a spelling without a type, so no other such header is decoded.
  if (!type)
    return { selector, operation: tileCopy, type: rawBytes, unit: rawBytes };

  const countsBytes =
    operation?.countsBytes && dialect.packedBounds === "bytes";
  const unit = countsBytes ? inWholeBytes(type) : type;
  return { selector, operation, type, unit };
}

/** Memoized: headers of one form, function and type share one `Header`. */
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
  const operation = (kind: BlockKind, expected: string): Syntax =>
    choice(word(spellingOf(dialect, kind, expected)), selectorNumber);
  const tepl = word(
    spellingOf(dialect, TEPL, "a tile operation such as TADD").objecting(
      (name) => missingSelector(dialect, name),
    ),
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
    header("BSTART.TMA",         TMA,  "Begin a movement of tiles",      [bits, tma],                      choice(sequence(operation(TMA, "a movement such as TLOAD"), type), copy)),
    header("BSTART.TLOAD",       TMA,  "Begin a tile load",              [bits, { ...tma, Function: 0 }],  type),
    header("BSTART.TSTORE",      TMA,  "Begin a tile store",             [bits, { ...tma, Function: 1 }],  type),
    header("BSTART.TMOV",        TMA,  "Begin a tile copy",              [bits, { ...tma, Function: 2 }],  choice(type, untyped)),
    header("BSTART.CUBE",        CUBE, "Begin a matrix operation",       [bits, cube],                     operation(CUBE, "an operation such as TMATMUL"), type),
    header("BSTART.TMATMUL",     CUBE, "Begin a matrix product",         [bits, { ...cube, Function: 0 }], type),
    header("BSTART.TMATMUL.ACC", CUBE, "Begin a product added to ACC",   [bits, { ...cube, Function: 2 }], type),
    header("BSTART.ACCCVT",      CUBE, "Begin a move out of ACC",        [bits, { ...cube, Function: 8 }], type),
    header("BSTART.FIXP",        FIXP, "Begin a FixPipe operation",      [bits, { engine: 0b00111, Mode: 0 }], selectorNumber, type),
    header("XB",                 XB,   "Call a registered block",        ["call:7 level:10 110111110000001", {}], level, number("call")),
    ...(dialect.encoding.teplSelector === "modeAndFunction"
      ? [header("BSTART.TEPL",   TEPL, "Begin a tile operation",         [bits, { engine: 0b00011 }],      tepl, type)]
      : [catalogTepl, { ...catalogTepl, mnemonic: "BSTART.PAR", encodeOnly: true }]),
  ];
}
