/** Deals the inputs and outputs of a one-line header out to B.IOT, B.IOR and B.IOD. */
import {
  type Dialect,
  dependencyCount,
  descriptorInputs,
  headerParts,
  tooManyDependencies,
} from "@linx/isa";
import type { Destination, Name } from "@linx/parser";
import {
  cover,
  type ExpandedInstruction,
  expanded,
  nameAt,
} from "../expanded.ts";
import type { Bindings, Lists } from "./bindings.ts";
import { Fault } from "./fault.ts";

export function bindingInstructions(
  { tiles, registers, dependencies }: Bindings,
  dialect: Dialect,
): ExpandedInstruction[] {
  return [
    ...tileInstructions(tiles),
    ...registerInstructions(registers),
    ...dependencyInstructions(dependencies, dialect),
  ];
}

/** The inputs in as many shares as it takes to give each output one of its own. */
function shares({ inputs, outputs }: Lists, size: number): Name[][] {
  const length = Math.max(Math.ceil(inputs.length / size), outputs.length);
  const all: Name[][] = [];
  for (let at = 0; at < length; at++)
    all.push(inputs.slice(at * size, (at + 1) * size));
  return all;
}

/** As in the manual's examples, tile outputs go to the last descriptors. */
function tileInstructions(tiles: Lists): ExpandedInstruction[] {
  const all = shares(tiles, descriptorInputs.tiles);
  const withoutOutput = all.length - tiles.outputs.length;
  return all.map((inputs, at) => {
    const output = tiles.outputs[at - withoutOutput];
    const flags = at === all.length - 1 ? ["last"] : [];
    return descriptor(headerParts.tiles, inputs, output, flags);
  });
}

/** GGPR outputs go to the first. */
function registerInstructions(registers: Lists): ExpandedInstruction[] {
  return shares(registers, descriptorInputs.registers).map((inputs, at) =>
    descriptor(headerParts.registers, inputs, registers.outputs[at]),
  );
}

function dependencyInstructions(
  dependencies: Lists,
  dialect: Dialect,
): ExpandedInstruction[] {
  const count = dependencyCount(dialect);
  const extra = dependencies.inputs[count];
  if (extra) throw new Fault(extra, tooManyDependencies(dialect));

  return shares(dependencies, count).map((inputs) =>
    descriptor(headerParts.dependencies, inputs, dependencies.outputs[0]),
  );
}

function descriptor(
  mnemonic: string,
  inputs: readonly Name[],
  output: Destination | undefined,
  flags: readonly string[] = [],
): ExpandedInstruction {
  const outputs = output ? [output] : [];
  const span = cover([...inputs, ...outputs]) ?? { start: 0, end: 0 };
  const words = flags.map((flag) => nameAt(flag, span));
  const sides = { inputs: cover(inputs) ?? span, output: output ?? span };
  return expanded(mnemonic, [...inputs, ...words, ...outputs], span, { sides });
}
