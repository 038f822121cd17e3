/** `address-space`: an access says `.local` if, and only if, its address is computed from a tile's formal. */
import type { Body, BodyStep, Finding } from "@linx/blocks";
import {
  type Expression,
  isTileFormal,
  type Load,
  memoize,
  type Space,
  type Store,
} from "@linx/isa";
import { following, type Lookup } from "./origins.ts";
import { findViolations } from "./paths.ts";

export const checkSpaces = memoize((body: Body): Finding[] => {
  const steps = [...body.steps.values()];
  const namesTile = steps.some(({ sources }) => sources.some(isTileFormal));
  // Most accesses name their base themselves, and then no path need be followed.
  const isRight = ({ address, space }: Load | Store): boolean =>
    (space === "global" && !namesTile) ||
    spaceOf(address, () => undefined) === space;
  if (steps.every(({ accesses }) => accesses.every(isRight))) return [];

  return findViolations(
    body,
    following<Space>({
      originOf: ({ value }, lookup) => spaceOf(value, lookup),
      keyOf: (space) => space,
      check,
    }),
  );
});

/**
 * `local` for a tile's base plus an offset, and `global` for a value in which no tile has a part.
 * What is loaded from a tile may be either, since a compiler spills addresses.
 */
function spaceOf(node: Expression, lookup: Lookup<Space>): Space | undefined {
  switch (node.op) {
    case "constant":
      return "global";
    case "read":
      if (isTileFormal(node.source)) return "local";
      return "distance" in node.source ? lookup(node.source) : "global";
    case "load":
      return node.space === "global" ? "global" : undefined;
    case "extend":
    case "aligned":
    case "fromLane":
      return spaceOf("value" in node ? node.value : node.address, lookup);
    case "select": {
      const space = spaceOf(node.ifTrue, lookup);
      return space === spaceOf(node.ifFalse, lookup) ? space : undefined;
    }
    case "binary": {
      const left = spaceOf(node.left, lookup);
      const right = spaceOf(node.right, lookup);
      if (left === "global" && right === "global") return "global";
      const isOffset =
        node.operator === "add"
          ? (left === "local") !== (right === "local")
          : node.operator === "sub" && left === "local" && right === "global";
      return isOffset ? "local" : undefined;
    }
    default:
      return undefined;
  }
}

const mistakes = {
  global: {
    message: "this address lies in a tile, and the access goes to memory",
    help: "add `.local` to the mnemonic. No atomic instruction can reach a tile",
  },
  local: {
    message: "this access is `.local`, and its address comes from no tile",
    help: "remove `.local` to reach memory, or use a tile's formal, such as `ta` or `to`, as the base",
  },
} as const;

function check(
  { instruction, accesses }: BodyStep,
  lookup: Lookup<Space>,
): Finding | undefined {
  const wrong = accesses.find(
    ({ address, space }) => (spaceOf(address, lookup) ?? space) !== space,
  );
  return (
    wrong && {
      code: "address-space",
      ...mistakes[wrong.space],
      marks: [[instruction.address]],
      mistake: `address-space ${instruction.address}`,
    }
  );
}
