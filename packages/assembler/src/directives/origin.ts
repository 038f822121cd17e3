/** `.org`, and an assignment to `.`, which is the same. */
import type { Expression } from "@linx/parser";
import { constantOf, isProblem, placeOf } from "../expressions/evaluator.ts";
import { Refusal } from "../problems.ts";
import { offsetOf, type SectionPlace } from "../sections/builder.ts";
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
  const place = section.here();
  // The gap shrinks as the instructions before it grow.
  const sizeAt = (offset: number): number =>
    Math.max(0, offsetOf(target) - offset);
  assembly.begin("data", sizeAt(section.size), expression);
  section.addFragment(sizeAt, false);

  assembly.fixups.push(() => {
    const [start, end] = [offsetOf(place), offsetOf(target)];
    if (end < start) {
      const message = `cannot go back from offset ${start} to ${end}`;
      return { code: "range", message, span: expression };
    }
    section.contents.fill(fill, start, end);
    return undefined;
  });
}

function targetOf(expression: Expression, assembly: Assembly): SectionPlace {
  const { section } = assembly;
  const result = assembly.evaluate(assembly.bind(expression));
  if (isProblem(result)) throw new Refusal(result);

  const offset = constantOf(result);
  if (offset !== undefined)
    return { section, offset: Number(offset), fragments: 0 };

  const place = placeOf(result);
  if (place?.section === section) return place;

  const message =
    "an origin must be a constant or an address in this section, known by this line";
  throw new Refusal({ code: "expression", message, span: expression });
}
