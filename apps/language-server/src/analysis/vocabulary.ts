/** The words that an instruction takes as operands, read off the syntax of its forms. */
import { candidatesFor, expand, match } from "@linx/encoder";
import {
  bindingWords,
  type InstructionSet,
  laneHeaders,
  type Spelling,
  type Syntax,
  tileHeaderOf,
} from "@linx/isa";
import { parse } from "@linx/parser";

export interface Vocabulary {
  readonly inputs: readonly Pick<Spelling, "read" | "entries">[];
  /** What may follow an arrow. */
  readonly outputs: readonly Spelling[];
  /** Whether the statement is a descriptor, or stands for some. */
  readonly hasDescriptors: boolean;
  /** Whether it starts, describes or ends a block. */
  readonly isFraming: boolean;
}

export function vocabularyOf(
  isa: InstructionSet,
  mnemonic: string,
): Vocabulary {
  const oneLine =
    laneHeaders.get(mnemonic.toLowerCase()) ??
    tileHeaderOf(isa.dialect, mnemonic)?.header;
  if (oneLine) {
    const { register, inputTile, accumulator, outputTile } = bindingWords;
    const settings = listed(oneLine.settings.flatMap(({ words }) => words));
    return {
      inputs: [register, inputTile, accumulator, settings],
      outputs: [outputTile],
      hasDescriptors: true,
      isFraming: true,
    };
  }

  const forms = candidatesFor(isa, mnemonic).map(({ form }) => form);
  const leaves = forms.flatMap(({ syntax }) => leavesOf(syntax));
  return {
    inputs: leaves.flatMap(inputsOf),
    outputs: leaves.flatMap((leaf) =>
      leaf.kind === "arrow" ? leaf.spelling : [],
    ),
    hasDescriptors: forms.some(({ role }) => role.kind === "descriptor"),
    isFraming: forms.some(
      ({ role }) => role.kind === "template" || !("class" in role),
    ),
  };
}

function listed(words: readonly string[]): Vocabulary["inputs"][number] {
  const known = new Set(words.map((word) => word.toLowerCase()));
  return {
    read: (text) => (known.has(text.toLowerCase()) ? {} : undefined),
    entries: () => words.map((word) => [word, {}]),
  };
}

/** Leaves out syntax that is matched only to give a better error. */
function leavesOf(syntax: Syntax): Syntax[] {
  if (!("items" in syntax)) return [syntax];
  const isRefused =
    syntax.kind === "sequence" && syntax.items.at(-1)?.kind === "refusal";
  return isRefused ? [] : syntax.items.flatMap(leavesOf);
}

function inputsOf(leaf: Syntax): Spelling[] {
  if (leaf.kind === "range") return [leaf.first, leaf.last];
  return leaf.kind === "word" || leaf.kind === "writeback"
    ? [leaf.spelling]
    : [];
}

/** Whether the encoder takes what stands at `offset` of a statement for part of a number or an address. */
export function isInExpression(
  isa: InstructionSet,
  text: string,
  offset: number,
): boolean {
  const unknown = (): undefined => undefined;
  let isFound = false;
  parse(text, (statement) => {
    if (statement.kind !== "instruction") return;
    const expansion = expand(isa, statement, unknown);
    isFound = (expansion.ok ? expansion.instructions : [])
      .map((each) => match(isa, each, unknown))
      .flatMap((found) => (found.ok ? found.fixups : []))
      .some(
        ({ expression: { start, end } }) => start <= offset && offset < end,
      );
  });
  return isFound;
}
