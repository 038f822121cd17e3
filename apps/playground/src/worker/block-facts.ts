/** The running block: the fields of BARG that its kind has, and apart from them how far it has come. */
import type { Code, Inspection } from "@linx/debugger";
import { hex } from "@linx/diagnostics";
import { type BargField, ggprNames, tileName } from "@linx/isa";

/** By name. One that does not apply is empty. */
export type NamedValues = Readonly<Record<string, string>>;

export function bargOf(state: Inspection, code: Code): NamedValues {
  const block = state.block();
  if (!block) return {};

  const { kind, fields, branch, taken, bindings } = block;
  const next = placeOf(code, BigInt.asUintN(64, block.next));
  const facts: Record<BargField, NamedValues> = {
    BPCN: { BPCN: next },
    TYPE: { TYPE: branch },
    TAKEN: { TAKEN: bit(taken) },
    LRA: { LRA: next },
    RegDst: Object.fromEntries(
      bindings.outputs.map((index, at) => [
        `RegDst${at}`,
        `${ggprNames[index]}`,
      ]),
    ),
    "AQ, RL": {
      "AQ, RL": `${bit(bindings.acquires)}, ${bit(bindings.releases)}`,
    },
  };

  return Object.assign(
    { BPC: placeOf(code, block.address), BlockType: kind },
    ...fields.map((field) => facts[field]),
  );
}

export function progressOf(state: Inspection, code: Code): NamedValues {
  const block = state.block();
  if (!block) return {};

  const { body, bindings } = block;
  return {
    TPC: placeOf(code, state.address),
    Body: body === undefined ? "" : placeOf(code, body),
    GroupID: String(state.group()?.number ?? ""),
    Inputs: [
      ...bindings.inputs.map((index) => ggprNames[index]),
      ...bindings.inputTiles.map((tile) => tileName(tile).toUpperCase()),
    ].join(", "),
  };
}

function placeOf(code: Code, address: number | bigint): string {
  return `${hex(address)} ${code.nameOf(Number(address)) ?? ""}`.trim();
}

function bit(isSet: boolean): string {
  return isSet ? "1" : "0";
}
