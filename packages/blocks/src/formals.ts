/** A header's bindings, by the names that its body uses for them. */

import { sizeText } from "@linx/diagnostics";
import {
  ggprNames,
  type Instruction,
  inputTileNames,
  outputName,
  outputTileNames,
  scratchFormal,
  sourceName,
  tileName,
} from "@linx/isa";
import { byFormal, namedOutputsOf } from "./bindings.ts";
import { type Block, descriptorsOf } from "./block.ts";

export interface Formal {
  /** What it is bound to, such as `s0` or `T#1`. */
  readonly actual: string;
  readonly descriptor: Instruction;
}

/** By name, in lower case. */
export function formalsOf(block: Block): Map<string, Formal> {
  const formals = new Map<string, Formal>();
  const bind = (
    nameOf: (index: number) => string | undefined,
    list: readonly Formal[],
  ): void => {
    for (const [index, formal] of list.entries())
      formals.set(`${nameOf(index)}`, formal);
  };

  const registers = (side: "inputs" | "outputs"): Formal[] =>
    descriptorsOf(block, "registers").flatMap((each) =>
      each[side].map((index) => ({
        actual: `${ggprNames[index]}`,
        descriptor: each.instruction,
      })),
    );
  bind((index) => sourceName({ file: "input", index }), registers("inputs"));
  bind(outputName, registers("outputs"));

  const tiles = descriptorsOf(block, "tiles");
  bind(
    (index) => inputTileNames[index],
    tiles.flatMap(({ inputs, instruction }) =>
      inputs.map((input) => ({
        actual: tileName(input).toUpperCase(),
        descriptor: instruction,
      })),
    ),
  );

  byFormal(namedOutputsOf(block)).forEach((output, index) => {
    if (!output) return;
    const size = output.isUnsized ? "?" : sizeText(output.bytes);
    const formal = {
      actual: `${output.to.toUpperCase()}<${size.replace(" ", "")}>`,
      descriptor: output.instruction,
    };
    formals.set(`${outputTileNames[index]}`, formal);
    if (index === scratchFormal) formals.set("ts", formal);
  });

  const dimensions = descriptorsOf(block, "dimension");
  for (const { dimension, register, offset, instruction } of dimensions) {
    const terms = [register && ggprNames[register], offset].filter(Boolean);
    formals.set(sourceName({ file: "bound", dimension }), {
      actual: terms.join("+") || "0",
      descriptor: instruction,
    });
  }
  return formals;
}
