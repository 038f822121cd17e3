/** A one-line header as a BSTART and its descriptors. */
import type { Span } from "@linx/diagnostics";
import {
  bindingWords,
  type Dialect,
  either,
  ggpr,
  ggprNames,
  type OneLineHeader,
  readsAccumulator,
  type TileHeader,
  type TileOperation,
  tileCopy,
} from "@linx/isa";
import {
  asWritten,
  type InstructionStatement,
  isExpression,
  type Name,
  type Operand,
} from "@linx/parser";
import { expected, Fault } from "../../matching/mismatch.ts";
import type { Constant } from "../../matching/reading.ts";
import { type ExpandedInstruction, expanded, nameAt } from "../expanded.ts";
import { isArrow, readBindings } from "./bindings.ts";
import { descriptorsOf } from "./descriptors.ts";
import { listIn, readSettings, type Settings, takes } from "./settings.ts";

/** `MPAR body, <LB0:64, VS8, DR>, T#1, [a0], ->T<512B>` */
export function expandLaneHeader(
  dialect: Dialect,
  header: OneLineHeader,
  statement: InstructionStatement,
  constant: Constant,
): ExpandedInstruction[] {
  const [first] = statement.operands;
  const body =
    first && isExpression(first) && !isQueued(first) ? first : undefined;
  const rest = statement.operands.slice(body ? 1 : 0);

  const list = listIn(rest);
  const settings = readSettings(header, list?.items ?? []);
  const bindings = readBindings(rest.filter((operand) => operand !== list));

  return [
    expanded(header.start, settings.wordsFor("start"), statement),
    ...descriptorsOf(dialect, constant, settings, bindings, body),
  ];
}

/** Whether it is a tile or a dependency. No symbol or keyword has their `#` or `%`. */
function isQueued(operand: Operand): boolean {
  return operand.kind === "name" && /[#%]/.test(operand.name);
}

/** `TLOAD.ND2NZ <LB0:32, FP16>, [a0], ->T<1KB>` */
export function expandTileHeader(
  dialect: Dialect,
  header: TileHeader,
  suffix: string | undefined,
  statement: InstructionStatement,
  constant: Constant,
): ExpandedInstruction[] {
  const { mnemonic, operands } = statement;
  const { operation, refusal } = header;
  if (refusal) throw new Fault(mnemonic, refusal, "instruction");

  const list = listIn(operands);
  const before = operands.slice(0, list ? operands.indexOf(list) : 0);
  const leading = before.slice(0, 1).filter(isWord);
  const settings = readSettings(header, [
    ...suffixOf(header, mnemonic, suffix),
    ...leading.map((word) => leadingWord(header, word)),
    ...(list?.items ?? []),
  ]);
  const start = startInstruction(header, settings, statement, list ?? mnemonic);

  const rest = operands.slice(leading.length).filter((each) => each !== list);
  const bindings = readBindings(withoutAccumulator(operation, rest, mnemonic));
  refuseGap(rest);

  return [start, ...descriptorsOf(dialect, constant, settings, bindings)];
}

/** B.IOR skips `zero`, so in `[zero, a0]` a0 would become the first input. */
function refuseGap(operands: readonly Operand[]): void {
  const registers = operands.flatMap((operand) =>
    operand.kind === "brackets" ? operand.items : [],
  );
  const zero = registers.find(
    (item) =>
      item.kind === "name" && item.name.toLowerCase() === ggprNames[ggpr.zero],
  );
  if (zero && registers.length > 1)
    throw new Fault(
      zero,
      "beside another GGPR, `zero` is a gap and not the number 0: put 0 in a register",
    );
}

function isAccumulator(operand: Operand): boolean {
  return (
    operand.kind === "name" &&
    bindingWords.accumulator.read(asWritten(operand)) !== undefined
  );
}

function isWord(operand: Operand): operand is Name {
  return (
    operand.kind === "name" && !isQueued(operand) && !isAccumulator(operand)
  );
}

function suffixOf(
  header: TileHeader,
  { end }: Name,
  suffix: string | undefined,
): Name[] {
  if (suffix === undefined) return [];
  const word = nameAt(suffix, { start: end - Math.max(suffix.length, 1), end });
  return [leadingWord(header, word, header.variants)];
}

/** Only a layout or a comparison may stand before the `<>`. */
function leadingWord(
  { operation, settings, objection }: TileHeader,
  word: Name,
  variants: readonly string[] = [],
): Name {
  const leaders = settings.filter(({ mayLead }) => mayLead);
  if (leaders.some((setting) => takes(setting, word))) return word;

  if (settings.some((setting) => takes(setting, word)))
    throw new Fault(word, `\`${word.name}\` belongs in the \`<>\``);
  const reason = objection?.(word.name);
  if (reason) throw new Fault(word, reason);

  const choices = leaders.flatMap(({ choices, words }) => choices ?? words);
  throw choices.length + variants.length > 0
    ? expected(word, ...variants, ...choices)
    : new Fault(word, `expected \`<\` after ${operation.name}`);
}

function startInstruction(
  { start, operation }: TileHeader,
  settings: Settings,
  statement: InstructionStatement,
  list: Span,
): ExpandedInstruction {
  const [type] = settings.wordsFor("start");
  const selector = nameAt(operation.name, statement.mnemonic);
  const isBare = statement.mnemonic.name.toUpperCase() === tileCopy.name;
  if (isBare && !listIn(statement.operands))
    return expanded(start, [selector], statement);
  if (!type) {
    const types = either(operation.types.map(({ name }) => name));
    const message = `${operation.name} needs a data type in \`<>\`: ${types}`;
    throw new Fault(list, message);
  }

  const sides = { inputs: type, output: type };
  return expanded(start, [selector, type], statement, { sides });
}

/** No descriptor holds ACC as an input. It is written for the reader. */
function withoutAccumulator(
  operation: TileOperation,
  operands: readonly Operand[],
  mnemonic: Name,
): Operand[] {
  const arrow = operands.find(isArrow);
  const inputs = operands.slice(0, arrow && operands.indexOf(arrow));
  const [accumulator, another] = inputs.filter(isAccumulator);

  const { name } = operation;
  if (accumulator && !readsAccumulator(operation))
    throw new Fault(
      accumulator,
      `${name} does not read ACC: ACCCVT moves it into a tile, and a product with \`.ACC\` adds to it`,
    );
  if (!accumulator && readsAccumulator(operation)) {
    const message = `${name} reads ACC: expected \`ACC\` before \`->\``;
    throw new Fault(arrow ?? mnemonic, message);
  }
  if (another) throw new Fault(another, "ACC is given twice");

  return operands.filter((operand) => operand !== accumulator);
}
