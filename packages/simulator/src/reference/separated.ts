/** A separated block: its formals are bound, its iterations run in groups, and its outputs go back. */
import {
  type Block,
  bodyAddressOf,
  descriptorsOf,
  readBody,
} from "@linx/blocks";
import type { Machine } from "../machine.ts";
import { Trap } from "../stops.ts";
import { type Formals, Group, type Iteration } from "./group.ts";

export function executeSeparated(machine: Machine, block: Block): void {
  const { image, registers } = machine;
  const address = bodyAddressOf(image, block);
  if (address === undefined)
    throw new Trap("bad-body", "this block has no body to run");

  const bindings = descriptorsOf(block, "registers");
  const outputs = bindings.flatMap(({ outputs }) => outputs);
  const formals: Formals = {
    inputs: bindings
      .flatMap(({ inputs }) => inputs)
      .map((index) => registers.ggpr(index)),
    outputs: outputs.map((index) => registers.ggpr(index)),
    bounds: boundsOf(machine, block),
  };

  const body = readBody(image, address);
  const isFlat = descriptorsOf(block, "control").some(
    ({ flatGroups }) => flatGroups,
  );
  let number = 0;
  for (const iterations of groupsOf(formals.bounds, machine.lanes, isFlat)) {
    new Group(machine, formals, number++, iterations).run(body);
  }

  formals.outputs.forEach((value, at) => {
    registers.setGgpr(outputs[at] as number, value);
  });
}

/** LB0 to LB2. One that is not set is 1. */
function boundsOf({ registers }: Machine, block: Block): Iteration {
  const bounds: [number, number, number] = [1, 1, 1];
  for (const { dimension, register, offset } of descriptorsOf(
    block,
    "dimension",
  )) {
    bounds[dimension] = Number(
      BigInt.asUintN(16, registers.ggpr(register) + BigInt(offset)),
    );
  }
  return bounds;
}

/** Consecutive iterations. Unless the grouping is flat, no group spans two rows. */
function* groupsOf(
  [columns, rows, planes]: Iteration,
  lanes: number,
  isFlat: boolean,
): Generator<Iteration[]> {
  const total = columns * rows * planes;
  for (let first = 0; first < total; ) {
    const left = isFlat ? total - first : columns - (first % columns);
    const length = Math.min(lanes, left);
    yield Array.from({ length }, (_, lane): Iteration => {
      const row = Math.floor((first + lane) / columns);
      return [(first + lane) % columns, row % rows, Math.floor(row / rows)];
    });
    first += length;
  }
}
