/** MCOPY and MSET. Only an overlap that changes the result is an error, and the rest is advice. */
import type { Block, Finding } from "@linx/blocks";
import { hex } from "@linx/diagnostics";
import { templateLimits } from "@linx/isa";
import { type AbstractValue, differenceOf } from "./values.ts";

const unit = BigInt(templateLimits.copyUnit);

/** A11.4. The simulator asks too, with the values of a run. */
export function checkCopy(
  address: number,
  to: AbstractValue,
  from: AbstractValue,
  count: AbstractValue,
): Finding | undefined {
  const difference = differenceOf(to, from);
  if (difference === undefined || typeof count !== "bigint" || count <= 0n)
    return undefined;

  const distance = difference < 0n ? -difference : difference;
  const lower = difference < 0n ? to : from;
  const finding = (how: string, help: string, isAdvice = true): Finding => ({
    code: "A11.4",
    message: `the source and the destination of this MCOPY ${how}`,
    marks: [[address]],
    notes: [`it copies ${count} bytes, and they start ${distance} apart`],
    help,
    isAdvice,
  });

  if (distance === 0n) return finding("are the same", "leave this copy out");
  if (distance < count) {
    const help =
      "copy with a loop, or call memmove. `--allow A11.4` copies byte by byte from the lowest, as the manual does";
    return finding("overlap", help, false);
  }

  // Where the addresses are known only relative to each other, so are the units.
  if (typeof lower !== "bigint") return undefined;
  const shared = (lower + distance) & -unit;
  if (shared >= lower + count) return undefined;
  return finding(
    `share the ${unit} bytes at ${hex(BigInt.asUintN(64, shared))}`,
    `MCOPY moves whole units of ${unit} bytes: align both buffers to ${unit}`,
  );
}

export function checkCount(
  { address, header }: Block,
  count: AbstractValue,
): Finding | undefined {
  if (typeof count !== "bigint") return undefined;

  const bytes = BigInt.asUintN(64, count);
  if (bytes <= templateLimits.count) return undefined;
  return {
    code: "template-count",
    message: `${header?.form.mnemonic} takes at most ${templateLimits.count} bytes, and this one is given ${bytes}`,
    marks: [[address]],
    help: "work in a loop, a part at a time",
    isAdvice: true,
  };
}
