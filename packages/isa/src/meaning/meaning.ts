/**
 * The vocabulary in which instructions say what they do.
 *
 * A meaning is a list of effects over expressions of 64-bit values. It is data:
 * the reference interpreter evaluates it, the JIT lowers it, and the
 * validator searches it. An instruction takes effect in three steps: every
 * expression is evaluated, then the stores are made, then registers are written.
 * So no expression sees its own instruction's results. Only an intrinsic may change
 * anything as it is evaluated, and effects are evaluated in order.
 */
import type { Destination, Source } from "../registers/registers.ts";
import type { RuleCode } from "../rules/index.ts";

export type UnaryOperator = "clz" | "ctz" | "popcount";

/** Gives 1 or 0. */
export type Comparison = "eq" | "ne" | "ltS" | "geS" | "ltU" | "geU";

/**
 * Shifts and rotations count modulo 64. A quotient by zero is all ones, and the
 * remainder is then the dividend; a signed quotient that overflows wraps.
 */
// biome-ignore format: a line per sort
export type BinaryOperator =
  | "add" | "sub" | "mul" | "divS" | "divU" | "remS" | "remU"
  | "and" | "or" | "xor" | "shl" | "shrS" | "shrU" | "rotateRight"
  | Comparison;

/**
 * `fmod` has the sign of the dividend and `mod` that of the divisor. A comparison with
 * a NaN gives 0, `ne` too. `classify` gives the bit of `fclass`.
 */
// biome-ignore format: a line per sort
export type FloatOperator =
  | "add" | "sub" | "mul" | "div" | "fma" | "fmod" | "mod"
  | "sqrt" | "rsqrt" | "reciprocal" | "exp" | "log"
  | "abs" | "neg" | "min" | "max" | "classify"
  | "eq" | "ne" | "lt" | "ge";

/** `tf32` and `hf32` are the top bits of an `fp32`. */
// biome-ignore format: a line per sort
export type FloatType =
  | "fp64" | "fp32" | "tf32" | "hf32"
  | "fp16" | "bf16" | "e4m3" | "e5m2";

/** Formats with no arithmetic. The last four have six or four bits. */
// biome-ignore format: a line per sort
export type StorageType =
  | "hif8" | "e8m0"
  | "e3m2" | "e2m3" | "e2m1" | "e1m2";

export interface IntegerType {
  readonly bits: number;
  readonly signed: boolean;
}

export type NumberType = FloatType | StorageType | IntegerType;

/** `dynamic` is the mode that CSTATE sets. */
// biome-ignore format: a line per sort
export type Rounding =
  | "dynamic"
  | "nearestEven" | "nearestAway" | "nearestUp"
  | "towardZero" | "down" | "up" | "toOdd";

/** Memory, or the tiles that a separated block has bound. */
export type Space = "global" | "local";

/** What no expression suits. The simulator has a function for each name. */
// biome-ignore format: a line per subject
export type IntrinsicName =
  | "readSystemRegister" | "writeSystemRegister" | "ownSystemRegister" | "readBlockArgument"
  | "systemCall" | "enterPrivilege" | "breakpoint" | "assert"
  | "sendEvent" | "waitForEvent" | "waitForInterrupt" | "waitForTime"
  | "loadReserved" | "storeConditional"
  | "copyMemory" | "setMemory" | "saveContext" | "restoreContext"
  | "queueManage" | "queuePush" | "queuePop" | "queueFront";

/** Signed, as all values are. */
export interface Constant {
  readonly op: "constant";
  readonly value: bigint;
  /** Only in a symbolic instruction: the operand that it stands for, or a function of operands. */
  readonly symbol?: {
    readonly name: string;
    readonly operands: readonly Expression[];
  };
}

export interface Read {
  readonly op: "read";
  readonly source: Source;
}

export interface Extend extends IntegerType {
  readonly op: "extend";
  readonly value: Expression;
}

export interface Unary {
  readonly op: "unary";
  readonly operator: UnaryOperator;
  readonly value: Expression;
}

export interface Binary {
  readonly op: "binary";
  readonly operator: BinaryOperator;
  readonly left: Expression;
  readonly right: Expression;
}

export interface Select {
  readonly op: "select";
  readonly condition: Expression;
  readonly ifTrue: Expression;
  readonly ifFalse: Expression;
}

export interface Load {
  readonly op: "load";
  readonly space: Space;
  readonly address: Expression;
  /** In bytes. */
  readonly size: number;
  readonly signed: boolean;
}

/** The address itself, or a trap under `rule` unless it is a multiple of `size`. */
export interface Aligned {
  readonly op: "aligned";
  readonly address: Expression;
  readonly size: number;
  readonly rule: RuleCode;
}

/**
 * On the low bits of its operands. The result is zero-extended. In an instruction,
 * though not in a tile operation, this and `Convert` set the flags in CSTATE.
 */
export interface Float {
  readonly op: "float";
  readonly operator: FloatOperator;
  readonly type: FloatType;
  readonly rounding: Rounding;
  /** Whether overflow and infinity give the largest number. */
  readonly saturate?: boolean;
  /** Whether a comparison raises the invalid-operation flag for a quiet NaN too. */
  readonly signals?: boolean;
  readonly operands: readonly Expression[];
}

/**
 * On the low bits of its value, and never between two integer types. A float is
 * zero-extended. An integer is clamped to its type, and extended by its sign.
 */
export interface Convert {
  readonly op: "convert";
  readonly from: NumberType;
  readonly to: NumberType;
  readonly rounding: Rounding;
  /** As in `Float`. */
  readonly saturate?: boolean;
  readonly value: Expression;
}

/** `value` as another lane of the group has it. A lane with no iteration gives zero. */
export interface FromLane {
  readonly op: "fromLane";
  readonly lane: Expression;
  readonly value: Expression;
}

export interface Intrinsic {
  readonly op: "intrinsic";
  readonly name: IntrinsicName;
  readonly operands: readonly Expression[];
}

export type Expression =
  | Constant
  | Read
  | Extend
  | Unary
  | Binary
  | Select
  | Load
  | Aligned
  | Float
  | Convert
  | FromLane
  | Intrinsic;

export interface Write {
  readonly op: "write";
  readonly to: Destination;
  readonly value: Expression;
  /** Whether inactive lanes are computed too, and not set to zero. */
  readonly unmasked?: boolean;
}

export interface Store {
  readonly op: "store";
  readonly space: Space;
  readonly address: Expression;
  readonly size: number;
  readonly value: Expression;
}

/** Sets BARG.TAKEN or BARG.BPCN, or evaluates an intrinsic for its effect alone. */
export interface Use {
  readonly op: "setCondition" | "setTarget" | "perform";
  readonly value: Expression;
}

/** Within a separated body, for the whole group. */
export interface Branch {
  readonly op: "branch";
  readonly condition: Expression;
  readonly target: Expression;
}

/** Folds the active lanes in order: onto the old value of an output, or else onto `initial`. */
export interface Reduce {
  readonly op: "reduce";
  readonly to: Destination;
  readonly value: Expression;
  readonly initial: Expression;
  readonly combine: (left: Expression, right: Expression) => Expression;
}

/** An encoding that the manual forbids, or to which it gives no meaning. */
export interface Refuse {
  readonly op: "refuse";
  readonly rule: RuleCode;
  readonly reason: string;
  /** By default the reader is sent to `linx explain`. */
  readonly help?: string;
}

export type Effect = Write | Store | Use | Branch | Reduce | Refuse;
