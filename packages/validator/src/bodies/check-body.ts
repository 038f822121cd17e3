/** Checks a separated body by itself: the rules that hold whichever header names it. */

import {
  type Body,
  type BodyStep,
  endOf,
  type Finding,
  type Image,
  type Mark,
  maxBodySteps,
  startsBlock,
} from "@linx/blocks";
import { getOrInsert } from "@linx/diagnostics";
import {
  bodyExcludes,
  classOf,
  destinationsOf,
  isBarrier,
  laneRefusal,
  misnaming,
  type RuleCode,
  sourceName,
  strayArgumentRules,
  violations,
} from "@linx/isa";
import { misplaced } from "../blocks/contents.ts";
import { checkOperands, undecodable } from "../blocks/instructions.ts";
import { culpritOf, firstOfEachRule } from "../report/cascades.ts";
import { checkBridges } from "./bridges.ts";
import { checkContiguous } from "./contiguous.ts";
import { checkFormats } from "./formats.ts";
import { checkOutputsWrittenOnce } from "./outputs.ts";
import { checkQueues } from "./queues.ts";

/** After one of these, the code is incomplete or is no body, so its paths are not searched. */
const blockingRules: readonly RuleCode[] = [
  "bad-body",
  "illegal-instruction",
  "A10.4",
  "C8",
];

/**
 * `checkBody`, and then the rules that depend on the path through the body, which the simulator
 * checks for itself as it runs. `isEntry` says that groups start at the body's address.
 */
export function checkBodyAndPaths(
  image: Image,
  body: Body,
  isEntry: boolean,
): Finding[] {
  const illegal = checkBody(image, body);
  if (laneRefusal(image.isa.dialect)) return illegal;

  // This is probably a function that lacks its header, as the help of A10.4 says. The rest would be noise.
  const namesGgpr = illegal.find(({ code }) => code === "A10.4");
  const steps = [...body.steps.values()];
  const isScalar = steps.every(
    (step) => classOf(step.instruction.form) !== "lane",
  );
  if (namesGgpr && isScalar) return [namesGgpr];

  const inOperands = steps.flatMap(
    ({ instruction, effects }) => checkOperands(instruction, effects) ?? [],
  );
  const findings = firstOfEachRule([...illegal, ...inOperands]);
  if (!isEntry || findings.some(({ code }) => blockingRules.includes(code)))
    return findings;

  const onPaths = [...checkOutputsWrittenOnce(body), ...checkQueues(body)];
  return [...findings, ...firstOfEachRule(onPaths.sort(errorsFirst))];
}

function errorsFirst(a: Finding, b: Finding): number {
  return (
    Number(a.isAdvice ?? 0) - Number(b.isAdvice ?? 0) ||
    culpritOf(a) - culpritOf(b)
  );
}

/** A body belongs to one image. */
const checked = new WeakMap<Body, Finding[]>();

/** What keeps hardware from running the body at all. Cached, since the simulator asks again for each header. */
export function checkBody(image: Image, body: Body): Finding[] {
  return getOrInsert(checked, body, () => findIllegal(image, body));
}

function findIllegal(image: Image, body: Body): Finding[] {
  const start: Mark = [body.address, "the body starts here"];
  const refusal = laneRefusal(image.isa.dialect);
  if (refusal) return [{ code: "bad-body", message: refusal, marks: [start] }];
  if (body.steps.size === 0) return [undecodable(image, body.address)];
  if (body.steps.size > maxBodySteps) {
    const message = `a separated body may have at most ${maxBodySteps} instructions, padding included`;
    return [{ code: "bad-body", message, marks: [start] }];
  }

  const steps = [...body.steps.values()].filter(
    ({ instruction: { address } }) =>
      address === body.address || !isGuard(image, address),
  );
  return firstOfEachRule([
    ...steps.flatMap((step) => checkInstruction(step, start) ?? []),
    ...steps.flatMap((step) => checkSuccessors(image, body, step) ?? []),
    ...steps.flatMap(checkContiguous),
    ...steps.flatMap((step) => checkName(image, step) ?? []),
    ...checkBridges(body),
    ...checkFormats(body).toSorted(errorsFirst),
  ]);
}

/** The linker ends each code section with a C.BSTOP, which the author did not write. */
function isGuard(image: Image, address: number): boolean {
  const code = image.sectionAt(address);
  return (
    Boolean(code?.section.address) &&
    code?.end === address + 2 &&
    image.instructionAt(address)?.form.role.kind === "stop"
  );
}

function checkInstruction(
  { instruction, effects, sources }: BodyStep,
  start: Mark,
): Finding | undefined {
  const { form, address } = instruction;
  const { role, layout } = form;
  const marks: Finding["marks"] = [[address], start];

  if (layout.size % 4 !== 0) {
    const help =
      startsBlock(instruction) || role.kind === "stop"
        ? "end the body with BSTOP"
        : "use a 32- or 64-bit form";
    const message = `\`${form.mnemonic}\` has ${8 * layout.size} bits, which a separated body does not admit`;
    return { code: "A10.6", message, marks, help };
  }

  if (role.kind === "descriptor")
    return misplaced("descriptor", instruction, "a separated body", start);
  const rule =
    role.kind === "setret" ||
    role.kind === "setTarget" ||
    role.kind === "setCondition"
      ? strayArgumentRules[role.kind]
      : bodyExcludes[classOf(form) ?? "common"];
  // The rule against a barrier depends on the header.
  if (rule && !isBarrier(form))
    return misplaced(rule, instruction, "a separated body", start);

  const global = [...sources, ...destinationsOf(effects)].find(
    (register) => register.file === "ggpr",
  );
  return global && { ...violations.ggprInBody(sourceName(global)), marks };
}

function checkName(
  image: Image,
  { instruction }: BodyStep,
): Finding | undefined {
  const { address } = instruction;
  const violation =
    image.misnamed.has(address) && misnaming(image.isa, instruction);
  return violation ? { ...violation, marks: [[address]] } : undefined;
}

function checkSuccessors(
  image: Image,
  body: Body,
  { instruction, successors, target }: BodyStep,
): Finding | undefined {
  const targetStep = target === undefined ? undefined : body.steps.get(target);
  if (
    target !== undefined &&
    (!targetStep ||
      startsBlock(targetStep.instruction) ||
      isGuard(image, target))
  ) {
    return {
      code: "bad-body",
      message: "this branch leaves its separated body",
      marks: [[instruction.address]],
      help: "branch to a BSTOP of the body to end the group",
    };
  }

  const next = endOf(instruction);
  if (!successors.includes(next)) return undefined;
  if (image.sectionAt(next) && !isGuard(image, next))
    return body.steps.has(next) ? undefined : undecodable(image, next);
  return {
    code: "bad-body",
    message: "this separated body does not end",
    marks: [[instruction.address, "the section ends here"]],
    help: "end the body with BSTOP",
  };
}
