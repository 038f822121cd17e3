import type { InstructionStatement, Operand } from "@linx/parser";
import type { Assembly } from "../state/assembly.ts";
import type { Call } from "./call.ts";

/** `name .req register` has the shape of an instruction. Tells whether the statement was one of those. */
export function readAlias(
  { mnemonic, operands }: InstructionStatement,
  { aliases }: Assembly,
): boolean {
  const [word, target] = operands;
  // `k .req %x` is parsed as a remainder.
  if (word?.kind === "binary" && isReq(word.left))
    aliases.define(mnemonic, word);

  const isAlias =
    isReq(word) && operands.length === 2 && target?.kind !== "destination";
  if (isAlias && target) aliases.define(mnemonic, target);
  return isAlias;
}

function isReq(operand: Operand | undefined): boolean {
  return operand?.kind === "name" && /^\.req$/i.test(operand.name);
}

export function misplacedAlias(call: Call): void {
  throw call.refusal("the name comes before `.req`, as in `xs .req ri0`");
}

export function removeAliases(call: Call, { aliases }: Assembly): void {
  do aliases.remove(call.symbol());
  while (call.hasMore);
}
