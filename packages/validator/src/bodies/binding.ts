/** Checks a body against a header that names it. The two may come from different files. */

import {
  type Bindings,
  type Block,
  type Body,
  type BodyStep,
  bindingsOf,
  type Finding,
  type Mark,
} from "@linx/blocks";
import {
  allOf,
  bodyExcludes,
  destinationsOf,
  isBarrier,
  type LaneKind,
  outputName,
  type Source,
  sourceName,
  vectorHands,
  vectorQueuesOf,
  violations,
  withArticle,
} from "@linx/isa";
import { firstOfEachRule } from "../report/cascades.ts";
import { checkContiguousInFlatGroups } from "./contiguous.ts";
import { checkDimensions } from "./dimensions.ts";
import { outputOf } from "./outputs.ts";
import { checkSpaces } from "./spaces.ts";

export function headerOf({ address }: Pick<Block, "address">): Mark {
  return [address, "for the block that starts here"];
}

export function checkBinding(
  block: Block,
  kind: LaneKind,
  body: Body,
): Finding[] {
  const bindings = bindingsOf(block);
  const header: Mark = headerOf(block);
  const steps = [...body.steps.values()];
  return firstOfEachRule([
    ...checkFormals(body, bindings, header),
    ...steps.flatMap((step) => [
      ...checkEffects(step, kind, header),
      ...checkContiguousInFlatGroups(step, bindings, header),
    ]),
    ...checkVectorQueues(block, body),
    ...checkDimensions(block, body),
    ...checkBarriers(body, kind),
    // In a vector block, an access to memory has been reported already.
    ...(kind.rules.noMemory && reachesMemory(steps) ? [] : checkSpaces(body)),
  ]);
}

function reachesMemory(steps: readonly BodyStep[]): boolean {
  return steps.some(({ accesses }) =>
    accesses.some(({ space }) => space === "global"),
  );
}

/** `kind` is absent if no header at hand names the body. */
export function checkBarriers(body: Body, kind?: LaneKind): Finding[] {
  const barrier = [...body.steps.values()].find(({ instruction }) =>
    isBarrier(instruction.form),
  );
  if (!barrier) return [];

  const { form, address } = barrier.instruction;
  return [
    {
      code: kind?.rules.noBarrier ?? bodyExcludes.system,
      message: `\`${form.mnemonic}\` cannot stand in a separated body`,
      marks: [[address], [body.address, "the body starts here"]],
      mistake: `barrier ${address}`,
      help: "split the block in two, and put the barrier in a SYS block between them",
    },
  ];
}

function isUnbound(source: Source, bindings: Bindings): boolean {
  if (source.file === "input")
    return bindings.inputs[source.index] === undefined;
  if (source.file === "inputTile") return !bindings.inputTiles[source.index];
  return source.file === "outputTile" && !bindings.outputTiles[source.index];
}

/** The GGPR formals that a step uses and the header does not bind, or else the tile formals. */
function unboundIn(
  step: BodyStep,
  bindings: Bindings,
  isTile: boolean,
): string[] {
  const names = step.sources
    .filter((source) => isUnbound(source, bindings))
    .filter(({ file }) => (file !== "input") === isTile)
    .map(sourceName);

  const output = isTile ? undefined : outputOf(step);
  if (output !== undefined && output >= bindings.outputs.length)
    names.push(outputName(output));
  return names;
}

/** One finding for the GGPRs and one for the tiles, each at the first use. */
function checkFormals(body: Body, bindings: Bindings, header: Mark): Finding[] {
  const steps = [...body.steps.values()];
  const isBound = (step: BodyStep): boolean =>
    !step.sources.some((source) => isUnbound(source, bindings)) &&
    (outputOf(step) ?? -1) < bindings.outputs.length;
  if (steps.every(isBound)) return [];

  return [false, true].flatMap((isTile): Finding | [] => {
    const namesIn = (step: BodyStep) => unboundIn(step, bindings, isTile);
    const first = steps.find((step) => namesIn(step).length > 0);
    if (!first) return [];

    const names = [...new Set(steps.flatMap(namesIn))];
    return {
      ...violations.unboundFormals(names, isTile),
      marks: [[first.instruction.address], header],
      isOnPath: true,
    };
  });
}

function checkEffects(
  step: BodyStep,
  { name, rules }: LaneKind,
  header: Mark,
): Finding[] {
  const marks: Finding["marks"] = [[step.instruction.address], header];
  const findings: Finding[] = [];

  if (rules.noMemory && reachesMemory([step])) {
    findings.push({
      code: rules.noMemory,
      message: `${withArticle(name)} block cannot reach memory`,
      marks,
      cause: "memory",
      help: "a body that goes through a pointer needs a memory block, BSTART.MPAR or BSTART.MSEQ (`__mtc__` for `__vec__` in C++). To reach a tile, add `.local`",
    });
  }

  const writesOutput = step.effects.some(
    (effect) => effect.op === "write" && effect.to.file === "output",
  );
  if (writesOutput) {
    findings.push({
      code: rules.onlyReductionsWrite,
      message: "only a reduction may write an output",
      marks,
      help: "use a reduction, such as `v.rdadd`",
    });
  }
  return findings;
}

/** The manual limits how many queues a body uses, and not which. */
function checkVectorQueues({ header }: Block, body: Body): Finding[] {
  if (!header) return [];
  const limit = vectorQueuesOf(header);
  if (limit >= vectorHands.length) return [];

  const used = new Set<string>();
  for (const { instruction, sources, effects } of body.steps.values()) {
    for (const register of [...sources, ...destinationsOf(effects)]) {
      if (register.file === "vector") used.add(`${vectorHands[register.hand]}`);
    }
    if (used.size <= limit) continue;

    const message = `the body uses ${allOf(used)}, and its header asks for only ${limit} vector queues`;
    const marks = [[instruction.address], headerOf(header)] as const;
    const help = "write VS16 in the header, in place of VS8";
    return [{ code: "vector-queues", message, marks, help }];
  }
  return [];
}
