/** Tile operations. */
import {
  attributeNames,
  type DataType,
  dataTypes,
  deposit,
  type ElementMeaning,
  element,
  elementsOf,
  type FieldValues,
  type InstructionSet,
  inputTileNames,
  isAmong,
  type Layout,
  optionalRegisters,
  type ProductWork,
  readsAccumulator,
  type Syntax,
  scalar,
  type TileHeader,
  type TileOperation,
  tileHeaderOf,
  tileIntrinsicTexts,
} from "@linx/isa";
import { type BitRange, bitRangesOf } from "./bits.ts";
import type { Meaning } from "./meanings.ts";
import type { OperandNote } from "./notation.ts";
import { printAssignment } from "./pseudo-code.ts";

export interface TileExplanation {
  readonly kind: "tile operation";
  readonly name: string;
  readonly summary: string;
  /** The kind of its block. */
  readonly block: string;
  /** Its one-line form, without the attributes. */
  readonly syntax: string;
  readonly operands: readonly OperandNote[];
  /** The names of the attributes that it takes. */
  readonly attributes: readonly string[];
  /** Of its BSTART, unless the dialect has no selector for it. */
  readonly bits?: readonly BitRange[];
  readonly meaning: Meaning;
}

export function explainTileOperation(
  isa: InstructionSet,
  word: string,
): TileExplanation | undefined {
  const { header, suffix } = tileHeaderOf(isa.dialect, word) ?? {};
  if (!header || (suffix && !takesSuffix(header, suffix))) return undefined;

  const { operation, refusal } = header;
  const { code, notes } = meaningOf(operation);
  return {
    kind: "tile operation",
    name: operation.name,
    summary: operation.summary,
    block: operation.engine,
    syntax: syntaxOf(operation),
    operands: operandsOf(header),
    attributes: operation.attributes.map((each) => attributeNames[each]),
    bits: bitsOf(isa, header),
    meaning: { code, notes: refusal ? [...notes, `${refusal}.`] : notes },
  };
}

function takesSuffix({ settings }: TileHeader, suffix: string): boolean {
  return settings.some((each) => each.mayLead && isAmong(suffix, each.words));
}

/** `left matrix` is `left`, and roles that repeat are `a`, `b` and `c`. */
function sourceNamesOf({ sources }: TileOperation): string[] {
  const letters = ["a", "b", "c"];
  const isLettered = (role: string): boolean =>
    role === "matrix" &&
    !sources.some((other) => /offsets|indices/.test(other));
  return sources.map((role) =>
    isLettered(role)
      ? (letters.shift() ?? role)
      : role.replace(" matrix", "").replace(" scales", "Scales"),
  );
}

function syntaxOf(operation: TileOperation): string {
  const { name, bounds, registers, outputs, work } = operation;
  const dimensions = bounds.map((bound, at) =>
    bound.length === 1
      ? `${bound}:${bound.toLowerCase()}`
      : `LB${at}:${bound.replace(" ", "-")}`,
  );
  const list = registers.map((role) =>
    optionalRegisters.includes(role) ? `{${role}}` : role,
  );
  const output = work.kind === "product" ? "->ACC<size>" : "->out<size>";

  const operands = [
    `<${[...dimensions, "type"].join(", ")}>`,
    ...sourceNamesOf(operation),
    ...(readsAccumulator(operation) ? ["ACC"] : []),
    ...(list.length > 0 ? [`[${list.join(", ")}]`] : []),
    ...(outputs.most > 0 ? [outputs.least > 0 ? output : `{${output}}`] : []),
    ...(outputs.most > 1 ? ["..."] : []),
  ];
  return `${name} ${operands.join(", ")}`;
}

function operandsOf({ operation, settings }: TileHeader): OperandNote[] {
  const { types, registers, outputs, work } = operation;
  const namesOf = (list: Iterable<DataType>): string =>
    [...new Set(list)].map(({ name }) => name).join(" ");
  const secondTypes = types.flatMap(
    (type) => operation.secondTypes?.(type) ?? [],
  );

  const attributes = settings
    .filter(({ goesTo }) => goesTo !== "start")
    .map(({ subject, words, choices }) => ({
      name: `{${subject}}`,
      takes:
        subject === attributeNames.type
          ? namesOf(secondTypes)
          : (choices ?? words).join(" "),
    }));
  const count = outputs.most > 1 ? `; up to ${outputs.most} outputs` : "";
  const hasHand = outputs.most > 0 && work.kind !== "product";

  return [
    { name: "type", takes: namesOf(types) },
    ...attributes,
    ...sourceNamesOf(operation).map((name) => ({
      name,
      takes: "a tile such as T#1 or T#1.reuse",
    })),
    ...registers.map((name) => ({ name, takes: "a GGPR such as a0" })),
    ...(hasHand ? [{ name: "out", takes: `T U M N${count}` }] : []),
  ];
}

/** The BSTART, with the operation's selector among its fixed bits. */
function bitsOf(
  { forms }: InstructionSet,
  { start, operation }: TileHeader,
): BitRange[] | undefined {
  const form = forms.find(({ mnemonic }) => mnemonic === start);
  const selector = form && selectorIn(form.syntax, operation.name);
  return selector && bitRangesOf(fixing(form.layout, selector));
}

function selectorIn(syntax: Syntax, name: string): FieldValues | undefined {
  if (syntax.kind === "word") return syntax.spelling.read(name);
  const items = "items" in syntax ? syntax.items : [];
  return items.map((item) => selectorIn(item, name)).find(Boolean);
}

function fixing(layout: Layout, values: FieldValues): Layout {
  const match = { ...layout.match };
  const fields = new Map(layout.fields);
  for (const [name, field] of layout.fields) {
    const value = values[name];
    if (value === undefined) continue;
    deposit(match, field, value);
    fields.delete(name);
  }
  return { ...layout, match, fields };
}

function meaningOf(operation: TileOperation): Meaning {
  const { work } = operation;
  switch (work.kind) {
    case "elements": {
      const names = sourceNamesOf(operation).map(
        (name) =>
          ({ row: "row[0, j]", column: "column[i, 0]" })[name] ??
          `${name}[i, j]`,
      );
      const head = "for each valid row i and column j:";
      return elementCode(operation, work.meaning, head, "out[i, j]", names);
    }
    case "reduce": {
      const [head, to] =
        operation.result === "column"
          ? ["for each valid row i, along its columns j:", "out[i, 0]"]
          : ["for each valid column j, along its rows i:", "out[0, j]"];
      const names = [to, "a[i, j]"];
      const { code, notes } = elementCode(
        operation,
        work.meaning,
        head,
        to,
        names,
      );
      return { code, notes: [`${to} starts as the first element.`, ...notes] };
    }
    case "product":
      return productCode(operation, work);
    default:
      return { code: [], notes: [tileIntrinsicTexts[work.kind]] };
  }
}

/** For a type in which no element is cut or extended. */
function elementCode(
  { types, registers, attributes }: TileOperation,
  meaning: ElementMeaning,
  loop: string,
  target: string,
  names: readonly string[],
): Meaning {
  const type = types.includes(dataTypes.FP64) ? dataTypes.FP64 : dataTypes.U64;
  const converts = attributes.includes("type");
  const context = {
    ...elementsOf(type),
    type,
    attributes: converts ? { type: dataTypes.FP32 } : {},
  };
  const [a = scalar, b = scalar, c = scalar] = names.map((_, at) =>
    element(at),
  );

  const lines = printAssignment(
    target,
    meaning(context, a, b, c),
    new Map([
      ...names.map((name, at) => [`${inputTileNames[at]}`, name] as const),
      ["ri0", `${registers[0]}`],
    ]),
  );
  const notes = [
    ...(type === dataTypes.U64 ? ["Shown for U64."] : []),
    ...(attributes.includes("comparison")
      ? ["Shown for the comparison EQ."]
      : []),
  ];
  return { code: [loop, ...lines.map((line) => `  ${line}`)], notes };
}

function productCode(
  { sources }: TileOperation,
  { isVector, isScaled, start }: ProductWork,
): Meaning {
  const i = isVector ? "0" : "i";
  const first = { zero: "0", bias: "bias[0, j]", accumulator: `ACC[${i}, j]` };
  const addsBias = sources.includes("bias") && start !== "bias";
  const factor = (text: string): string =>
    isScaled ? `scaled(${text})` : text;

  const code = [
    isVector ? "for each j < n:" : "for each i < m and j < n:",
    `  sum = ${first[start]}`,
    `  for each p < k: sum = sum + ${factor(`left[${i}, p]`)} * ${factor("right[p, j]")}`,
    `  ACC[${i}, j] = sum${addsBias ? " + bias[0, j]" : ""}`,
  ];
  const notes = [
    "The left matrix lies in Nz layout, and the right one in Zn. The second type is that of the right one.",
    ...(isScaled
      ? [
          "scaled(x) is x times its scale. A side of 16-bit elements has no scales, and takes no tile of them.",
        ]
      : []),
  ];
  return { code, notes };
}
