/**
 * The statements of a body's IR, and what its passes share. A *lane statement* works on varying
 * values, and ends up in a `Loop` over the lanes. The others run once for a group.
 */
import type { BodyStep } from "@linx/blocks";
import { expression, type Space } from "@linx/isa";
import type { Block, Statement } from "../ir/graph.ts";
import type { Registers } from "../ir/ssa.ts";
import { type Value, Variable, variablesOf } from "../ir/values.ts";

/** Starts the statements of an instruction. `fuse` removes it. */
export interface Step extends Statement {
  readonly kind: "step";
  readonly step: BodyStep;
  /** The live registers before it, from which the interpreter can go on. */
  readonly registers: Registers;
  readonly lanes: ActiveLanes;
}

/** The active lanes in two forms: a varying 0 or 1, and a uniform word with a bit for each. */
export interface ActiveLanes {
  readonly predicate: Value;
  readonly mask: Value;
}

/** An access to the guest's memory or tiles. `fuse` checks it, and makes it a `Transfer`. */
export interface Access extends Statement {
  readonly kind: "access";
  readonly step: BodyStep;
  readonly space: Space;
  readonly address: Value;
  readonly isAligned: boolean;
  readonly lanes: ActiveLanes;
  readonly data: Data;
}

/** A load, a store, or with both an atomic update, whose `stored` depends on `loaded`. */
export interface Data {
  readonly size: number;
  /** Zero-extended. */
  readonly loaded?: Variable;
  readonly stored?: Value;
  /** A hint that the instruction extends its sign. */
  readonly isSigned?: boolean;
}

/** In the WebAssembly memory. Without a stride, `base` gives the address of each lane, or the one address. */
export interface Address {
  readonly base: Value;
  readonly offset: number;
  readonly stride?: Value;
  /** Without a stride, if all chunks agree: how far the address of each lane is from that of the first. */
  readonly distances?: readonly number[];
}

/** An access that needs no check. It is a lane statement if it has a stride, or a varying base. */
export interface Transfer extends Statement {
  readonly kind: "transfer";
  readonly address: Address;
  readonly data: Data;
  /** For a store with a stride: the lanes that it changes. Unless it is contiguous, those are all that exist. */
  readonly predicate?: Value;
}

/** Fixes where a varying value is computed. Its one output has the value of its one input. */
export interface Define extends Statement {
  readonly kind: "define";
}

/** Its output has a bit for each lane in which its input is 1. */
export interface Ballot extends Statement {
  readonly kind: "ballot";
}

/** Its output is its input, as other lanes have it. The group's size must be a constant. */
export interface Shuffle extends Statement {
  readonly kind: "shuffle";
  /** For each lane, the one that it reads, or `maxLanes` for zero. */
  readonly sources: readonly number[];
}

/** Its output is the word of its input in the nearest lower lane where that is not zero, or else zero. */
export interface Previous extends Statement {
  readonly kind: "previous";
  /** Whether a zero may come before a word that is not. */
  readonly hasGaps: boolean;
}

/** Starts `accumulator` at `initial`, and for each lane gives it the value `update`, which combines it with `term`. */
export interface Fold extends Statement {
  readonly kind: "fold";
  readonly accumulator: Variable;
  readonly initial: Value;
  readonly term: Value;
  readonly update: Value;
  /** A sum of floats is. In any other fold, each lane of a chunk has its own accumulator, and its own output. */
  readonly isOrdered: boolean;
}

/** Its input is 1 where an operation may raise a floating-point flag. `fuse` removes it. */
export interface Hazard extends Statement {
  readonly kind: "hazard";
}

/** Ends the loop, so that all lanes have run the statements before it. `fuse` removes it. */
export interface Barrier extends Statement {
  readonly kind: "barrier";
}

/** Runs lane statements, a chunk at a time. Its inputs are variables. */
export interface Loop extends Statement {
  readonly kind: "loop";
  readonly body: readonly LaneStatement[];
}

/** A side exit: if a condition fails, it stores that one's number, runs `exit` and returns. */
export interface Guard extends Statement {
  readonly kind: "guard";
  readonly checks: readonly { condition: Value; number: number }[];
  readonly exit: readonly Transfer[];
}

/** If its first input is not zero, calls the host with the others. */
export interface Call extends Statement {
  readonly kind: "call";
  readonly helper: (a: bigint, b: bigint) => void;
}

/** Zeroes memory. Its inputs are the length and the start. */
export interface Clear extends Statement {
  readonly kind: "clear";
}

/** Leaves the next group to the other version of the body. */
export interface Handover extends Statement {
  readonly kind: "handover";
}

export type LaneStatement =
  Define | Transfer | Ballot | Shuffle | Previous | Fold;

// biome-ignore format: by the passes that they last through
export type BodyStatement =
  | Step | Access | Hazard | Barrier
  | LaneStatement
  | Loop | Guard | Call | Clear | Handover;

export type BodyBlock = Block<BodyStatement>;

export function isLaneStatement(
  statement: BodyStatement,
): statement is LaneStatement {
  if (statement.kind === "define") return statement.outputs.some(isVarying);
  if (statement.kind !== "transfer")
    return ["fold", "ballot", "shuffle", "previous"].includes(statement.kind);

  const { base, stride } = statement.address;
  return stride !== undefined || variablesOf([base]).some(isVarying);
}

function isVarying(variable: Variable): boolean {
  return variable.isVarying;
}

export function define(variable: Variable, value: Value): Define {
  const isRemovable = true;
  return { kind: "define", inputs: [value], outputs: [variable], isRemovable };
}

/** The inputs and outputs of an access or a transfer. */
export function dataflowOf(
  { loaded, stored }: Data,
  ...rest: Value[]
): Statement {
  const needed =
    loaded && stored
      ? variablesOf([stored]).filter((variable) => variable !== loaded)
      : [stored ?? []].flat();
  return {
    inputs: [...needed, ...rest],
    outputs: loaded ? [loaded] : [],
    isRemovable: !stored,
  };
}

export function transfer(
  address: Address,
  data: Data,
  predicate?: Value,
): Transfer {
  const operands = [address.base, address.stride ?? [], predicate ?? []].flat();
  const dataflow = dataflowOf(data, ...operands);
  return { kind: "transfer", address, data, predicate, ...dataflow };
}

/** An array at a fixed place, with an element for each lane. */
export function arrayAt(offset: number, size: number): Address {
  return { base: expression(0), offset, stride: expression(size) };
}

/** Appends a load of a slot, or of the one `index` bytes further on, and returns its value. */
export function readSlot(
  statements: BodyStatement[],
  slot: number,
  bits = 64,
  index: Value = expression(0),
): Variable {
  const loaded = new Variable(bits);
  statements.push(
    transfer({ base: index, offset: 8 * slot }, { size: 8, loaded }),
  );
  return loaded;
}

export function writeSlot(slot: number, value: Value): Transfer {
  const address = { base: expression(0), offset: 8 * slot };
  return transfer(address, { size: 8, stored: value });
}

export function call(
  condition: Value,
  helper: Call["helper"],
  ...operands: Value[]
): Call {
  return {
    kind: "call",
    helper,
    inputs: [condition, ...operands],
    outputs: [],
  };
}

/** How a vector is kept in a buffer: a predicate as words of all ones, or else by `laneBytes`. */
export function formatOf({ bits }: Variable): "truth" | number {
  return bits === 1 ? "truth" : laneBytes(bits);
}

/** Lanes of up to 32 bits are kept in 32. */
export function laneBytes(bits: number): number {
  return bits > 32 ? 8 : 4;
}
