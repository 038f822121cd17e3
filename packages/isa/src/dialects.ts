/**
 * The manual and the official compiler disagree at a few points, and programs
 * of one do not run by the rules of the other. Each point is a row here. Other
 * packages read the rows, and never ask which dialect they have.
 */
import type { RuleCode } from "./rules.ts";

export type DialectName = "manual" | "llvm";

/** `invert` is `.neg` or `.not`, as the instruction has it. */
export type RightModifier = "none" | "sw" | "uw" | "invert";

export interface Dialect {
  readonly name: DialectName;
  /** Whose bits and forms hold where the manual's figures and the catalog differ. */
  readonly figures: "manual" | "catalog";
  /** By SrcRType code. */
  readonly rightModifiers: readonly RightModifier[];
  /** The source that `csel` takes when its condition is not zero. */
  readonly cselWhenTrue: "left" | "right";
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

export const dialects: Readonly<Record<DialectName, Dialect>> = {
  manual: {
    name: "manual",
    figures: "manual",
    rightModifiers: ["none", "sw", "uw", "invert"],
    cselWhenTrue: "left",
    hlLuiShift: 32,
    firstSignedType: 4,
    laneOperands: "typed",
    variadicArguments: "registers",
    tolerates: [],
  },
  llvm: {
    name: "llvm",
    figures: "catalog",
    rightModifiers: ["sw", "uw", "invert", "none"],
    cselWhenTrue: "right",
    hlLuiShift: 0,
    firstSignedType: 8,
    laneOperands: "classCoded",
    variadicArguments: "stack",
    tolerates: ["A3", "A4", "A5", "A13", "A14", "C3", "C5", "no-header"],
  },
};

/** Of a source file that names none. */
export const defaultDialect: DialectName = "manual";

/** Of an ELF file that names none, and so was not written by us. */
export const unmarkedDialect: DialectName = "llvm";

export function isDialectName(name: string): name is DialectName {
  return Object.hasOwn(dialects, name);
}

/** Why a dialect's lane instructions cannot be used, if they cannot. */
export function laneRefusal(dialect: Dialect): string | undefined {
  return dialect.laneOperands === "classCoded"
    ? `lane bodies are not supported in the ${dialect.name} dialect, which codes their operands by class`
    : undefined;
}
