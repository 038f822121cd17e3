/**
 * The dialect of format 1 is retired, so its code is printed as source of the current one.
 * This finds the instructions whose meaning would change by that.
 */
import type { CodeSection, Image } from "@linx/blocks";
import { hex } from "@linx/diagnostics";
import { decode, print } from "@linx/encoder";
import {
  currentDialect,
  destinationsOf,
  effectsOf,
  type Instruction,
  instructionSet,
  sourcesOf,
} from "@linx/isa";
import { type Item, roleOf } from "../items.ts";
import { quoted } from "./directives.ts";
import type { Relocations } from "./relocations.ts";

export function changedMeanings(
  image: Image,
  code: CodeSection,
  items: readonly Item[],
  relocations: Relocations,
): string[] {
  const changed = items.filter(({ instruction, bytes }, index) => {
    if (!instruction) return false;

    const own = image.isaAt(instruction.address);
    const current = instructionSet(currentDialect(own.dialect.name));
    if (own === current) return false;

    // At the start of a page, both readings of `addtpc` would agree by chance.
    const [then, now] = [own, current].map((isa) =>
      meaningText(decode(isa, bytes, 0, 2)),
    );
    return then !== now && !isPlainPair(items, index, relocations);
  });

  return changed.map(({ instruction, offset }) => {
    const text = print(instruction as Instruction).replace(/\s+/g, " ");
    return `\`${text}\` at ${hex(offset)} in ${quoted(code.section.name)} has its meaning of format 1, which this source may not keep`;
  });
}

function meaningText(instruction: Instruction | undefined): string {
  if (!instruction) return "";

  const { role } = instruction.form;
  const meaning =
    role.kind === "header" ? role.meaning(instruction) : effectsOf(instruction);
  return JSON.stringify(meaning, (_, value) =>
    typeof value === "bigint" ? `${value}` : value,
  );
}

/** An `addtpc` whose result is read only by its low part, which comes next. Such a pair gives its target in any dialect. */
function isPlainPair(
  items: readonly Item[],
  index: number,
  relocations: Relocations,
): boolean {
  const [high, low] = items
    .slice(index, index + 2)
    .map(({ offset, bytes }) => relocations.soleOf(offset, bytes.length));
  const isPair =
    high?.type.formula === "page" &&
    low?.type.formula === "inPage" &&
    high.base + high.addend === low.base + low.addend;
  if (!isPair) return false;

  const effectsAt = (at: number): ReturnType<typeof effectsOf> => {
    const instruction = items[at]?.instruction;
    return instruction ? effectsOf(instruction) : [];
  };
  const [result] = destinationsOf(effectsAt(index));
  const writesAt = (at: number): number =>
    destinationsOf(effectsAt(at)).filter(
      (to) => JSON.stringify(to) === JSON.stringify(result),
    ).length;
  if (result?.file !== "queue") return writesAt(index + 1) > 0;

  // A queue's value lasts to the end of its block, one step further back for each push.
  let distance = 1 + writesAt(index + 1);
  for (let at = index + 2; items[at] && roleOf(items[at]) !== "header"; at++) {
    const isRead = sourcesOf(effectsAt(at)).some(
      (source) =>
        source.file === "queue" &&
        source.queue === result.queue &&
        source.distance === distance,
    );
    if (isRead) return false;
    distance += writesAt(at);
  }
  return true;
}
