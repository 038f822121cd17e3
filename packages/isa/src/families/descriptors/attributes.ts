/** The descriptors that say how a block runs: its attributes and hints. */
import type { Dialect } from "../../dialects.ts";
import type { Descriptor, Form } from "../../encoding/form.ts";
import type { FieldValues } from "../../encoding/layout.ts";
import { joined, literal, names, Spelling } from "../../encoding/spelling.ts";
import {
  anyOrder,
  choice,
  number,
  optional,
  sequence,
  word,
} from "../../encoding/syntax.ts";
import { typeSpelling } from "../../operands/data-types.ts";
import { fieldOf } from "../../operands/numbers.ts";
import {
  comparisons,
  type DataAttributes,
  layoutChanges,
  noType,
  paddings,
  roundings,
  typeOfCode,
} from "../../tiles/index.ts";
import { attribute, type DescriptorRow, flag, formOf } from "./row.ts";

export function attributeForms(dialect: Dialect): Form[] {
  return [
    controlAttributes(dialect),
    dataAttributes(dialect),
    ...fixedArguments,
    argument,
    hint,
  ].map(formOf);
}

function controlAttributes({ encoding }: Dialect): DescriptorRow {
  const ordering = new Spelling("aq, rl or aqrl", ["aq", "rl"], () => [
    ["aq", { aq: 1, rl: 0 }],
    ["rl", { aq: 0, rl: 1 }],
    ["aqrl", { aq: 1, rl: 1 }],
  ]);
  return {
    mnemonic: "B.CATR",
    summary: "Set the block's control attributes",
    bits:
      encoding.controlFlags === "middle"
        ? "00000 dr:1 000000 trap:1 far:1 atomic:1 aq:1 rl:1 000000000100011"
        : "trap:1 atomic:1 aq:1 rl:1 far:1 dr:1 reserved:11 000000000100011",
    syntax: anyOrder(
      flag("trap"),
      flag("atomic"),
      optional(word(ordering), { aq: 0, rl: 0 }),
      flag("far"),
      flag("dr"),
    ),
    meaning: (instruction) => ({
      kind: "control",
      flatGroups: fieldOf(instruction, "dr") === 1,
      trapsAfterCommit: fieldOf(instruction, "trap") === 1,
      isAtomic: fieldOf(instruction, "atomic") === 1,
      acquires: fieldOf(instruction, "aq") === 1,
      releases: fieldOf(instruction, "rl") === 1,
    }),
  };
}

export const layouts = names(
  "a layout such as ND2NZ",
  "Layout",
  layoutChanges.map((change) => change?.name),
);

/** By code, in B.DATR and in lane instructions. */
export const roundingWords = roundings.map(([words]) => words);

/** THISTOGRAM's byte number shares the bits of the padding. */
export const byteWords = paddings.map((_, code) => `Byte${code}`);

export const canonInArgument = "NZ2DN.canon";

/** Why a dialect's B.DATR cannot say `.canon`, if it cannot. */
export function missingCanon({ name, encoding }: Dialect): string | undefined {
  return encoding.hasCanonBit
    ? undefined
    : `the ${name} dialect has \`.canon\` only as \`B.ARG ${canonInArgument}\``;
}

const noPadding = paddings.indexOf("Null");

/** Gives only the attributes that differ from the default, so that two descriptors can be merged. */
function dataOf(fields: FieldValues): Descriptor {
  const { Layout, canon, CMode, RMode, sat } = fields;
  const { DataType = noType, PadValue = noPadding } = fields;
  const padding = paddings[PadValue];

  const attributes: DataAttributes = {
    layout: Layout ? layoutChanges[Layout] : undefined,
    canon: canon ? true : undefined,
    type: typeOfCode(DataType),
    padding: padding === "Null" ? undefined : padding,
    comparison: CMode ? comparisons[CMode] : undefined,
    rounding: RMode ? roundings[RMode]?.[1] : undefined,
    saturate: sat ? true : undefined,
  };
  const reservedLayout = Layout && !attributes.layout ? Layout : undefined;
  return { kind: "data", attributes, reservedLayout };
}

function dataAttributes(dialect: Dialect): DescriptorRow {
  const { hasCanonBit } = dialect.encoding;
  const fractals = hasCanonBit
    ? names("", "canon", ["|.normal", ".canon"])
    : literal("|.normal");
  const layout = joined(layouts, fractals).objecting((text) =>
    /\.canon$/i.test(text) ? missingCanon(dialect) : undefined,
  );

  const padding = attribute(
    "a padding such as Zero",
    "PadValue",
    paddings,
    noPadding,
  );
  // The manual writes a padding after the byte number. They share a field, so it can only be Null.
  const byte = sequence(
    word(names("", "PadValue", byteWords)),
    optional(word(literal("Null", ""))),
  );

  return {
    mnemonic: "B.DATR",
    summary: "Set the block's data attributes",
    bits: hasCanonBit
      ? "CMode:3 PadValue:2 sat:1 canon:1 DataType:5 00 RMode:3 001 Layout:5 0100011"
      : "sat:1 RMode:3 CMode:3 DataType:5 PadValue:5 001 Layout:5 0100011",
    syntax: anyOrder(
      optional(
        word(layout),
        hasCanonBit ? { Layout: 0, canon: 0 } : { Layout: 0 },
      ),
      optional(word(typeSpelling), { DataType: noType }),
      hasCanonBit ? choice(padding, byte) : padding,
      attribute("a comparison such as LT", "CMode", comparisons),
      attribute("a rounding mode such as RNE", "RMode", roundingWords),
      flag("sat"),
    ),
    meaning: ({ fields }) => dataOf(fields),
  };
}

const setLayout = {
  mnemonic: "B.ARG",
  summary: "Set the block's layout change",
};

/** The encodings of B.ARG that the catalog lists whole. None has a padding. */
const fixedArguments = Object.entries({
  "NORM.normal": 0x000fa023,
  [canonInArgument]: 0x020fae23,
  "ND2ZN.normal FP16 Null": 0x180221a3,
  "DN2ZN.normal FP16 Null": 0x18022423,
  "DN2NZ.normal FP32 Null": 0x1800a4a3,
}).map(
  ([words, bits]): DescriptorRow => ({
    ...setLayout,
    bits: bits.toString(2).padStart(32, "0"),
    syntax: sequence(...words.split(" ").map((text) => word(literal(text)))),
    meaning: () =>
      dataOf({
        Layout: (bits >> 7) & 31,
        DataType: (bits >> 15) & 31,
        canon: (bits >> 25) & 1,
      }),
  }),
);

const canonLayouts = joined(layouts, literal(".canon"));

const argument: DescriptorRow = {
  ...setLayout,
  bits: "00000000000000000011 Layout:5 1000011",
  syntax: choice(
    word(
      layouts.objecting(
        (text) =>
          canonLayouts.read(text) &&
          `B.ARG has \`.canon\` only as \`${canonInArgument}\``,
      ),
    ),
    number("Layout", "unsigned", { keywords: canonLayouts }),
  ),
  meaning: ({ fields }) => dataOf(fields),
};

const likelihood = new Spelling(
  "BR.likely or BR.unlikely",
  ["valid", "likely"],
  () => [
    ["BR.likely", { valid: 1, likely: 1 }],
    ["BR.unlikely", { valid: 1, likely: 0 }],
  ],
);

const hint: DescriptorRow = {
  mnemonic: "B.HINT",
  summary: "Hint at the branch, the block's heat, and cache lines to prefetch",
  bits: "lines:12 0 heat:2 likely:1 valid:1 000000000110011",
  syntax: sequence(
    anyOrder(
      optional(word(likelihood), { valid: 0 }),
      attribute(
        "a heat such as TEMP.hot",
        "heat",
        ["none", "cool", "warm", "hot"].map((heat) => `TEMP.${heat}`),
      ),
    ),
    optional(number("lines"), { lines: 0 }),
  ),
  meaning: () => ({ kind: "hint" }),
};
