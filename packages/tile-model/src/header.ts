/** The header of a tile block, by itself: whether its operation is given what it takes. */
import { descriptorsOf, type Finding, type Mark } from "@linx/blocks";
import {
  type Attribute,
  allOf,
  attributeNames,
  blockKinds,
  type DataType,
  either,
  formalCounts,
  histogramByteOf,
  optionalRegisters,
} from "@linx/isa";
import {
  attributeMark,
  mostRepeats,
  rolesOf,
  secondTypeOf,
  type TileCall,
  tileMark,
} from "./call.ts";
import { checkBounds, checkLast, repeatedInput } from "./descriptors.ts";
import { checkAccumulator } from "./output-tiles.ts";

/** The first error, if there is one, and the warnings. */
export function checkTileHeader(call: TileCall): Finding[] {
  const { block } = call;
  const error =
    checkLast(block) ??
    checkAttributes(call) ??
    checkTypes(call) ??
    checkOutputs(call) ??
    checkSources(call) ??
    checkRegisters(call);
  return error ? [error] : [...checkBounds(block), ...ignoredParts(call)];
}

const allAttributes = Object.keys(attributeNames) as Attribute[];

function checkAttributes(call: TileCall): Finding | undefined {
  const { block, bindings, operation } = call;
  for (const { attributes, instruction } of descriptorsOf(block, "data")) {
    const disputed = allAttributes.find(
      (name) =>
        attributes[name] && attributes[name] !== bindings.attributes[name],
    );
    if (!disputed) continue;
    return {
      code: "descriptor",
      message: `this header gives its ${attributeNames[disputed]} twice, differently`,
      marks: [
        attributeMark(call, disputed),
        [instruction.address, "first here"],
      ],
    };
  }

  const { layout } = bindings.attributes;
  if (!layout || !operation.layouts || operation.layouts.includes(layout.name))
    return undefined;
  return {
    code: "tile-operation",
    message: `${operation.name} has no layout change ${layout.name}`,
    marks: [attributeMark(call, "layout")],
    help: `it takes ${either(operation.layouts)}, and TMOV makes any other change`,
  };
}

function checkTypes(call: TileCall): Finding | undefined {
  const { block, bindings, operation, type } = call;
  const { name, types, secondTypes, work } = operation;
  const names = (all: readonly DataType[]): string =>
    either(all.map((each) => each.name));

  if (!types.includes(type)) {
    const isOfAccumulator = work.kind === "drain";
    return {
      code: isOfAccumulator ? "A9.7" : "tile-type",
      message: isOfAccumulator
        ? `ACC cannot hold ${type.name}`
        : `${name} does not support ${type.name}`,
      marks: [[block.address]],
      help: `${isOfAccumulator ? "the first type of ACCCVT is that of ACC:" : "it takes"} ${names(types)}`,
    };
  }

  const second = secondTypeOf(call);
  const legal = secondTypes?.(type) ?? [type];
  if (!legal.includes(second)) {
    return {
      code: "tile-type",
      message: `${name} cannot pair ${type.name} with ${second.name}`,
      marks: [attributeMark(call, "type")],
      help: secondTypes
        ? `its second type may be ${names(legal)}`
        : "it has one type, and TCVT converts",
    };
  }

  const byte = histogramByteOf(bindings.attributes);
  if (work.kind !== "histogram" || 8 * byte < type.bits) return undefined;
  return {
    code: "tile-type",
    message: `${type.name} has no Byte${byte}`,
    marks: [attributeMark(call, "padding")],
    help: "name Byte0 or Byte1",
  };
}

function counted(count: number, noun: string): string {
  return `${count === 0 ? "no" : count} ${noun}${count === 1 ? "" : "s"}`;
}

function checkOutputs(call: TileCall): Finding | undefined {
  const { block, bindings, operation } = call;
  const { name, work } = operation;
  const { least, most } = operation.outputs;
  const outputs = bindings.outputTiles.filter((output) => output !== undefined);
  const at = (index: number): Finding["marks"] => [
    tileMark(call, "output", index),
  ];
  const wrong = (message: string, index: number, help?: string): Finding => ({
    code: "tile-operation",
    message,
    marks: at(index),
    help,
  });
  if (work.kind === "store") return undefined;

  if (
    block.kind === blockKinds.CUBE &&
    outputs.length > formalCounts.outputTiles
  ) {
    const message = `this block has ${outputs.length} output tiles, and may have ${formalCounts.outputTiles}`;
    return {
      code: "A9.4",
      message,
      marks: at(formalCounts.outputTiles),
      help: "make fewer, larger tiles",
    };
  }

  const isProduct = work.kind === "product";
  const stray = outputs.findIndex(({ to }, index) => to !== "acc" || index > 0);
  if (isProduct && (stray >= 0 || outputs.length === 0)) {
    return {
      code: "A9.5",
      message: `${name} writes ACC and nothing else`,
      marks: at(stray),
      help: "write `->ACC<SIZE>`, and then move the result into a tile with ACCCVT",
    };
  }

  if (outputs.length < least || outputs.length > most) {
    const range = least === most ? "" : `${least} to `;
    const message = `${name} makes ${range}${counted(most, "tile")}, and this block names ${outputs.length || "none"}`;
    return wrong(
      message,
      most,
      least > outputs.length ? "add an output such as `->T<1KB>`" : undefined,
    );
  }

  const unhanded = outputs.findIndex(
    ({ to }) => to === "s" || (to === "acc" && work.kind === "drain"),
  );
  if (unhanded >= 0) return wrong(`${name} writes T, U, M or N`, unhanded);

  const odd = outputs.findIndex(({ bytes }) => bytes !== outputs[0]?.bytes);
  if (work.kind === "load" && odd >= 0)
    return wrong(`the outputs of ${name} must have one size`, odd);

  const isDense = /2(ND|DN)/.test(bindings.attributes.layout?.name ?? "");
  if (work.kind === "drain" && outputs.length > 1 && !isDense)
    return wrong(`${name} gives row maxima only with NZ2ND or NZ2DN`, 1);

  return checkAccumulator(block);
}

function checkSources(call: TileCall): Finding | undefined {
  const { block, bindings, operation } = call;
  const given = bindings.inputTiles.length;
  const roles = rolesOf(call);
  if (given === roles.length) return undefined;

  const most = formalCounts.inputTiles;
  if (block.kind === blockKinds.CUBE && given > most) {
    const message = `this block has ${given} input tiles, and may have ${most}`;
    return {
      code: "A9.4",
      message,
      marks: [tileMark(call, "inputs", most)],
      help: "name only the tiles that the operation takes",
    };
  }

  const repeats = mostRepeats[operation.work.kind];
  const wanted = repeats
    ? `1 to ${repeats} tiles`
    : counted(roles.length, "tile");
  return {
    code: "tile-operation",
    message: `${operation.name} reads ${wanted}, and this block names ${given || "none"}`,
    marks: [tileMark(call, "inputs", Math.min(roles.length, given - 1))],
    help: new Set(roles).size > 1 ? `in order: ${roles.join(", ")}` : undefined,
  };
}

function checkRegisters({
  block,
  bindings,
  operation,
}: TileCall): Finding | undefined {
  const { name, registers } = operation;
  const descriptors = descriptorsOf(block, "registers");
  const last = descriptors.at(-1)?.instruction.address;
  const needed = registers.filter((role) => !optionalRegisters.includes(role));
  const code = "tile-operation";

  if (last === undefined) {
    if (needed.length === 0) return undefined;
    const message = `${name} needs a GGPR for its ${allOf(needed)}`;
    return {
      code,
      message,
      marks: [[block.address]],
      help: "add one in brackets, such as `[a0]`",
    };
  }

  const writer = descriptors.find(({ outputs }) => outputs.length > 0);
  if (writer) {
    const marks: Finding["marks"] = [
      [writer.instruction.address, undefined, "output"],
    ];
    return { code, message: `${name} writes no GGPR`, marks };
  }

  if (bindings.inputs.length <= registers.length) return repeatedInput(block);
  return {
    code,
    message: `${name} reads ${counted(registers.length, "GGPR")}, and this block names ${bindings.inputs.length}`,
    marks: [[last, undefined, "inputs"]],
    help:
      registers.length > 1 ? `in order: ${registers.join(", ")}` : undefined,
  };
}

function ignoredParts(call: TileCall): Finding[] {
  const { block, bindings, operation } = call;
  const ignores = (what: string, mark: Mark): Finding => ({
    code: "tile-operation",
    message: `${operation.name} ignores ${what}`,
    marks: [mark],
    isAdvice: true,
  });

  // A second type that repeats the first says nothing.
  const attributes = allAttributes.filter(
    (name) =>
      name !== "type" &&
      bindings.attributes[name] &&
      !operation.attributes.includes(name),
  );
  const bounds = descriptorsOf(block, "dimension").filter(
    ({ dimension }) => dimension >= operation.bounds.length,
  );
  const hasOutput =
    operation.outputs.most === 0 && bindings.outputTiles.length > 0;

  return [
    ...attributes.map((name) =>
      ignores(`its ${attributeNames[name]}`, attributeMark(call, name)),
    ),
    ...bounds.map(({ dimension, instruction }) =>
      ignores(`lb${dimension}`, [instruction.address]),
    ),
    ...(hasOutput
      ? [ignores("its output, and makes no tile", tileMark(call, "output", 0))]
      : []),
  ];
}
