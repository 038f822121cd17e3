/** Changing what an expression stands for. */
import { type DataType, isInteger } from "@linx/isa";
import { countOf } from "@linx/tensors";
import { refuse } from "../refusal.ts";
import type { Edit } from "../travel/history.ts";
import { bitsOf, numberOf } from "../views/elements.ts";
import type { Place } from "../views/places.ts";
import { evaluate } from "./expressions.ts";
import type { Scope } from "./scope.ts";
import {
  type ExpressionValue,
  extentOf,
  indicesOf,
  numberIn,
  resolved,
  shapeOf,
  type UntypedMemory,
} from "./values.ts";

/** Each is kept for as long as the run lasts. */
const maxAssigned = 2 ** 16;

/** The two sides of `target = value`. */
export function splitAssignment(text: string): [string, string] | undefined {
  const [, target, value = ""] = /^(.*?[^<>=!])=(?!=)(.*)$/s.exec(text) ?? [];
  return target ? [target.trim(), value.trim()] : undefined;
}

/** An array gets the value in each element, and a vector in the selected lane. */
export function assign(scope: Scope, target: string, value: string): void {
  const { state, lane } = scope;
  const named = evaluate(scope, target);
  if (named.kind === "symbol")
    refuse(
      `\`${target}\` is an address: give it a type, as in \`${target}:i32[0]\``,
    );

  const known = resolved(named, state);
  const places = placesOf(known, lane);
  if (places.length === 0)
    refuse(
      `\`${target}\` cannot be changed: memory, tiles, GGPRs, queues, \`$p\`, \`$ri\` and \`$ro\` can`,
    );

  const { type } = known;
  const bits = fitted(numberIn(evaluate(scope, value), state, lane), type);
  const extent = extentOf(known);
  if (extent && !state.mayStore(extent.start, extent.end - extent.start))
    refuse(`the program itself could not write to \`${target}\``);
  scope.debugger.edit(editOf(places, bits, type.bits));
}

function placesOf(
  value: Exclude<ExpressionValue, UntypedMemory>,
  lane: number,
): Place[] {
  if (value.kind === "lanes") return [value.placeOf(lane)];
  if (value.kind === "scalar") return value.place ? [value.place] : [];

  if (countOf(shapeOf(value)) > maxAssigned)
    refuse(`at most ${maxAssigned} elements are set at once`);
  return Array.from(indicesOf(value), value.placeAt);
}

/** An integer may be given as signed or as unsigned. */
function fitted(value: bigint | number, type: DataType): bigint {
  if (isInteger(type) && typeof value === "number")
    refuse(
      `${value} is a float, and this holds ${type.name}: give it a type, as in \`$vt#1:f32\``,
    );

  const bits = bitsOf(type, value);
  const fits = isInteger(type)
    ? value === bits || value === BigInt.asIntN(type.bits, bits)
    : Number.isFinite(numberOf(type, bits)) || !Number.isFinite(Number(value));
  return fits ? bits : refuse(`${value} does not fit in ${type.name}`);
}

function editOf(places: readonly Place[], bits: bigint, width: number): Edit {
  return (site) => {
    for (const place of places) place(site, bits, width);
  };
}
