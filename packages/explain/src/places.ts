/** Where a form may stand. */
import {
  type BlockKind,
  blockKinds,
  bodyExcludes,
  branchNeeds,
  branchTypes,
  type Descriptor,
  effectsOf,
  type Instruction,
  type InstructionClass,
  nodesOf,
} from "@linx/isa";

export interface Placement {
  readonly relation: "begins" | "describes" | "ends" | "stands in";
  /** Kinds of block. */
  readonly blocks: readonly string[];
  /** The branch types that use it, if only some do. */
  readonly branches?: readonly string[];
}

const kinds: readonly BlockKind[] = Object.values(blockKinds);
const namesOf = (test: (kind: BlockKind) => boolean): string[] =>
  kinds.filter(test).map(({ name }) => name);

export function placesOf(instruction: Instruction): Placement {
  const { role } = instruction.form;
  switch (role.kind) {
    case "header": {
      const { kind, kindWithoutBody } = role.meaning(instruction);
      const blocks = namesOf((at) => at === kind || at === kindWithoutBody);
      return { relation: "begins", blocks };
    }
    case "template":
      return { relation: "begins", blocks: [blockKinds.template.name] };
    case "descriptor": {
      const { kind } = role.meaning(instruction);
      const blocks = namesOf((at) => takesDescriptor(at, kind));
      return { relation: "describes", blocks };
    }
    case "stop": {
      const blocks = namesOf(({ model }) =>
        model === "lanes" ? fitsBody(instruction) : model !== "template",
      );
      return { relation: "ends", blocks };
    }
    case "operation": {
      const blocks = namesOf((kind) => admits(kind, role.class, instruction));
      return { relation: "stands in", blocks };
    }
    case "setret":
    case "setTarget":
    case "setCondition": {
      const argument = role.kind;
      return {
        relation: "stands in",
        blocks: [blockKinds.STD.name, blockKinds.FP.name],
        branches: branchTypes.filter((type) => branchNeeds[type][argument]),
      };
    }
  }
}

function admits(
  kind: BlockKind,
  sort: InstructionClass,
  instruction: Instruction,
): boolean {
  if (kind.model === "scalar") return !kind.excludes[sort];
  if (kind.model !== "lanes") return false;

  const lacksMemory = kind.rules.noMemory && reachesMemory(instruction);
  return !bodyExcludes[sort] && fitsBody(instruction) && !lacksMemory;
}

function takesDescriptor(kind: BlockKind, sort: Descriptor["kind"]): boolean {
  switch (kind.model) {
    case "scalar":
      return sort !== "tiles" && sort !== "body";
    case "lanes":
      return true;
    case "bodiless":
      return sort !== "body";
    case "template":
      return false;
  }
}

/** A10.6: a separated body holds only instructions of 32 and 64 bits. */
function fitsBody({ form }: Instruction): boolean {
  return form.layout.size % 4 === 0;
}

function reachesMemory(instruction: Instruction): boolean {
  return nodesOf(effectsOf(instruction)).some(
    (node) => "space" in node && node.space === "global",
  );
}
