/** Setting, listing and removing breakpoints and watchpoints. */
import type { Point, Watchpoint } from "@linx/debugger";
import {
  addressOf,
  type ExpressionValue,
  evaluate,
  isTrue,
  numberIn,
  parseExpression,
  Refusal,
  refuse,
  resolved,
  retyped,
  type Table,
  typeNamed,
} from "@linx/debugger";
import { aligned } from "@linx/diagnostics";
import { countOf } from "@linx/tensors";
import type { Context, Watched } from "./context.ts";
import { placeText } from "./listing.ts";
import { stopsAt } from "./locations.ts";

// biome-ignore format: a table
const titles = {
  break:  "Breakpoint",
  change: "Watchpoint",
  read:   "Read watchpoint",
  access: "Access watchpoint",
} as const;

export function titleOf({ kind, number, isTemporary }: Point): string {
  return `${isTemporary ? "Temporary breakpoint" : titles[kind]} ${number}`;
}

/** Parses a trailing `if CONDITION` first, so that a bad one creates no breakpoint. */
function withCondition(
  context: Context,
  text: string,
  make: (subject: string) => Point,
): void {
  const [, subject = text, condition] =
    /^(.*?)\s*(?:^|\s)if\b\s*(.*)$/.exec(text) ?? [];
  if (condition !== undefined) parseExpression(context, condition);

  const point = make(subject);
  setCondition(context, point, condition);
  context.print(`${titleOf(point)}: ${subjectOf(context, point)}`);
}

/** A condition that cannot be evaluated counts as true, and its error is shown at the stop. */
function setCondition(
  context: Context,
  point: Point,
  text: string | undefined,
): void {
  const expression = text ? parseExpression(context, text) : undefined;
  context.conditions.set(point.number, text ?? "");
  point.condition =
    expression &&
    ((lane) => {
      try {
        return isTrue(numberIn(expression(lane), context.state, lane));
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        context.failure = `in the condition \`${text}\`: ${error.message}`;
        return true;
      }
    });
}

export function addBreakpoint(
  context: Context,
  text: string,
  isTemporary: boolean,
): void {
  withCondition(context, text, (location) =>
    context.debugger.breakpoints.breakAt(
      stopsAt(context, location),
      isTemporary,
    ),
  );
}

export function addWatchpoint(
  context: Context,
  text: string,
  kind: Watchpoint["kind"],
): void {
  withCondition(context, text, (subject) => {
    const value = resolved(
      typedIfSymbol(context, evaluate(context, subject)),
      context.state,
    );
    const address = addressOf(value);
    if (address === undefined)
      refuse(
        "only memory can be watched, as in `watch x`, `watch x:f32[3]` or `watch *$a0`",
      );

    const { type } = value;
    if (type.bits < 8) refuse("a watchpoint takes elements of whole bytes");
    const count = value.kind === "table" ? contiguousCount(value, address) : 1;

    const point = context.debugger.breakpoints.watch({
      kind,
      address,
      type,
      count,
    });
    context.watched.set(point.number, watchedOf(subject, value));
    return point;
  });
}

/** Types a bare symbol: `i64` if it has 8 bytes, or else the widest of `i32`, `i16` and `i8` that divides its size. */
function typedIfSymbol(
  { state }: Context,
  value: ExpressionValue,
): ExpressionValue {
  if (value.kind !== "symbol" || !value.size) return value;

  const { size } = value;
  const bytes =
    size === 8 ? size : ([4, 2].find((each) => size % each === 0) ?? 1);
  return retyped(value, typeNamed(`i${8 * bytes}`), undefined, state);
}

function contiguousCount(
  { ranges, type, addressAt }: Table,
  address: number,
): number {
  const count = countOf(ranges.map(({ start, end }) => end - start));
  const last = addressAt?.(ranges.map(({ end }) => end - 1));
  if (last !== address + ((count - 1) * type.bits) / 8)
    refuse(
      "a watchpoint takes elements that lie side by side, such as whole rows",
    );
  return count;
}

function watchedOf(text: string, value: ExpressionValue): Watched {
  if (value.kind !== "table") return { text, nameOf: () => text };

  const [rows = { start: 0, end: 0 }, columns] = value.ranges;
  const width = columns ? columns.end - columns.start : 1;
  const nameOf = (index: number): string => {
    const row = rows.start + Math.floor(index / width);
    return `${text}[${columns ? `${row}, ${columns.start + (index % width)}` : row}]`;
  };
  return { text, nameOf };
}

function subjectOf(context: Context, point: Point): string {
  if (point.kind !== "break")
    return context.watched.get(point.number)?.text ?? "";

  const [first = 0, ...others] = point.addresses;
  return (
    placeText(context, first) +
    (others.length > 0 ? `, and ${others.length} more` : "")
  );
}

/** All of them, if the text names none. */
function pointsNamed(
  { debugger: { breakpoints } }: Context,
  text: string,
): readonly Point[] {
  if (text === "") return breakpoints.all;
  return text
    .split(/\s+/)
    .map(
      (word) =>
        breakpoints.all.find(({ number }) => number === Number(word)) ??
        refuse(`there is no breakpoint or watchpoint \`${word}\``),
    );
}

export function deletePoints(context: Context, text: string): void {
  for (const point of pointsNamed(context, text))
    context.debugger.breakpoints.delete(point);
}

export function enablePoints(
  context: Context,
  text: string,
  isEnabled: boolean,
): void {
  for (const point of pointsNamed(context, text)) point.isEnabled = isEnabled;
}

export function changeCondition(context: Context, text: string): void {
  const [, number = "", condition] =
    /^(\S+)\s*(.*)$/.exec(text) ??
    refuse("`condition` needs the number of a breakpoint");
  for (const point of pointsNamed(context, number))
    setCondition(context, point, condition);
}

export function listPoints(context: Context): void {
  const rows = context.debugger.breakpoints.all.map((point) => {
    const condition = context.conditions.get(point.number);
    const remarks = [
      subjectOf(context, point) + (condition ? ` if ${condition}` : ""),
      point.isEnabled ? [] : "disabled",
      point.stops === 0
        ? []
        : `hit ${point.stops === 1 ? "once" : `${point.stops} times`}`,
    ];
    return [titleOf(point), remarks.flat().join("; ")];
  });
  context.print(
    ...(rows.length > 0 ? aligned(rows) : ["No breakpoints or watchpoints."]),
  );
}
