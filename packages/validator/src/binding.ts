/** A header against the body that it names, which may come from another file. */
import {
  type Block,
  type Body,
  type BodyStep,
  descriptorsOf,
} from "@linx/blocks";
import {
  type LaneKind,
  nodesOf,
  type Source,
  sourceName,
  sourcesOf,
} from "@linx/isa";
import {
  type Finding,
  firstOfEachRule,
  type Mark,
  withArticle,
} from "./finding.ts";
import { outputOf } from "./outputs.ts";

/** How many formals of each file a header binds. */
type Counts = Readonly<Partial<Record<Source["file"] | "output", number>>>;

export function checkBinding(
  block: Block,
  kind: LaneKind,
  body: Body,
): Finding[] {
  const counts = countFormals(block);
  const header: Mark = [block.address, "for the block that starts here"];
  return firstOfEachRule(
    [...body.steps.values()].flatMap((step) => [
      ...checkFormals(step, counts, header),
      ...checkEffects(step, kind, header),
    ]),
  );
}

function countFormals(block: Block): Counts {
  const registers = descriptorsOf(block, "registers");
  const tiles = descriptorsOf(block, "tiles");
  const outputTiles = tiles.flatMap(({ outputs }) => outputs);
  // A scratch tile is always TS, the second output, even if it is the only one.
  const hasScratch = outputTiles.some(({ to }) => to === "s");

  return {
    input: registers.flatMap(({ inputs }) => inputs).length,
    output: registers.flatMap(({ outputs }) => outputs).length,
    inputTile: tiles.flatMap(({ inputs }) => inputs).length,
    outputTile: Math.max(outputTiles.length, hasScratch ? 2 : 0),
  };
}

function checkFormals(step: BodyStep, counts: Counts, header: Mark): Finding[] {
  const marks: Finding["marks"] = [[step.instruction.address], header];
  const unbound = (name: string, isTile: boolean): Finding => ({
    code: isTile ? "A10.2" : "A10.1",
    message: `the body uses ${name}, which its header does not bind`,
    marks,
    help: isTile
      ? "name a tile for it with B.IOT"
      : "name a GGPR for it with B.IOR",
  });

  const findings = sourcesOf(step.effects)
    .filter(
      (source) =>
        "index" in source && source.index >= (counts[source.file] ?? Infinity),
    )
    .map((source) => unbound(sourceName(source), source.file !== "input"));

  const output = outputOf(step);
  if (output !== undefined && output >= (counts.output ?? 0))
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
