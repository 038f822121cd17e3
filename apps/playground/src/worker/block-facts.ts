/** The running block: the fields of BARG that its kind has, and apart from them how far it has come. */
import type { Code, Inspection } from "@linx/debugger";
import { hex } from "@linx/diagnostics";
import { blockKinds, ggprNames, tileName } from "@linx/isa";

/** By name. One that does not apply is empty. */
export type Facts = Readonly<Record<string, string>>;

export function bargOf(state: Inspection, code: Code): Facts {
  const block = state.block();
  if (!block) return {};

  const { kind, branch, taken, bindings } = block;
  const model = Object.values(blockKinds).find(
    ({ name }) => name === kind,
  )?.model;
  const next = placeOf(code, BigInt.asUintN(64, block.next));
  const destinations = bindings.outputs.map((index, at) => [
    `RegDst${at}`,
    ggprNames[index],
  ]);

  return {
    BPC: placeOf(code, block.address),
    BlockType: kind,
    ...(model === "scalar" && { BPCN: next, TYPE: branch, TAKEN: bit(taken) }),
    ...(model === "lanes" && {
      LRA: next,
      ...Object.fromEntries(destinations),
    }),
    "AQ, RL": `${bit(bindings.acquires)}, ${bit(bindings.releases)}`,
  };
}

export function progressOf(state: Inspection, code: Code): Facts {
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
