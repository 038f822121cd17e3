/** The kinds of block, what each admits, and the number that each gives to a shared rule. */
import type { Space } from "../meaning/meaning.ts";
import type { RuleCode } from "../rules/index.ts";

/** In the order of their BrType codes, which start at 1. */
export const branchTypes = [
  "FALL",
  "DIRECT",
  "COND",
  "CALL",
  "IND",
  "ICALL",
  "RET",
] as const;

export type BranchType = (typeof branchTypes)[number];

/** Which blocks an instruction may stand in. `branch` is a jump within a body. */
export type InstructionClass =
  "common" | "system" | "float" | "branch" | "lane";

/** For each class that a block does not admit, the rule that says so. */
export type Exclusions = Readonly<Partial<Record<InstructionClass, RuleCode>>>;

/** A coupled block: its instructions follow its header, and run once. */
export interface ScalarKind {
  readonly model: "scalar";
  readonly name: string;
  /** BARG.BlockType. */
  readonly type: number;
  readonly excludes: Exclusions;
  readonly rules: { readonly noTiles: RuleCode; readonly coupled: RuleCode };
}

/** A separated block: B.TEXT names a body, which runs once for each iteration. */
export interface LaneKind {
  readonly model: "lanes";
  readonly name: string;
  /** Whether its groups may run in any order. */
  readonly isParallel: boolean;
  readonly rules: LaneRules;
}

export interface LaneRules {
  readonly separated: RuleCode;
  readonly fallsThrough: RuleCode;
  /** Absent where the block may reach memory. */
  readonly noMemory?: RuleCode;
  readonly tileCount: RuleCode;
  readonly registerCount: RuleCode;
  readonly onlyReductionsWrite: RuleCode;
  readonly outputIsNoInput: RuleCode;
  readonly localLoad: RuleCode;
  readonly localStore: RuleCode;
  /** For each space in which its groups can race. */
  readonly races?: Readonly<Partial<Record<Space, RuleCode>>>;
  /** Absent where the block cannot reach memory. */
  readonly scalarOverlap?: RuleCode;
  /** Absent where a barrier is refused only as a system instruction. */
  readonly noBarrier?: RuleCode;
}

/** A header with descriptors and no instructions: the hardware knows the work. */
export interface BodilessKind {
  readonly model: "bodiless";
  readonly name: string;
  readonly rules: { readonly noBody: RuleCode };
}

/** One instruction that is a whole block. */
export interface TemplateKind {
  readonly model: "template";
  readonly name: string;
}

export type BlockKind = ScalarKind | LaneKind | BodilessKind | TemplateKind;

/** What no separated body admits, whatever its header. */
export const bodyExcludes: Exclusions & { readonly system: RuleCode } = {
  system: "A4",
  float: "A5",
};

/** How many formals of each sort a separated block has. */
export const formalCounts = {
  inputs: 12,
  outputs: 4,
  inputTiles: 8,
  outputTiles: 4,
} as const;

/** In bytes: the most that MCOPY and MSET take, and what MCOPY moves at a time. */
export const templateLimits = { count: 65535, copyUnit: 8 } as const;

/** The manual states the same rules for VSEQ in A6, and for VPAR in A7. */
const vectorRules = (section: "A6" | "A7"): LaneRules => ({
  separated: `${section}.1`,
  fallsThrough: `${section}.2`,
  noMemory: `${section}.4`,
  tileCount: `${section}.5`,
  registerCount: `${section}.6`,
  onlyReductionsWrite: `${section}.7`,
  outputIsNoInput: `${section}.8`,
  localLoad: `${section}.9`,
  localStore: `${section}.10`,
});

const memoryRules: LaneRules = {
  separated: "A8.1",
  fallsThrough: "A8.2",
  tileCount: "A8.4",
  registerCount: "A8.5",
  onlyReductionsWrite: "A8.6",
  outputIsNoInput: "A8.7",
  localLoad: "A8.8",
  localStore: "A8.9",
  scalarOverlap: "A8.13",
  noBarrier: "A8.14",
};

export const blockKinds = {
  STD: {
    model: "scalar",
    name: "STD",
    type: 0,
    excludes: { float: "A3", system: "A4", branch: "A3.4", lane: "A3.2" },
    rules: { noTiles: "A3.2", coupled: "A3.3" },
  },
  SYS: {
    model: "scalar",
    name: "SYS",
    type: 1,
    excludes: { float: "A5", branch: "A4.4", lane: "A4.2" },
    rules: { noTiles: "A4.2", coupled: "A4.3" },
  },
  FP: {
    model: "scalar",
    name: "FP",
    type: 2,
    excludes: { system: "A4", branch: "A5.4", lane: "A5.2" },
    rules: { noTiles: "A5.2", coupled: "A5.3" },
  },
  VSEQ: {
    model: "lanes",
    name: "VSEQ",
    isParallel: false,
    rules: vectorRules("A6"),
  },
  VPAR: {
    model: "lanes",
    name: "VPAR",
    isParallel: true,
    rules: { ...vectorRules("A7"), races: { local: "A7.11" } },
  },
  MPAR: {
    model: "lanes",
    name: "MPAR",
    isParallel: true,
    rules: { ...memoryRules, races: { local: "A8.10", global: "A8.12" } },
  },
  MSEQ: { model: "lanes", name: "MSEQ", isParallel: false, rules: memoryRules },
  CUBE: { model: "bodiless", name: "CUBE", rules: { noBody: "A9.1" } },
  TMA: { model: "bodiless", name: "TMA", rules: { noBody: "A12.1" } },
  TEPL: { model: "bodiless", name: "TEPL", rules: { noBody: "A12.1" } },
  FIXP: { model: "bodiless", name: "FIXP", rules: { noBody: "A12.1" } },
  XB: { model: "bodiless", name: "XB", rules: { noBody: "descriptor" } },
  template: { model: "template", name: "template" },
} as const satisfies Record<string, BlockKind>;

/** The instructions that fill in BARG, or ra, for a block's branch. */
export type BranchArgument = "setret" | "setTarget" | "setCondition";

/** For each argument that a branch type needs, the rule that asks for it. */
export const branchNeeds: Readonly<
  Record<BranchType, Partial<Record<BranchArgument, RuleCode>>>
> = {
  FALL: {},
  DIRECT: {},
  CALL: { setret: "A13" },
  COND: { setCondition: "A14" },
  IND: { setTarget: "A15" },
  ICALL: { setret: "A16", setTarget: "A16" },
  RET: { setTarget: "A17" },
};

/** Whether the target comes from `setc.tgt`, and not from the header. */
export function isIndirect(branch: BranchType): boolean {
  return branchNeeds[branch].setTarget !== undefined;
}

export function isCall(branch: BranchType): boolean {
  return branch === "CALL" || branch === "ICALL";
}

/** The rule against an argument that is repeated, or that its block does not need. */
export const strayArgumentRules: Readonly<Record<BranchArgument, RuleCode>> = {
  setret: "C3",
  setTarget: "C4",
  setCondition: "C5",
};

/** The fields of BARG that only some kinds of block have. Every block has BPC and BlockType. */
export type BargField = "BPCN" | "TYPE" | "TAKEN" | "LRA" | "RegDst" | "AQ, RL";

/** The manual leaves MPAR and MSEQ out of AQ and RL, though their B.CATR sets both. */
export function bargFieldsOf(kind: BlockKind): BargField[] {
  switch (kind.model) {
    case "scalar":
      return kind === blockKinds.SYS
        ? ["AQ, RL"]
        : ["BPCN", "TYPE", "TAKEN", "AQ, RL"];
    case "lanes":
      return ["LRA", "RegDst", "AQ, RL"];
    case "bodiless":
    case "template":
      return [];
  }
}
