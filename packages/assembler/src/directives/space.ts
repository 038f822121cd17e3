/** `.space`, `.fill` and `.org`: bytes repeated to a size that may depend on the layout. */
import type { Span } from "@linx/diagnostics";
import {
  constantOf,
  isProblem,
  placeOf,
  type Result,
  undefinedIn,
} from "../expressions/evaluator.ts";
import type { Term } from "../expressions/terms.ts";
import { dataFixup, misfit, storeInteger } from "../fixups/data.ts";
import type { Measure } from "../fixups/gaps.ts";
import { type Problem, Refusal } from "../problems.ts";
import { offsetOf, type SectionPlace } from "../sections/builder.ts";
import type { Assembly } from "../state/assembly.ts";
import type { Call } from "./call.ts";
import { requireBytes } from "./data.ts";

/** What is repeated. A term is a byte that later lines define. */
type Pattern = Uint8Array | Term;

export function space(call: Call, assembly: Assembly): void {
  const count = assembly.bind(call.expression("a size"));
  repeat(count, "a size", readByte(call, assembly), call.statement, assembly);
}

export function fill(call: Call, assembly: Assembly): void {
  const count = assembly.bind(call.expression("a count"));
  const size = call.optional(() => call.integer("a size", 0, 8)) ?? 1;
  const value = call.optional(() => call.constant("a fill value")) ?? 0n;

  // GNU as stores zeros beyond four bytes, whatever the value.
  const stored = Math.min(size, 4);
  const problem = size > 0 && misfit(value, stored, call.last);
  if (problem) throw new Refusal(problem);
  if (value !== 0n) requireBytes(assembly, call.last);
  if (value < 0n && size > stored) {
    assembly.problems.warn({
      code: "range",
      message: `\`.fill\` stores zeros beyond four bytes, so this is ${BigInt.asUintN(32, value)}`,
      span: call.last,
      help: "to fill every byte, put `.quad` in a `.rept`, or use `.space`",
    });
  }

  const pattern = new Uint8Array(size);
  storeInteger(pattern, 0, stored, value);
  repeat(count, "a count", pattern, call.statement, assembly);
}

export function origin(call: Call, assembly: Assembly): void {
  const target = assembly.bind(call.expression("an offset"));
  advanceTo(target, assembly, readByte(call, assembly));
}

/** `.org`, and an assignment to `.`, which is the same. */
export function advanceTo(
  target: Term,
  assembly: Assembly,
  pattern: Pattern = Uint8Array.of(0),
): void {
  const { section } = assembly;
  const endOf = (value: Result): number | undefined => {
    const place = placeOf(value);
    if (place) return place.section === section ? offsetOf(place) : undefined;
    const offset = constantOf(value);
    return offset === undefined ? undefined : Number(offset);
  };
  const measure: Measure = (value, start) => {
    const end = endOf(value);
    if (end === undefined) {
      const message =
        "an origin must be a constant or an address in this section";
      return unknown(message, value, target);
    }
    if (end >= start) return end - start;

    const message = `cannot go back from offset ${start} to ${end}`;
    return { code: "range", message, span: target };
  };

  const known = assembly.evaluate(target);
  const sizeAt = (start: number): number =>
    Math.max(0, (endOf(known) ?? 0) - start);
  assembly.begin("data", sizeAt(section.size), target);
  const place = section.here();
  if (endOf(known) === undefined) assembly.gaps.add(section, target, measure);
  else section.addFragment(sizeAt, false);
  fillLater(place, target, measure, pattern, assembly);
}

function readByte(call: Call, assembly: Assembly): Pattern {
  const term = call.optional(() =>
    assembly.bind(call.expression("a fill byte")),
  );
  if (!term) return Uint8Array.of(0);

  const value = constantOf(assembly.evaluate(term));
  if (value !== 0n) requireBytes(assembly, term);
  if (value === undefined) return term;
  return Uint8Array.of(call.within(value, "a fill byte", -128, 255));
}

function repeat(
  count: Term,
  what: string,
  pattern: Pattern,
  statement: Span,
  assembly: Assembly,
): void {
  const unit = pattern instanceof Uint8Array ? pattern.length : 1;
  const measure = (value: Result): number | Problem => {
    const times = constantOf(value);
    if (times === undefined) {
      const message = `${what} must be a constant, such as the distance between two labels of one section`;
      return unknown(message, value, count);
    }
    if (times >= 0n) return unit * Number(times);

    const message = `${what} must be at least 0, not ${times}`;
    return { code: "range", message, span: count };
  };

  const { section } = assembly;
  const size = measure(assembly.evaluate(count));
  assembly.begin("data", typeof size === "number" ? size : 0, statement);
  const place = section.here();
  if (typeof size === "number") section.reserve(size);
  else assembly.gaps.add(section, count, measure);
  if (typeof size !== "number" || !isZero(pattern))
    fillLater(place, count, measure, pattern, assembly);
}

/** Reports a size that is wrong in the final layout, or else writes the bytes. */
function fillLater(
  place: SectionPlace,
  term: Term,
  measure: Measure,
  pattern: Pattern,
  { fixups }: Assembly,
): void {
  fixups.push((evaluator, relocations) => {
    const start = offsetOf(place);
    const size = measure(evaluator.evaluate(term), start);
    if (typeof size !== "number") return size;
    if (size === 0 || isZero(pattern)) return undefined;

    const bytes = place.section.contents.subarray(start, start + size);
    if (pattern instanceof Uint8Array) {
      // Each copy doubles what is there.
      bytes.set(pattern);
      for (let done = pattern.length; done < size; done *= 2)
        bytes.copyWithin(done, 0, done);
      return undefined;
    }
    const problem = dataFixup(place, 1, pattern)(evaluator, relocations);
    bytes.fill(bytes[0] as number);
    return problem;
  });
}

function isZero(pattern: Pattern): boolean {
  return pattern instanceof Uint8Array && pattern.every((byte) => byte === 0);
}

function unknown(message: string, value: Result, span: Span): Problem {
  if (isProblem(value)) return value;
  const undefinedSymbol = undefinedIn(value);
  return {
    code: "expression",
    message: undefinedSymbol
      ? `${message}, and \`${undefinedSymbol}\` is not defined`
      : message,
    span,
    undefinedSymbol,
  };
}
