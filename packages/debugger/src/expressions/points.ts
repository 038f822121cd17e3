/** Conditions and watchpoints, from expressions. */
import { countOf } from "@linx/tensors";
import { Refusal, refuse } from "../refusal.ts";
import type { Point, Watchpoint } from "../travel/breakpoints.ts";
import type { WatchHit } from "../travel/matcher.ts";
import { evaluate, parseExpression } from "./expressions.ts";
import { isTrue } from "./operators.ts";
import type { Scope } from "./scope.ts";
import { numberText } from "./value-text.ts";
import {
  extentOf,
  numberIn,
  resolved,
  shapeOf,
  type Table,
  typedIfSymbol,
} from "./values.ts";

/** One that cannot be evaluated counts as true, and leaves its error in the scope. */
export function conditionOf(scope: Scope, text = ""): Point["condition"] {
  if (!text) return undefined;

  const expression = parseExpression(scope, text);
  return (lane) => {
    try {
      return isTrue(numberIn(expression(lane), scope.state, lane));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      scope.failure = `in the condition \`${text}\`: ${error.message}`;
      return true;
    }
  };
}

export function watch(
  scope: Scope,
  text: string,
  kind: Watchpoint["kind"],
): Watchpoint {
  const { state } = scope;
  const value = resolved(typedIfSymbol(evaluate(scope, text), state), state);
  const { start: address, end } =
    extentOf(value) ??
    refuse(
      "only memory can be watched, as in `watch x`, `watch x:f32[3]` or `watch *$a0`",
    );

  const { type } = value;
  const count = value.kind === "table" ? countOf(shapeOf(value)) : 1;
  if (type.bits < 8) refuse("a watchpoint takes elements of whole bytes");
  if (end !== address + (count * type.bits) / 8)
    refuse(
      "a watchpoint takes elements that lie side by side, such as whole rows",
    );

  const indices = value.kind === "table" ? indexTextIn(value) : () => "";
  const nameOf = (index: number): string => text + indices(index);
  return scope.debugger.breakpoints.watch({
    kind,
    address,
    type,
    count,
    text,
    nameOf,
  });
}

function indexTextIn({ ranges }: Table): (index: number) => string {
  const [rows = { start: 0, end: 0 }, columns] = ranges;
  const width = columns ? columns.end - columns.start : 1;
  return (index) => {
    const row = rows.start + Math.floor(index / width);
    return `[${columns ? `${row}, ${columns.start + (index % width)}` : row}]`;
  };
}

/** `y[0] changes from 0 to 13, the first of 22 elements`. */
export function accessText(scope: Scope, hit: WatchHit): string {
  const { point, index, count, before, after } = hit;
  const text = (bits: bigint): string => numberText(scope, point.type, bits);
  const change =
    before === after
      ? `is ${text(after)}`
      : `changes from ${text(before)} to ${text(after)}`;
  const others = count > 1 ? `, the first of ${count} elements` : "";
  return `${point.nameOf(index)} ${change}${others}`;
}
