/**
 * The manual and the official compiler disagree at a few points, and programs
 * of one do not run by the rules of the other. Each point is a row here. Other
 * packages read the rows, and never ask which dialect they have.
 */
import { ggpr } from "./registers/registers.ts";
import { linxV5Relocations, llvmRelocations } from "./relocation-tables.ts";
import type { RelocationTypes } from "./relocation-types.ts";
import type { RuleCode } from "./rules/index.ts";

/** What `manual` was in files of format 1. Their code keeps its meaning, but source cannot choose it. */
export const retiredDialect = "manual (format 1)";

export type DialectName = "manual" | "linxv5" | "llvm" | typeof retiredDialect;

/** `invert` is `.neg` or `.not`, as the instruction has it. */
export type RightModifier = "none" | "sw" | "uw" | "invert";

export interface Dialect {
  readonly name: DialectName;
  /** The ELF machine number of its files. */
  readonly machine: number;
  /** Whose bits and forms hold where the manual's figures and the catalog differ. */
  readonly figures: "manual" | "catalog";
  /** By SrcRType code. */
  readonly rightModifiers: readonly RightModifier[];
  /** The source that `csel` takes when its condition is not zero. */
  readonly cselWhenTrue: "left" | "right";
  /** What `addtpc` adds to: its own address, or the start of its 4 KiB page. */
  readonly addtpcBase: "instruction" | "page";
  readonly relocations: RelocationTypes;
  /** A program has the dialect of highest precedence among its objects. */
  readonly precedence: number;
  /** The GGPR that holds the number of a system call. */
  readonly systemCallRegister: number;
  /** How a lane `srl` widens a narrow source of a signed type before it shifts. */
  readonly laneSrlExtension: "zero" | "sign";
  /** What the bounds of TLOAD and its relatives count in a type that packs two elements to a byte. */
  readonly packedBounds: "bytes" | "elements";
  /** Whether a lane header that names one GGPR as two inputs is likely a slip. A compiler does it for equal arguments. */
  readonly warnsOfRepeatedInputs: boolean;
  /** How far `hl.lui` shifts its immediate. */
  readonly hlLuiShift: number;
  /** The DstType code of the first signed type of `fcvtz` and its family. */
  readonly firstSignedType: number;
  /** Lane operands that are coded by class are out of scope. */
  readonly laneOperands: "typed" | "classCoded";
  readonly variadicArguments: "registers" | "stack";
  /** Rules that this dialect's compiler breaks, which are therefore warnings. */
  readonly tolerates: readonly RuleCode[];
}

const manual: Dialect = {
  name: "manual",
  machine: 261,
  figures: "manual",
  rightModifiers: ["none", "sw", "uw", "invert"],
  cselWhenTrue: "left",
  addtpcBase: "instruction",
  relocations: linxV5Relocations,
  precedence: 1,
  systemCallRegister: ggpr.a7,
  laneSrlExtension: "zero",
  packedBounds: "bytes",
  warnsOfRepeatedInputs: true,
  hlLuiShift: 32,
  firstSignedType: 4,
  laneOperands: "typed",
  variadicArguments: "registers",
  tolerates: [],
};

export const dialects: Readonly<Record<DialectName, Dialect>> = {
  manual,
  linxv5: {
    ...manual,
    name: "linxv5",
    precedence: 2,
    systemCallRegister: ggpr.x1,
    warnsOfRepeatedInputs: false,
  },
  llvm: {
    name: "llvm",
    machine: 233,
    figures: "catalog",
    rightModifiers: ["sw", "uw", "invert", "none"],
    cselWhenTrue: "right",
    addtpcBase: "page",
    relocations: llvmRelocations,
    precedence: 3,
    systemCallRegister: ggpr.a7,
    laneSrlExtension: "zero",
    packedBounds: "bytes",
    warnsOfRepeatedInputs: true,
    hlLuiShift: 0,
    firstSignedType: 8,
    laneOperands: "classCoded",
    variadicArguments: "stack",
    tolerates: ["A3", "A4", "A5", "A13", "A14", "C3", "C5", "no-header"],
  },
  [retiredDialect]: {
    ...manual,
    name: retiredDialect,
    machine: 233,
    addtpcBase: "page",
    relocations: llvmRelocations,
    precedence: 0,
    laneSrlExtension: "sign",
    packedBounds: "elements",
  },
};

/** Those that source may choose. */
export const dialectNames: readonly DialectName[] = (
  Object.keys(dialects) as DialectName[]
).filter((name) => name !== retiredDialect);

/** The dialect in which programs and source are written, for code that was read in `name`. */
export function currentDialect(name: DialectName): DialectName {
  return name === retiredDialect ? manual.name : name;
}

/** Of a source file that names none. */
export const defaultDialect: DialectName = "manual";

/** By ELF machine number, the dialect of a file that names none, and so was not written by us. */
export const unmarkedDialects: ReadonlyMap<number, DialectName> = new Map(
  [dialects.llvm, dialects.linxv5].map(({ machine, name }) => [machine, name]),
);

export function isDialectName(name: string): name is DialectName {
  return dialectNames.some((each) => each === name);
}

/** The traits that all the code of a program must share. */
const programTraits = [
  "figures",
  "rightModifiers",
  "cselWhenTrue",
  "hlLuiShift",
  "firstSignedType",
  "laneOperands",
  "variadicArguments",
] as const satisfies readonly (keyof Dialect)[];

export function canLinkTogether(a: Dialect, b: Dialect): boolean {
  return programTraits.every((trait) => `${a[trait]}` === `${b[trait]}`);
}

/** Why a dialect's lane instructions cannot be used, if they cannot. */
export function laneRefusal(dialect: Dialect): string | undefined {
  return dialect.laneOperands === "classCoded"
    ? `lane bodies are not supported in the ${dialect.name} dialect, which codes their operands by class`
    : undefined;
}
