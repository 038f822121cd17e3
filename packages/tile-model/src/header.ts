/** The header of a tile block, by itself: whether its operation is given what it takes. */
import {
  type Block,
  descriptorsOf,
  type Finding,
  type Mark,
  namedOutputsOf,
} from "@linx/blocks";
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
  rowMaximaLayouts,
} from "@linx/isa";
import {
  attributeMark,
  rolesOf,
  secondTypeOf,
  type TileCall,
  tileMark,
} from "./call.ts";
import { checkAccumulator, checkLast, repeatedInput } from "./descriptors.ts";

/** The first error that leaves the block no meaning. */
export function checkTileHeader(
  block: Block,
  call: TileCall,
): Finding | undefined {
  return (
    checkLast(block) ??
    checkAttributes(block, call) ??
    checkTypes(block, call) ??
    tooManyForCube(block, "output", call.bindings.outputTiles.length) ??
    checkOutputs(block, call) ??
    tooManyForCube(block, "inputs", call.bindings.inputTiles.length) ??
    checkSources(block, call) ??
    checkRegisters(block, call)
  );
}

function misuse(message: string, mark: Mark, help?: string): Finding {
  return { code: "tile-operation", message, marks: [mark], help };
}

const allAttributes = Object.keys(attributeNames) as Attribute[];

function checkAttributes(block: Block, call: TileCall): Finding | undefined {
  const { bindings, operation } = call;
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
        attributeMark(block, disputed),
        [instruction.address, "first here"],
      ],
    };
  }

  const { layout } = bindings.attributes;
  if (!layout || !operation.layouts || operation.layouts.includes(layout.name))
    return undefined;
  return misuse(
    `${operation.name} has no layout change ${layout.name}`,
    attributeMark(block, "layout"),
    `it takes ${either(operation.layouts)}, and TMOV makes any other change`,
  );
}

function checkTypes(block: Block, call: TileCall): Finding | undefined {
  const { bindings, operation, type } = call;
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
      marks: [attributeMark(block, "type")],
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
    marks: [attributeMark(block, "padding")],
    help: "name Byte0 or Byte1",
  };
}

function counted(count: number, noun: string): string {
  return `${count === 0 ? "no" : count} ${noun}${count === 1 ? "" : "s"}`;
}

/** A9.4. */
function tooManyForCube(
  block: Block,
  side: "inputs" | "output",
  count: number,
): Finding | undefined {
  const isInput = side === "inputs";
  const most = isInput ? formalCounts.inputTiles : formalCounts.outputTiles;
  if (block.kind !== blockKinds.CUBE || count <= most) return undefined;

  const message = `this block has ${count} ${isInput ? "input" : "output"} tiles, and may have ${most}`;
  const help = isInput
    ? "name only the tiles that the operation takes"
    : "make fewer, larger tiles";
  return { code: "A9.4", message, marks: [tileMark(block, side, most)], help };
}

function checkOutputs(
  block: Block,
  { bindings, operation }: TileCall,
): Finding | undefined {
  const { name, engine } = operation;
  const { least, most, isAccumulator, areParts, areIgnored } =
    operation.outputs;
  const outputs = namedOutputsOf(block);
  const wrong = (message: string, index: number, help?: string): Finding =>
    misuse(message, tileMark(block, "output", index), help);
  if (areIgnored) return undefined;

  if (isAccumulator) {
    const stray = outputs.findIndex(({ to }, at) => to !== "acc" || at > 0);
    if (stray < 0 && outputs.length > 0) return undefined;

    const help =
      "write `->ACC<SIZE>`, and then move the result into a tile with ACCCVT";
    const finding = wrong(`${name} writes ACC and nothing else`, stray, help);
    return { ...finding, code: "A9.5" };
  }

  if (outputs.length < least || outputs.length > most) {
    const range = least === most ? "" : `${least} to `;
    const message = `${name} makes ${range}${counted(most, "tile")}, and this block names ${outputs.length || "none"}`;
    const help = "add an output such as `->T<1KB>`";
    return wrong(message, most, least > outputs.length ? help : undefined);
  }

  const notInHand = outputs.findIndex(
    ({ to }) => to === "s" || (to === "acc" && engine === "CUBE"),
  );
  if (notInHand >= 0) return wrong(`${name} writes T, U, M or N`, notInHand);

  const odd = outputs.findIndex(({ bytes }) => bytes !== outputs[0]?.bytes);
  if (areParts && odd >= 0)
    return wrong(`the outputs of ${name} must have one size`, odd);

  const hasMaxima = operation.work.kind === "drain" && outputs.length > 1;
  const layout = `${bindings.attributes.layout?.name}`;
  if (hasMaxima && !rowMaximaLayouts.includes(layout)) {
    const message = `${name} gives row maxima only with ${either(rowMaximaLayouts)}`;
    return wrong(message, 1);
  }

  return checkAccumulator(block);
}

function checkSources(block: Block, call: TileCall): Finding | undefined {
  const { bindings, operation } = call;
  const given = bindings.inputTiles.length;
  const roles = rolesOf(call);
  if (given === roles.length) return undefined;

  const { repeats } = operation;
  const wanted = repeats
    ? `1 to ${repeats} tiles`
    : counted(roles.length, "tile");
  return misuse(
    `${operation.name} reads ${wanted}, and this block names ${given || "none"}`,
    tileMark(block, "inputs", Math.min(roles.length, given - 1)),
    new Set(roles).size > 1 ? `in order: ${roles.join(", ")}` : undefined,
  );
}

function checkRegisters(
  block: Block,
  { bindings, operation }: TileCall,
): Finding | undefined {
  const { name, registers } = operation;
  const descriptors = descriptorsOf(block, "registers");
  const last = descriptors.at(-1)?.instruction.address;
  const needed = registers.filter((role) => !optionalRegisters.includes(role));
  if (last === undefined) {
    if (needed.length === 0) return undefined;
    const message = `${name} needs a GGPR for its ${allOf(needed)}`;
    const help = "add one in brackets, such as `[a0]`";
    return misuse(message, [block.address], help);
  }

  const writer = descriptors.find(({ outputs }) => outputs.length > 0);
  if (writer) {
    const { address } = writer.instruction;
    return misuse(`${name} writes no GGPR`, [address, undefined, "output"]);
  }

  if (bindings.inputs.length <= registers.length) return repeatedInput(block);
  return misuse(
    `${name} reads ${counted(registers.length, "GGPR")}, and this block names ${bindings.inputs.length}`,
    [last, undefined, "inputs"],
    registers.length > 1 ? `in order: ${registers.join(", ")}` : undefined,
  );
}

/** A part that would have changed the result is an error, and any other is advice. */
export function ignoredParts(block: Block, call: TileCall): Finding[] {
  const { bindings, operation } = call;
  const ignores = (what: string, mark: Mark, isAdvice: boolean): Finding => ({
    ...misuse(
      `${operation.name} ignores ${what}`,
      mark,
      isAdvice
        ? undefined
        : "remove it. `--allow tile-operation` or `.allow tile-operation` runs the block without it",
    ),
    isAdvice,
  });
  const isIdle = (name: Attribute): boolean =>
    bindings.attributes[name] === "nearestEven" ||
    name === "comparison" ||
    (name === "padding" && operation.outputs.most === 0);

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
      ignores(
        `its ${attributeNames[name]}`,
        attributeMark(block, name),
        isIdle(name),
      ),
    ),
    ...bounds.map(({ dimension, instruction }) =>
      ignores(`lb${dimension}`, [instruction.address], true),
    ),
    ...(hasOutput
      ? [
          ignores(
            "its output, and makes no tile",
            tileMark(block, "output", 0),
            false,
          ),
        ]
      : []),
  ];
}
