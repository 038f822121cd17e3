/** The descriptors that give a block its body, bounds, registers, tiles and dependencies. */
import type { Dialect } from "../../dialects.ts";
import type {
  Descriptor,
  Form,
  Instruction,
  TileOutput,
} from "../../encoding/form.ts";
import { layout } from "../../encoding/layout.ts";
import {
  joined,
  literal,
  names,
  type Spelling,
} from "../../encoding/spelling.ts";
import {
  arrow,
  brackets,
  choice,
  implied,
  number,
  optional,
  type Syntax,
  sequence,
  word,
} from "../../encoding/syntax.ts";
import { fieldOf, label } from "../../operands/numbers.ts";
import { ggprSpelling, isRegisterName } from "../../operands/scalar.ts";
import { numbered, tileHands } from "../../registers/registers.ts";
import { type DescriptorRow, flag, formOf } from "./row.ts";

export function bindingForms(dialect: Dialect): Form[] {
  return [
    body,
    ...dimensions,
    registers,
    ...(dialect.encoding.tileBindingForms === "one"
      ? [manualTiles]
      : catalogTiles),
    dependencies(dialect),
  ].map(formOf);
}

/** A list from which trailing fields are left out while they are zero. */
function upTo(
  fields: readonly string[],
  spell: (field: string) => Spelling,
): Syntax {
  const [first, ...rest] = fields;
  if (first === undefined) return sequence();
  const zeros = Object.fromEntries(fields.map((field) => [field, 0]));
  return optional(sequence(word(spell(first)), upTo(rest, spell)), zeros);
}

const bodyLabel = label("body");

const body: DescriptorRow = {
  mnemonic: "B.TEXT",
  summary: "Name the separated body",
  bits: "offset:25 0000011",
  syntax: bodyLabel.syntax,
  meaning: (instruction) => ({
    kind: "body",
    address: bodyLabel.number(instruction),
  }),
};

const bodyBits = layout(body.bits);

/** Whether an instruction that begins with this byte may be a B.TEXT. */
export function mayNameBody(firstByte: number): boolean {
  return (firstByte & bodyBits.mask.low) === (bodyBits.match.low & 0xff);
}

function dimensionOf(
  instruction: Instruction,
  dimension = fieldOf(instruction, "LoopNest"),
): Descriptor {
  const register = fieldOf(instruction, "RegSrc");
  return {
    kind: "dimension",
    dimension,
    register,
    offset: fieldOf(instruction, "imm"),
  };
}

const toBound = arrow(names("lb0, lb1 or lb2", "LoopNest", numbered("lb", 3)));
const dimensionSource = word(ggprSpelling("RegSrc"));

const dimensions: DescriptorRow[] = [
  ...[0, 1, 2].map((LoopNest) => ({
    mnemonic: "B.DIM",
    summary: "Set a dimension to a register plus a constant",
    bits: "imm[11:0] RegSrc:5 LoopNest:3 imm[16:12] 1000011",
    fixed: { LoopNest },
    syntax: sequence(
      dimensionSource,
      number("imm"),
      arrow(literal(`lb${LoopNest}`)),
    ),
    meaning: (instruction: Instruction) => dimensionOf(instruction, LoopNest),
  })),
  {
    mnemonic: "C.B.DIM",
    summary: "Set a dimension to a register",
    bits: "11 LoopNest:3 RegSrc:5 111100",
    syntax: sequence(dimensionSource, toBound),
    meaning: dimensionOf,
  },
  {
    mnemonic: "C.B.DIMI",
    aliases: ["C.B.DIM"],
    summary: "Set a dimension to a constant",
    bits: "LoopNest:2 imm:8 111100",
    syntax: sequence(number("imm"), toBound),
    meaning: dimensionOf,
  },
];

const inputFields = numbered("RegSrc", 3);

/** `zero` is a gap, which takes no formal. */
const namedIn = (
  instruction: Instruction,
  fields: readonly string[],
): number[] =>
  fields.map((field) => fieldOf(instruction, field)).filter(Boolean);

const registers: DescriptorRow = {
  mnemonic: "B.IOR",
  summary: "Bind GGPRs to the next inputs and the next output",
  bits: "RegSrc2:5 00 RegSrc1:5 RegSrc0:5 000 RegDst:5 0010011",
  syntax: choice(
    sequence(
      brackets(upTo(inputFields, ggprSpelling)),
      choice(brackets(upTo(["RegDst"], ggprSpelling)), implied()),
    ),
    sequence(
      upTo(inputFields, ggprSpelling),
      optional(arrow(ggprSpelling("RegDst"))),
    ),
  ),
  meaning: (instruction) => ({
    kind: "registers",
    inputs: namedIn(instruction, inputFields),
    outputs: namedIn(instruction, ["RegDst"]),
  }),
};

const tileOutputs: readonly TileOutput["to"][] = [...tileHands, "acc", "s"];
const noTileOutput = 7;
const tileBytes = (code: number): number => (code === 0 ? 0 : 16 << code);

const aSize = "a size that is a power of two from 32B to 512KB, or 0B";

/** The size may also be given as its code. */
export const tileSizes = names(
  aSize,
  "size",
  Array.from({ length: 16 }, (_, code) => {
    const bytes = tileBytes(code);
    const kilobytes = bytes < 1024 ? "" : `${bytes / 1024}KB|${bytes / 1024}K|`;
    return `${kilobytes}${bytes}B|${code}${code === 0 ? "|zero" : ""}`;
  }),
).objecting((text) =>
  isRegisterName(text)
    ? `a tile's size cannot come from a register: expected ${aSize}`
    : undefined,
);

export const tileInput = (index: number): Spelling =>
  joined(
    names(
      "a tile such as t#1",
      `SrcTile${index}`,
      tileHands.flatMap((hand) => numbered(`${hand}#`, 16, 1)),
    ),
    names("", `reuse${index}`, ["", ".reuse"]),
  );

export const tileOutput = names("t, u, m, n, acc or s", "DstTile", tileOutputs);

/** By the number of sources. */
const tileFuncts = [0b110, 0b101, 0b100];

function tileSyntax(count: number): Syntax {
  const sources = sequence(
    ...[0, 1].slice(0, count).map((index) => word(tileInput(index))),
  );
  const output = arrow(tileOutput, tileSizes);
  return sequence(
    choice(sources, brackets(sources)),
    flag("last"),
    optional(output, { DstTile: noTileOutput }),
  );
}

function tilesOf(instruction: Instruction, count: number): Descriptor {
  const field = (name: string): number => fieldOf(instruction, name);
  const to = tileOutputs[field("DstTile")];
  return {
    kind: "tiles",
    inputs: [0, 1].slice(0, count).map((index) => ({
      hand: field(`SrcTile${index}`) >> 4,
      distance: (field(`SrcTile${index}`) & 15) + 1,
      reuse: field(`reuse${index}`) === 1,
    })),
    outputs: to ? [{ to, bytes: tileBytes(field("size")) }] : [],
    last: field("last") === 1,
  };
}

const bindTiles = {
  mnemonic: "B.IOT",
  aliases: ["B.IOTI"],
  summary: "Bind tiles to the next inputs and the next output",
};

const manualTiles: DescriptorRow = {
  ...bindTiles,
  bits: "SrcTile1:6 SrcTile0:6 last:1 size:4 funct:3 reuse1:1 reuse0:1 DstTile:3 0010011",
  syntax: choice(
    ...tileFuncts.map((funct, count) =>
      sequence(implied({ funct }), tileSyntax(count)),
    ),
  ),
  meaning: (instruction) =>
    tilesOf(instruction, tileFuncts.indexOf(fieldOf(instruction, "funct"))),
};

const catalogTiles = tileFuncts.map((funct, count): DescriptorRow => {
  const unused = [0, 1]
    .slice(count)
    .flatMap((index) => [`SrcTile${index}`, `reuse${index}`]);
  return {
    ...bindTiles,
    bits: "reuse1:1 reuse0:1 last:1 size:4 DstTile:3 SrcTile1:6 SrcTile0[5:5] funct:3 SrcTile0[4:0] 0010011",
    fixed: { funct, ...Object.fromEntries(unused.map((field) => [field, 0])) },
    syntax: tileSyntax(count),
    meaning: (instruction) => tilesOf(instruction, count),
  };
});

export function tooManyDependencies(dialect: Dialect): string {
  const count = dialect.encoding.dependencyCount;
  const most = count === 1 ? "one dependency" : `${count} dependencies`;
  return `a header has at most ${most} in the ${dialect.name} dialect`;
}

function dependencies(dialect: Dialect): DescriptorRow {
  const count = dialect.encoding.dependencyCount;
  // This matches no operand. It is here to give the error for one dependency too many.
  const excess = literal("", "").objecting((text) =>
    /^d#[1-8]$/i.test(text) ? tooManyDependencies(dialect) : undefined,
  );
  const earlier = (field: string): Spelling =>
    names("a dependency from d#1 to d#8", field, [
      "zero",
      ...numbered("d#", 8, 1),
    ]);
  return {
    mnemonic: "B.IOD",
    summary: "Wait for earlier blocks, or let later ones wait for this",
    bits: "DepSrc2:5 00 DepSrc1:5 DepSrc0:5 001 DepDst:5 0010011",
    fixed: count === 1 ? { DepSrc1: 0, DepSrc2: 0 } : {},
    syntax: sequence(
      upTo(numbered("DepSrc", count), earlier),
      optional(word(excess)),
      optional(arrow(names("`d`", "DepDst", { 1: "d" })), { DepDst: 0 }),
    ),
    meaning: () => ({ kind: "dependency" }),
  };
}
