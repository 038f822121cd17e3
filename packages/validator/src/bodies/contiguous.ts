/** A contiguous access, `[base, lc0<<2, offset]`, needs the same base and offset in all lanes. */
import {
  type Bindings,
  type BodyStep,
  type Finding,
  fixedBoundOf,
  type Mark,
} from "@linx/blocks";
import {
  laneAccessOf,
  maxLanes,
  type Source,
  sourceName,
  variesByLane,
} from "@linx/isa";

function mustBeUniform({ instruction }: BodyStep): readonly Source[] {
  const access = laneAccessOf(instruction);
  return access?.isContiguous ? access.addressing : [];
}

export function checkContiguous(step: BodyStep): Finding[] {
  return mustBeUniform(step)
    .filter((source) => variesByLane(source, false))
    .map((source) => ({
      code: "contiguous",
      message: `${sourceName(source)} differs by lane, so it cannot be the base or offset beside an \`lc0\` term`,
      marks: [[step.instruction.address]],
      help: "use a scalar such as ri0 or t#1, or drop the `lc0` term and compute each lane's whole offset",
    }));
}

/** With DR a group may span rows, and then lc1 and lc2 differ by lane too. */
export function checkContiguousInFlatGroups(
  step: BodyStep,
  bindings: Bindings,
  header: Mark,
): Finding[] {
  // If every row ends with a group, for any number of lanes, then no group spans rows.
  const hasWholeRows = (fixedBoundOf(bindings, 0) ?? 1) % maxLanes === 0;
  if (!bindings.flatGroups || hasWholeRows) return [];
  return mustBeUniform(step)
    .filter((source) => source.file === "counter" && source.dimension > 0)
    .map((source) => ({
      code: "contiguous",
      message: `${sourceName(source)} differs by lane in a group that spans rows, and the address is then not contiguous`,
      marks: [[step.instruction.address], header],
      help: "remove DR from the header",
      isAdvice: true,
    }));
}
