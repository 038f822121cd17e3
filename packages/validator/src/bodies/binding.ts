/** A header against the body that it names, which may come from another file. */

import {
  type Bindings,
  type Block,
  type Body,
  type BodyStep,
  bindingsOf,
} from "@linx/blocks";
import {
  type LaneKind,
  outputName,
  type Source,
  sourceName,
  violations,
  withArticle,
} from "@linx/isa";
import {
  type Finding,
  firstOfEachRule,
  type Mark,
} from "../report/diagnostic.ts";
import { checkContiguousInFlatGroups } from "./contiguous.ts";
import { outputOf } from "./outputs.ts";
import { checkVectorQueues } from "./vector-queues.ts";

export function checkBinding(
  block: Block,
  kind: LaneKind,
  body: Body,
): Finding[] {
  const bindings = bindingsOf(block);
  const header: Mark = [block.address, "for the block that starts here"];
  return firstOfEachRule([
    ...checkFormals(body, bindings, header),
    ...[...body.steps.values()].flatMap((step) => [
      ...checkEffects(step, kind, header),
      ...checkContiguousInFlatGroups(step, bindings, header),
    ]),
    ...checkVectorQueues(block, body),
  ]);
}

function isUnbound(source: Source, bindings: Bindings): boolean {
  if (source.file === "input")
    return bindings.inputs[source.index] === undefined;
  if (source.file === "inputTile") return !bindings.inputTiles[source.index];
  return source.file === "outputTile" && !bindings.outputTiles[source.index];
}

interface Unbound {
  readonly name: string;
  readonly address: number;
  readonly isTile: boolean;
}

function unboundIn(step: BodyStep, bindings: Bindings): Unbound[] {
  const { address } = step.instruction;
  const unbound = step.sources
    .filter((source) => isUnbound(source, bindings))
    .map((source) => ({
      name: sourceName(source),
      address,
      isTile: source.file !== "input",
    }));

  const output = outputOf(step);
  if (output !== undefined && output >= bindings.outputs.length)
    unbound.push({ name: outputName(output), address, isTile: false });
  return unbound;
}

/** One finding for the GGPRs and one for the tiles, each at the first use. */
function checkFormals(body: Body, bindings: Bindings, header: Mark): Finding[] {
  const unbound = [...body.steps.values()].flatMap((step) =>
    unboundIn(step, bindings),
  );

  return [false, true].flatMap((isTile): Finding[] => {
    const uses = unbound.filter((use) => use.isTile === isTile);
    const [first] = uses;
    if (!first) return [];

    const names = [...new Set(uses.map(({ name }) => name))];
    return [
      {
        ...violations.unboundFormals(names, isTile),
        marks: [[first.address], header],
        isOnPath: true,
      },
    ];
  });
}

function checkEffects(
  step: BodyStep,
  { name, rules }: LaneKind,
  header: Mark,
): Finding[] {
  const marks: Finding["marks"] = [[step.instruction.address], header];
  const findings: Finding[] = [];

  const reachesMemory = step.accesses.some(({ space }) => space === "global");
  if (rules.noMemory && reachesMemory) {
    findings.push({
      code: rules.noMemory,
      message: `${withArticle(name)} block cannot reach memory`,
      marks,
      cause: "memory",
      help: "a body that goes through a pointer needs a memory block, BSTART.MPAR or BSTART.MSEQ (`__mtc__` for `__vec__` in C++). To reach a tile, add `.local`",
    });
  }

  if (
    step.effects.some(
      (effect) => effect.op === "write" && effect.to.file === "output",
    )
  ) {
    findings.push({
      code: rules.onlyReductionsWrite,
      message: "only a reduction may write an output",
      marks,
      help: "use a reduction, such as `v.rdadd`",
    });
  }
  return findings;
}
