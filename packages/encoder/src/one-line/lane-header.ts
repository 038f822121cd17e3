/** `MPAR body, <LB0:64, VS8, DR>, T#1, [a0], ->T<512B>`, as a BSTART and its descriptors. */
import type { InstructionSet, OneLineHeader } from "@linx/isa";
import type { InstructionStatement, Operand } from "@linx/parser";
import { type Constant, isExpression } from "../operand-reader.ts";
import { cover, type Piece, piece } from "../piece.ts";
import { readBindings } from "./bindings.ts";
import { boundPiece } from "./bounds.ts";
import { bindingPieces } from "./descriptors.ts";
import { Fault } from "./fault.ts";
import { readSettings } from "./settings.ts";

export function expandLaneHeader(
  { dialect }: InstructionSet,
  header: OneLineHeader,
  statement: InstructionStatement,
  constant: Constant,
): Piece[] {
  const [first] = statement.operands;
  const body = first && isLabel(first) ? first : undefined;
  const rest = statement.operands.slice(body ? 1 : 0);

  const [list, another] = rest.filter((operand) => operand.kind === "angles");
  if (another) throw new Fault(another, "a header has one list in `<>`");
  const { bounds, wordsFor } = readSettings(header, list);
  const bindings = readBindings(rest.filter((operand) => operand !== list));

  const attributes = wordsFor("B.CATR");
  const attributeSpan = cover(attributes);
  return [
    piece(header.start, wordsFor("start"), statement),
    ...(attributeSpan ? [piece("B.CATR", attributes, attributeSpan)] : []),
    ...bounds.flatMap((bound, dimension) =>
      bound ? boundPiece(bound, dimension, constant) : [],
    ),
    ...bindingPieces(bindings, dialect),
    ...(body ? [piece("B.TEXT", [body], body)] : []),
  ];
}

/** No symbol has a `#` in it, as tiles and dependencies do. */
function isLabel(operand: Operand): boolean {
  return operand.kind === "name"
    ? !operand.name.includes("#")
    : isExpression(operand);
}
