/**
 * C8 to C42: rules on single instructions. The simulator does not ask for these findings,
 * since it traps only when it executes the instruction.
 */
import { type Block, type Finding, type Image, isPadding } from "@linx/blocks";
import {
  blockEndingRule,
  destinationsOf,
  type Effect,
  effectsOf,
  type Form,
  frameOf,
  type Instruction,
  instructionSize,
  opensFrame,
  sourceName,
  twinDestinationRule,
} from "@linx/isa";

export function checkInstructions(block: Block): Finding[] {
  const { model } = block.kind;
  if (model !== "scalar" && model !== "template") return [];

  const findings = block.instructions.flatMap(
    (instruction) => checkInstruction(instruction) ?? [],
  );
  return findings.concat(checkEnding(block) ?? []);
}

/** Whether `checkInstruction` can reject this form. The prefilter decodes no other. */
export function hasOperandRule(form: Form): boolean {
  const mayRefuse = "mayRefuse" in form.role && form.role.mayRefuse;
  return (
    mayRefuse || opensFrame(form) || twinDestinationRule(form) !== undefined
  );
}

export function checkInstruction(
  instruction: Instruction,
): Finding | undefined {
  return instruction.form.role.kind === "template"
    ? checkFrame(instruction)
    : checkOperands(instruction, effectsOf(instruction));
}

export function checkOperands(
  instruction: Instruction,
  effects: readonly Effect[],
): Finding | undefined {
  const refusal = effects.find((effect) => effect.op === "refuse");
  if (!refusal) return checkDestinations(instruction, effects);

  return {
    code: refusal.rule,
    message: refusal.reason,
    marks: [[instruction.address]],
    help:
      refusal.help ??
      `change its types or options; \`linx explain ${instruction.form.mnemonic}\` describes it`,
  };
}

function checkDestinations(
  { form, address }: Instruction,
  effects: readonly Effect[],
): Finding | undefined {
  if (effects.length < 2) return undefined;

  const [first, second] = destinationsOf(effects);
  if (first?.file !== "ggpr" || second?.file !== "ggpr") return undefined;
  const code = first.index === second.index && twinDestinationRule(form);
  if (!code) return undefined;

  return {
    code,
    message: `both results of \`${form.mnemonic}\` go to ${sourceName(first)}, and hardware may keep either`,
    marks: [[address]],
    help: "name two registers, or send the result that you do not need to zero",
  };
}

function checkEnding({ instructions }: Block): Finding | undefined {
  const index = instructions.findIndex(({ form }) => blockEndingRule(form));
  const ender = instructions[index];
  const code = ender && blockEndingRule(ender.form);
  const next =
    code && instructions.slice(index + 1).find((at) => !isPadding(at));
  if (!next) return undefined;

  return {
    code,
    message: `\`${ender.form.mnemonic}\` ends its block, and is not its last instruction`,
    marks: [[ender.address], [next.address, "this follows it"]],
    help: "move it to the end, or start a new block after it",
  };
}

function checkFrame(template: Instruction): Finding | undefined {
  const frame = frameOf(template);
  if (!frame || frame.size >= frame.saveArea) return undefined;

  return {
    code: "frame",
    message: `this frame has ${frame.size} bytes, and its registers take ${frame.saveArea}`,
    marks: [[template.address]],
    help: `the size includes the saved registers: make it at least ${frame.saveArea}, where the frame is opened and where it is closed. \`--allow frame\` or \`.allow frame\` saves the rest below sp`,
  };
}

/** The bits at `address`, which is in the code, are no instruction. */
export function undecodable(image: Image, address: number): Finding {
  const code = image.sectionAt(address);
  const rest = code?.bytes.subarray(address - code.address) ?? [];
  const bytes = [...rest.slice(0, instructionSize(rest[0] ?? 0))];
  const text = bytes
    .map((byte) => byte.toString(16).padStart(2, "0"))
    .join(" ");

  return {
    code: "illegal-instruction",
    message: `the bytes ${text} are no instruction of the ${image.isa.dialect.name} dialect`,
    marks: [[address]],
    help: image.endOfData(address)
      ? "end the block with BSTOP before its data"
      : "if this is data, put it in .rodata; if it is code, it may be of another dialect or edition",
  };
}
