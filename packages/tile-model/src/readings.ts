/** The finding for a source that is not read as what it holds. */

import type { Finding } from "@linx/blocks";
import {
  type Matrix,
  type RuleCode,
  type SourceRole,
  tileName,
} from "@linx/isa";
import { madeAt, rolesOf, type TileCall, tileMark } from "./call.ts";
import { matrixText, type Surroundings } from "./facts.ts";
import {
  type Interest,
  isLegal,
  type Misreading,
  misreadingOf,
} from "./misreading.ts";
import { remedyFor, secondTypeRemedy } from "./remedies.ts";

interface Reader {
  readonly call: TileCall;
  readonly around: Surroundings;
}

const codes: Readonly<Record<Misreading, RuleCode>> = {
  type: "tile-type",
  layout: "tile-layout",
  shape: "tile-shape",
  unproven: "tile-layout",
  fractals: "tile-layout",
  mask: "tile-type",
  padding: "unwritten",
};

const factorRules: Readonly<Partial<Record<SourceRole, RuleCode>>> = {
  "left matrix": "A9.8",
  "right matrix": "A9.9",
};

export function checkReading(
  reader: Reader,
  index: number,
  role: SourceRole,
  wanted: Matrix,
  interest: Interest,
): Finding | undefined {
  const { call, around } = reader;
  const { holds, producer } = around.sources?.[index] ?? {};
  const fault = holds && misreadingOf(wanted, holds, interest);
  if (!fault) return undefined;

  const { operation, bindings } = call;
  if (fault === "fractals" && operation.work.kind !== "store") return undefined;

  const input = bindings.inputTiles[index];
  const isMisplaced = ["layout", "shape", "unproven"].includes(fault);
  const factorRule = isMisplaced ? factorRules[role] : undefined;
  const code = factorRule ?? codes[fault];
  const purpose = role === "matrix" ? "" : ` for its ${role}`;
  return {
    code,
    message: `${operation.name} reads ${matrixText(wanted)}${purpose}, and ${input && tileName(input)} holds ${matrixText(holds)}`,
    marks: [tileMark(call, "inputs", index), ...madeAt(producer)],
    help:
      (fault === "type" && secondTypeRemedy(call, role, holds.type)) ||
      remedyFor(fault, operation, wanted, holds),
    cause: role.endsWith("scales")
      ? `scales ${holds.layout}`
      : `${role} ${placementOf(wanted)} ${placementOf(holds)}`,
    isAdvice: isLegal(fault),
    mistake: `${code} ${producer}`,
    ...(factorRule && exchangeOf(reader)),
  };
}

/** What the full tiles of a loop have in common with those at its edges. */
function placementOf({ type, layout, extent }: Matrix): string {
  return `${type.name} ${layout} ${extent.columns}`;
}

/** If each factor of a product lies as the other should, that is one mistake. */
function exchangeOf({
  call,
  around,
}: Reader): Pick<Finding, "help" | "mistake"> | undefined {
  const roles = rolesOf(call);
  const left = around.sources?.[roles.indexOf("left matrix")];
  const right = around.sources?.[roles.indexOf("right matrix")];
  if (left?.holds?.layout !== "ZN" || right?.holds?.layout !== "NZ")
    return undefined;

  return {
    help: "the left matrix comes first and lies in NZ, and the right one in ZN: are the two exchanged?",
    mistake: `exchange ${left.producer} ${right.producer}`,
  };
}
