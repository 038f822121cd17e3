/**
 * The manual and the compilers disagree at a few points, and the programs of one do not
 * run by the rules of another. Each point is a trait, and a dialect is a row of traits.
 * Code asks a dialect for a trait, and never for its name.
 */
import { ggpr } from "./registers/registers.ts";
import { linxV5Relocations, llvmRelocations } from "./relocations/tables.ts";
import type { RelocationTypes } from "./relocations/types.ts";
import type { RuleCode } from "./rules/index.ts";

/** What `manual` was in files of format 1. Their code keeps its meaning, but source cannot choose it. */
export const retiredDialect = "manual (format 1)";

export type DialectName = "manual" | "linxv5" | "llvm" | typeof retiredDialect;

/** `invert` is `.neg` or `.not`, as the instruction has it. */
export type RightModifier = "none" | "sw" | "uw" | "invert";

/** Which forms exist, and how they are coded, where the manual's figures and its catalog differ. */
interface EncodingTraits {
  /** The 64-bit scalar forms: `L.BSTART`, `L.BSTOP`, `l.addli`, `l.*.pcr` and `l.cas*p`. */
  readonly hasLongForms: boolean;
  /** `dma` and `MCOPY.D`. */
  readonly hasDma: boolean;
  /** A rounding mode, `sat`, `vlen` and `mode` in a lane instruction, and a second source in a convert. */
  readonly hasLaneOptions: boolean;
  /** `l.add` and the like, as names for the bits of `v.add`. */
  readonly hasScalarLaneNames: boolean;
  /** `v.mov`. */
  readonly hasLaneMove: boolean;
  /** Whether B.DATR has a bit for `.canon`, and a byte number in its padding field. */
  readonly hasCanonBit: boolean;
  /** Where the flags of B.CATR lie: in bits 26 to 15, or 31 to 26. */
  readonly controlFlags: "middle" | "top";
  /** Whether B.IOT is one form, or one for each number of sources, with other bits. */
  readonly tileBindingForms: "one" | "bySourceCount";
  /** How many earlier blocks a B.IOD can wait for. */
  readonly dependencyCount: number;
  /** Which column of the tile operations' rows has their selectors. */
  readonly selectorColumn: "manual" | "catalog";
  /** The fields that select a TEPL operation. A ten-bit Function also covers the codes of lane headers. */
  readonly teplSelector: "modeAndFunction" | "wideFunction";
}

const manualEncoding: EncodingTraits = {
  hasLongForms: true,
  hasDma: true,
  hasLaneOptions: true,
  hasScalarLaneNames: true,
  hasLaneMove: true,
  hasCanonBit: true,
  controlFlags: "middle",
  tileBindingForms: "one",
  dependencyCount: 1,
  selectorColumn: "manual",
  teplSelector: "modeAndFunction",
};

const catalogEncoding: EncodingTraits = {
  hasLongForms: false,
  hasDma: false,
  hasLaneOptions: false,
  hasScalarLaneNames: false,
  hasLaneMove: false,
  hasCanonBit: false,
  controlFlags: "top",
  tileBindingForms: "bySourceCount",
  dependencyCount: 3,
  selectorColumn: "catalog",
  teplSelector: "wideFunction",
};

export interface Dialect {
  readonly name: DialectName;
  /** Set in a retired dialect: the one that programs and source have in its place. */
  readonly successor?: DialectName;
  /** What its name stands for in a file of format 1, if that is another dialect. */
  readonly inFormat1?: DialectName;
  /** The ELF machine number of its files. */
  readonly machine: number;
  readonly encoding: EncodingTraits;
  /** By SrcRType code. */
  readonly rightModifiers: readonly RightModifier[];
  /** Whether the code that the manual reserves in the index of a load or store is `.neg`. */
  readonly negatesIndexes: boolean;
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
  /** Whether code with no header is an STD block, which starts wherever a branch lands. */
  readonly hasImplicitHeaders: boolean;
  /** Rules that this dialect's compiler breaks, which are therefore warnings. */
  readonly tolerates: readonly RuleCode[];
}

const manual: Dialect = {
  name: "manual",
  machine: 261,
  encoding: manualEncoding,
  rightModifiers: ["none", "sw", "uw", "invert"],
  negatesIndexes: false,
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
  hasImplicitHeaders: false,
  tolerates: [],
};

export const dialects: Readonly<Record<DialectName, Dialect>> = {
  manual: { ...manual, inFormat1: retiredDialect },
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
    encoding: catalogEncoding,
    rightModifiers: ["sw", "uw", "invert", "none"],
    negatesIndexes: true,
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
    hasImplicitHeaders: true,
    tolerates: ["A3", "A4", "A5", "A13", "A14", "C3", "C5", "no-header"],
  },
  [retiredDialect]: {
    ...manual,
    name: retiredDialect,
    successor: manual.name,
    negatesIndexes: true,
    machine: 233,
    addtpcBase: "page",
    relocations: llvmRelocations,
    precedence: 0,
    laneSrlExtension: "sign",
    packedBounds: "elements",
  },
};

/** Those that source may choose. */
export const dialectNames: readonly DialectName[] = Object.values(dialects)
  .filter(({ successor }) => !successor)
  .map(({ name }) => name);

/** The dialect in which programs and source are written, for code that was read in `name`. */
export function currentDialect(name: DialectName): DialectName {
  return dialects[name].successor ?? name;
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
  "encoding",
  "rightModifiers",
  "cselWhenTrue",
  "hlLuiShift",
  "firstSignedType",
  "laneOperands",
  "variadicArguments",
] as const satisfies readonly (keyof Dialect)[];

export function canLinkTogether(a: Dialect, b: Dialect): boolean {
  return programTraits.every((trait) => a[trait] === b[trait]);
}

/** Why a dialect's lane instructions cannot be used, if they cannot. */
export function laneRefusal(dialect: Dialect): string | undefined {
  return dialect.laneOperands === "classCoded"
    ? `lane bodies are not supported in the ${dialect.name} dialect, which codes their operands by class`
    : undefined;
}
