/** The inputs and outputs of a one-line header, sorted by the descriptor that binds them. */
import { bindingWords, type Spelling } from "@linx/isa";
import {
  asWritten,
  type Destination,
  isNamedValue,
  type Name,
  type Operand,
} from "@linx/parser";
import { expected, Fault } from "../../matching/mismatch.ts";

export interface Lists {
  readonly inputs: Name[];
  readonly outputs: Destination[];
}

export interface Bindings {
  readonly tiles: Lists;
  readonly registers: Lists;
  readonly dependencies: Lists;
}

/** All that follows the first `->` is an output. On either side, any order will do. */
export function readBindings(operands: readonly Operand[]): Bindings {
  const bindings: Bindings = {
    tiles: { inputs: [], outputs: [] },
    registers: { inputs: [], outputs: [] },
    dependencies: { inputs: [], outputs: [] },
  };

  let isOutput = false;
  let hasList = false;
  for (const operand of operands) {
    isOutput ||= isArrow(operand);
    if (isOutput) {
      readOutput(operand, bindings);
      continue;
    }

    // In B.IOR a second list holds the outputs. Here it must not be taken for more inputs.
    if (hasList && operand.kind === "brackets")
      throw new Fault(operand, "expected `->` before a list of outputs");
    hasList ||= operand.kind === "brackets";
    readInput(operand, bindings);
  }
  return bindings;
}

export function isArrow({ kind }: Operand): boolean {
  return kind === "destination" || kind === "destinations";
}

function readInput(operand: Operand, bindings: Bindings): void {
  if (operand.kind === "sized")
    throw new Fault(operand, "expected `->` before an output tile");

  if (operand.kind === "brackets") {
    for (const item of operand.items)
      bindings.registers.inputs.push(registerOf(item));
  } else if (operand.kind === "name" && /^d#/i.test(operand.name)) {
    bindings.dependencies.inputs.push(operand);
  } else if (
    operand.kind === "name" &&
    (isNamedValue(operand) || bindingWords.inputTile.read(operand.name))
  ) {
    bindings.tiles.inputs.push(operand);
  } else {
    throw expected(
      operand,
      "a tile (T, U, M or N, #1 to #16, and perhaps .reuse)",
      "GGPRs in `[]`",
      "a dependency such as D#1",
      "`->`",
    );
  }
}

function readOutput(operand: Operand, bindings: Bindings): void {
  if (operand.kind === "brackets" || operand.kind === "destinations") {
    for (const item of operand.items)
      bindings.registers.outputs.push(destinationOf(registerOf(item)));
    return;
  }

  const output = asDestination(operand);
  if (output?.size) {
    if (!isNamedValue(output.register))
      insist(bindingWords.outputTile, output.register);
    bindings.tiles.outputs.push(output);
  } else if (
    output &&
    bindingWords.dependency.read(asWritten(output.register))
  ) {
    if (bindings.dependencies.outputs.length > 0)
      throw new Fault(output, "D is given twice");
    bindings.dependencies.outputs.push(output);
  } else {
    const tile = "a tile with its size, such as T<1KB>";
    throw expected(operand, tile, "GGPRs in `[]`", "`D`");
  }
}

function asDestination(operand: Operand): Destination | undefined {
  if (operand.kind === "name") return destinationOf(operand);
  if (operand.kind === "destination") return operand;
  if (operand.kind !== "sized") return undefined;

  const { register, size, start, end } = operand;
  return { kind: "destination", register, size, start, end };
}

export function destinationOf(register: Name): Destination {
  const { start, end } = register;
  return { kind: "destination", register, size: undefined, start, end };
}

function registerOf(item: Operand): Name {
  const { register } = bindingWords;
  if (item.kind === "name" && register.read(item.name)) return item;
  throw expected(item, register.expected);
}

function insist(spelling: Spelling, name: Name): void {
  if (spelling.read(name.name)) return;
  const reason = spelling.objection?.(name.name);
  throw reason ? new Fault(name, reason) : expected(name, spelling.expected);
}
