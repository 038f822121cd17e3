/** The GGPRs of a planned tile block: a stride or a scale that cannot be meant. */
import type { Block, Finding } from "@linx/blocks";
import { hex } from "@linx/diagnostics";
import {
  innerAxisOf,
  isInteger,
  type Matrix,
  memoize,
  noChange,
  type Violation,
  violations,
} from "@linx/isa";
import type { TilePlan } from "./plan.ts";

/** A matrix in memory. A line is contiguous there: a row in ND, and a column in DN. */
export interface Lines {
  readonly along: "rows" | "columns";
  readonly name: "row" | "column";
  readonly count: number;
  /** Of one line, which several tiles split between them. */
  readonly bytes: number;
}

/** What a TLOAD reads, or a TSTORE writes. */
export const linesOf = memoize((plan: TilePlan): Lines => {
  const isLoad = plan.operation.work.kind === "load";
  const parts = (isLoad ? plan.outputs : plan.sources) as readonly Matrix[];
  const { from, to } = plan.bindings.attributes.layout ?? noChange;
  const along = innerAxisOf(isLoad ? from : to);
  const isByRows = along === "columns";
  const length = parts.reduce((sum, { valid }) => sum + valid[along], 0);
  return {
    along,
    name: isByRows ? "row" : "column",
    count: parts[0]?.valid[isByRows ? "rows" : "columns"] ?? 0,
    bytes: Math.ceil((length * plan.unit.bits) / 8),
  };
});

/** `valueIn` gives the value of a GGPR, if that is known. */
export function checkArguments(
  { address }: Block,
  plan: TilePlan,
  valueIn: (ggpr: number) => bigint | undefined,
): Finding[] {
  const { kind } = plan.operation.work;
  if (kind !== "store" && kind !== "drain") return [];

  const register = plan.bindings.inputs[kind === "store" ? 1 : 0];
  const value = register === undefined ? undefined : valueIn(register);
  if (value === undefined) return [];

  const check = kind === "store" ? checkStride : checkScale;
  const violation = check(plan, value);
  return violation ? [{ ...violation, marks: [[address]] }] : [];
}

function checkStride(plan: TilePlan, stride: bigint): Violation | undefined {
  const { name, count, bytes } = linesOf(plan);
  const overlap = count > 1 && Math.abs(Number(stride)) < bytes;
  return overlap ? violations.overlappingLines(name, bytes, stride) : undefined;
}

/** Any FP32 number from 2^-63 up is this large as an integer, and as a scale would overflow a sum of 4. */
const leastFloatBits = 2n ** 29n;

function checkScale({ type }: TilePlan, scale: bigint): Violation | undefined {
  const word = BigInt.asIntN(32, scale);
  const isSmall = -leastFloatBits < word && word < leastFloatBits;
  const isWord = word === scale || BigInt.asUintN(32, scale) === scale;
  if (!isInteger(type) || (isSmall && isWord)) return undefined;
  return violations.floatScale(type.name, hex(BigInt.asUintN(64, scale)));
}
