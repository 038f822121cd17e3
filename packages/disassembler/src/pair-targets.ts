/**
 * Finds the addresses that pairs form in linked code, by constant propagation within a block.
 * After `addtpc 1, ->t` at 0x4000, `addi t#1, 8, ->a0` has the target 0x5008.
 */
import { startsBlock } from "@linx/blocks";
import {
  classOf,
  type Expression,
  effectsOf,
  givesHighPart,
  type Instruction,
  queueDepth,
} from "@linx/isa";

/** By the address of the instruction that completes one. */
export function pairTargetsOf(
  instructions: readonly Instruction[],
): Map<number, number> {
  const targets = new Map<number, number>();
  // The values of each register or queue, the newest first. All but the results of `addtpc` are undefined.
  const highs = new Map<number | string, (bigint | undefined)[]>();

  const highIn = (value: Expression): bigint | undefined => {
    const source = value.op === "read" ? value.source : undefined;
    if (source?.file === "ggpr") return highs.get(source.index)?.[0];
    if (source?.file !== "queue") return undefined;
    return highs.get(source.queue)?.[source.distance - 1];
  };
  const sumOf = (value: Expression): bigint | undefined => {
    if (value.op === "load") return sumOf(value.address);
    if (value.op !== "binary") return highIn(value);

    const { operator, left, right } = value;
    const high = highIn(left);
    if (high === undefined || right.op !== "constant") return undefined;
    if (operator === "add") return high + right.value;
    return operator === "sub" ? high - right.value : undefined;
  };

  for (const instruction of instructions) {
    const { form, address } = instruction;
    const isHigh = givesHighPart(form);
    if (startsBlock(instruction) || classOf(form) === "branch") highs.clear();
    if (highs.size === 0 && !isHigh) continue;

    for (const effect of effectsOf(instruction)) {
      if (effect.op !== "store" && effect.op !== "write") continue;
      const sum = sumOf(effect.op === "store" ? effect.address : effect.value);
      if (sum !== undefined && !targets.has(address))
        targets.set(address, Number(sum));
      if (effect.op === "store") continue;

      const { to, value } = effect;
      const high = isHigh && value.op === "constant" ? value.value : undefined;
      if (to.file === "ggpr") highs.set(to.index, [high]);
      if (to.file === "queue")
        highs.set(
          to.queue,
          [high, ...(highs.get(to.queue) ?? [])].slice(0, queueDepth),
        );
    }
  }
  return targets;
}
