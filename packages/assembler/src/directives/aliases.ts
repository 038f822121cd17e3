import type { InstructionStatement } from "@linx/parser";
import type { Assembly } from "../state/assembly.ts";
import type { Call } from "./call.ts";

/** `name .req register` has the shape of an instruction. Tells whether the statement was one of those. */
export function readAlias(
  { mnemonic, operands }: InstructionStatement,
  { aliases }: Assembly,
): boolean {
  const [word, target] = operands;
  const isAlias =
    word?.kind === "name" &&
    operands.length === 2 &&
    target?.kind !== "destination" &&
    /^\.req$/i.test(word.name);
  if (isAlias && target) aliases.define(mnemonic, target);
  return isAlias;
}

export function misplacedAlias(call: Call): void {
  throw call.refusal("the name comes before `.req`, as in `xs .req ri0`");
}

export function removeAliases(call: Call, { aliases }: Assembly): void {
  do aliases.remove(call.symbol());
  while (call.hasMore);
}
