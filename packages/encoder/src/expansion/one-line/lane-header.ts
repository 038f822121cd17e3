/** `MPAR body, <LB0:64, VS8, DR>, T#1, [a0], ->T<512B>`, as a BSTART and its descriptors. */
import type { Dialect, OneLineHeader } from "@linx/isa";
import {
  type InstructionStatement,
  isExpression,
  type Operand,
} from "@linx/parser";
import type { Constant } from "../../matching/reading.ts";
import { type ExpandedInstruction, expanded } from "../expanded.ts";
import { readBindings } from "./bindings.ts";
import { descriptorsOf } from "./descriptors.ts";
import { listIn, readSettings } from "./settings.ts";

export function expandLaneHeader(
  dialect: Dialect,
  header: OneLineHeader,
  statement: InstructionStatement,
  constant: Constant,
): ExpandedInstruction[] {
  const [first] = statement.operands;
  const body = first && isLabel(first) ? first : undefined;
  const rest = statement.operands.slice(body ? 1 : 0);

  const list = listIn(rest);
  const settings = readSettings(header, list?.items ?? []);
  const bindings = readBindings(rest.filter((operand) => operand !== list));

  return [
    expanded(header.start, settings.wordsFor("start"), statement),
    ...descriptorsOf(dialect, constant, settings, bindings, body),
  ];
}

/** No symbol has a `#` in it, as tiles and dependencies do. */
function isLabel(operand: Operand): boolean {
  return operand.kind === "name"
    ? !operand.name.includes("#")
    : isExpression(operand);
}
