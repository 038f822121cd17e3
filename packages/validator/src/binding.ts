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
  nodesOf,
  type Source,
  sourceName,
  sourcesOf,
} from "@linx/isa";
import { outputOf } from "./bodies/outputs.ts";
import { checkContiguousInFlatGroups } from "./contiguous.ts";
import {
  type Finding,
  firstOfEachRule,
  type Mark,
  withArticle,
} from "./finding.ts";
import { checkVectorQueues } from "./vector-queues.ts";

export function checkBinding(
  block: Block,
  kind: LaneKind,
  body: Body,
): Finding[] {
  const bindings = bindingsOf(block);
  const header: Mark = [block.address, "for the block that starts here"];
  return firstOfEachRule([
    ...[...body.steps.values()].flatMap((step) => [
      ...checkFormals(step, bindings, header),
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

function checkFormals(
  step: BodyStep,
  bindings: Bindings,
  header: Mark,
): Finding[] {
  const marks: Finding["marks"] = [[step.instruction.address], header];
  const unbound = (name: string, isTile: boolean): Finding => ({
    code: isTile ? "A10.2" : "A10.1",
    message: `the body uses \`${name}\`, which its header does not bind`,
    marks,
    isOnPath: true,
    help: isTile
      ? "name a tile for it with B.IOT"
      : "name a GGPR for it with B.IOR",
  });

  const findings = sourcesOf(step.effects)
    .filter((source) => isUnbound(source, bindings))
    .map((source) => unbound(sourceName(source), source.file !== "input"));

  const output = outputOf(step);
  if (output !== undefined && output >= bindings.outputs.length)
    findings.push(unbound(`ro${output}`, false));
  return findings;
}

function checkEffects(
  step: BodyStep,
  { name, rules }: LaneKind,
  header: Mark,
): Finding[] {
  const marks: Finding["marks"] = [[step.instruction.address], header];
  const findings: Finding[] = [];

  const reachesMemory = nodesOf(step.effects).some(
    (node) => "space" in node && node.space === "global",
  );
  if (rules.noMemory && reachesMemory) {
    findings.push({
      code: rules.noMemory,
      message: `${withArticle(name)} block cannot reach memory`,
      marks,
      help: "add `.local` to reach a tile, or use a memory block: BSTART.MPAR or BSTART.MSEQ",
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
