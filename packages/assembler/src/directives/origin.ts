/** `.org`, and an assignment to `.`, which is the same. */
import type { Span } from "@linx/diagnostics";
import type { Expression } from "@linx/parser";
import { constantOf, isProblem, placeOf } from "../expressions/evaluator.ts";
import { type Problem, Refusal } from "../problems.ts";
import type { Gap } from "../sections/padding.ts";
import { offsetOf, type Place } from "../sections/section-builder.ts";
import type { Assembly } from "../state/assembly.ts";
import type { Call } from "./call.ts";
import { fillByte } from "./data.ts";

export function origin(call: Call, assembly: Assembly): void {
  const target = call.expression("an offset");
  advanceTo(target, assembly, fillByte(call, assembly));
}

export function advanceTo(
  expression: Expression,
  assembly: Assembly,
  fill = 0,
): void {
  const { section } = assembly;
  const target = targetOf(expression, assembly);
  const gap = new Advance(section.here(), target, fill, expression);

  assembly.begin("data", gap.sizeAt(section.size), expression);
  section.addStretch(gap, false);
  assembly.paddings.push(gap);
}

function targetOf(expression: Expression, assembly: Assembly): Place {
  const { section } = assembly;
  const result = assembly.evaluate(assembly.bind(expression));
  if (isProblem(result)) throw new Refusal(result);

  const offset = constantOf(result);
  if (offset !== undefined)
    return { section, offset: Number(offset), stretches: 0 };

  const place = placeOf(result);
  if (place?.section === section) return place;

  const message =
    "an origin must be a constant or an address in this section, known by this line";
  throw new Refusal({ code: "expression", message, span: expression });
}

/** The bytes up to a target, which shrink as instructions before them grow. */
class Advance implements Gap {
  readonly place: Place;
  readonly #target: Place;
  readonly #fill: number;
  readonly #span: Span;

  constructor(place: Place, target: Place, fill: number, span: Span) {
    this.place = place;
    this.#target = target;
    this.#fill = fill;
    this.#span = span;
  }

  sizeAt(offset: number): number {
    return Math.max(0, offsetOf(this.#target) - offset);
  }

  write(bytes: Uint8Array): Problem | undefined {
    const [start, end] = [offsetOf(this.place), offsetOf(this.#target)];
    if (end < start) {
      const message = `cannot go back from offset ${start} to ${end}`;
      return { code: "range", message, span: this.#span };
    }
    bytes.fill(this.#fill, start, end);
    return undefined;
  }
}
