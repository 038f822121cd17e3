/** `number-format`: an operation takes the low bits of its scalar, so the others must say nothing. */
import {
  type Block,
  bindingsOf,
  descriptorsOf,
  type Finding,
} from "@linx/blocks";
import { hex } from "@linx/diagnostics";
import { formatViolations, isExtended } from "@linx/isa";

/** `valueIn` gives the value of a GGPR, if it is known. */
export function checkScalar(
  block: Block,
  valueIn: (ggpr: number) => bigint | undefined,
): Finding[] {
  const { operation, type } = block.tileFunction ?? {};
  if (!type || operation?.registers[0] !== "scalar") return [];

  const [register] = bindingsOf(block).inputs;
  const value = register === undefined ? undefined : valueIn(register);
  if (value === undefined || isExtended(value, type.bits)) return [];

  const [{ instruction } = { instruction: block }] = descriptorsOf(
    block,
    "registers",
  );
  const text = hex(BigInt.asUintN(64, value));
  return [
    {
      ...formatViolations.wideScalar(operation.name, type, text),
      marks: [[instruction.address]],
    },
  ];
}
