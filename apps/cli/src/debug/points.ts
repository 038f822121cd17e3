/** Setting, listing and removing breakpoints and watchpoints. */
import {
  conditionOf,
  type Point,
  parseExpression,
  refuse,
  type Watchpoint,
  watch,
} from "@linx/debugger";
import { aligned } from "@linx/diagnostics";
import type { Context } from "./context.ts";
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

function setCondition(
  context: Context,
  point: Point,
  text: string | undefined,
): void {
  point.condition = conditionOf(context, text);
  context.conditions.set(point.number, text ?? "");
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
  withCondition(context, text, (subject) => watch(context, subject, kind));
}

function subjectOf(context: Context, point: Point): string {
  if (point.kind !== "break") return point.text;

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

export function ignoreHits(context: Context, text: string): void {
  const [, number = "", count] =
    /^(\S+)\s+(\d{1,15})$/.exec(text) ??
    refuse("`ignore` needs the number of a breakpoint, and a count");
  for (const point of pointsNamed(context, number)) {
    point.ignores = Number(count);
    context.print(
      `${titleOf(point)} will ignore its next ${count === "1" ? "hit" : `${count} hits`}.`,
    );
  }
}

/** The lines that follow, up to `end`, are the commands. */
export function beginCommands(context: Context, text: string): void {
  const points = pointsNamed(context, text).slice(text ? 0 : -1);
  if (points.length === 0)
    refuse("`commands` needs a breakpoint or a watchpoint");
  context.typing = { numbers: points.map(({ number }) => number), lines: [] };
}

export function listPoints(context: Context): void {
  const rows = context.debugger.breakpoints.all.map((point) => {
    const condition = context.conditions.get(point.number);
    const remarks = [
      subjectOf(context, point) + (condition ? ` if ${condition}` : ""),
      point.isEnabled ? [] : "disabled",
      point.ignores === 0 ? [] : `ignores ${point.ignores} more`,
      context.commands.get(point.number) ?? [],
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
