/** `v.*` and `l.*` have the same bits. This says where the difference between the two names matters. */
import { classOf, effectsOf, type Instruction } from "../encoding/form.ts";
import type { InstructionSet } from "../instruction-set.ts";
import type { Effect } from "../meaning/meaning.ts";
import {
  isPerLane,
  nodesOf,
  sourcesOf,
  variesByLane,
} from "../meaning/search.ts";
import { laneTarget } from "../operands/lanes.ts";
import { fieldOf } from "../operands/numbers.ts";
import type { Violation } from "../rules/violations.ts";
import { scratchFormal } from "../tiles/limits.ts";
import { laneTwinOf } from "./counterparts.ts";

/** Whether a `v.*` instruction takes effect once for its group, or keeps only lane 0. */
export function runsOnce(instruction: Instruction): boolean {
  return mistakeOf(instruction) !== undefined;
}

/** The wording for one that does. */
export function misnaming(
  isa: InstructionSet,
  instruction: Instruction,
): Violation | undefined {
  const mistake = mistakeOf(instruction);
  if (!mistake) return undefined;

  const twin = twinOf(isa, instruction);
  const meant = twin ? `, or write \`${twin}\` if that is meant` : "";
  return {
    code: "runs-once",
    message: mistake.message,
    help: `${mistake.help}${meant}. \`--allow runs-once\` or \`.allow runs-once\` keeps it as it is`,
  };
}

/** The `l.*` name of an instruction that breaks `runs-once`, if it has one. */
export function scalarNameOf(
  isa: InstructionSet,
  instruction: Instruction,
): string | undefined {
  return mistakeOf(instruction) && twinOf(isa, instruction);
}

function twinOf(
  isa: InstructionSet,
  instruction: Instruction,
): string | undefined {
  const twin = laneTwinOf(instruction.form.mnemonic.slice("v.".length), false);
  const exists = isa
    .tablesNaming(twin)
    .some((forms) => forms.some(({ mnemonic }) => mnemonic === twin));
  return exists && !fieldOf(instruction, "contiguous") ? twin : undefined;
}

const mistakes = {
  once: {
    message:
      "this instruction names nothing of a lane, so it runs once for the group, whatever the mask",
    help: "give it a vector register",
  },
  firstLane: {
    message:
      "the destination is a scalar, so only the result of lane 0 is kept",
    help: "write to a vector queue, such as `vt`, or use a reduction",
  },
} as const;

function mistakeOf(
  instruction: Instruction,
): Omit<Violation, "code"> | undefined {
  const { form } = instruction;
  if (classOf(form) !== "lane" || !form.mnemonic.startsWith("v."))
    return undefined;
  // Most instructions write a vector, and their meanings need not be built.
  if (writesVector(instruction)) return undefined;

  const effects = effectsOf(instruction);
  const nodes = nodesOf(effects);
  const isToScalar = effects.some(
    (effect) =>
      effect.op === "write" && ["queue", "mask"].includes(effect.to.file),
  );
  // This shuffle names the lane that it reads.
  const picksLane = form.mnemonic.endsWith(".idx");
  if (
    isToScalar &&
    !picksLane &&
    sourcesOf(effects).some((source) => variesByLane(source, false))
  )
    return mistakes.firstLane;

  const hasEffect = nodes.some(
    ({ op }) => op === "store" || op === "intrinsic",
  );
  return hasEffect && !isPerLane(effects, true) && !isSpill(effects)
    ? mistakes.once
    : undefined;
}

function writesVector(instruction: Instruction): boolean {
  const isStore = /^v\.s[bhwd]i?\b/.test(instruction.form.mnemonic);
  return !isStore && laneTarget.value(instruction).file === "vector";
}

/** The official compiler writes `v.*` for the spill of a scalar. */
function isSpill(effects: readonly Effect[]): boolean {
  return sourcesOf(effects).some(
    (source) => source.file === "outputTile" && source.index === scratchFormal,
  );
}
