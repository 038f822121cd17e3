/**
 * Turns what a one-line header gives into descriptors, by the specification's `headerParts`.
 * For example, `<LB0:64>, T#1, T#2, T#3, ->T<1KB>` becomes:
 *
 *     C.B.DIMI 64, ->lb0
 *     B.IOT    T#1, T#2
 *     B.IOT    T#3, last, ->T<1KB>
 */
import type { Span } from "@linx/diagnostics";
import {
  type BindingPart,
  bindingWords,
  type Dialect,
  headerParts,
} from "@linx/isa";
import type { Name, Operand } from "@linx/parser";
import { Fault } from "../../matching/mismatch.ts";
import type { Constant } from "../../matching/reading.ts";
import {
  cover,
  type ExpandedInstruction,
  expanded,
  nameAt,
} from "../expanded.ts";
import type { Bindings, Lists } from "./bindings.ts";
import { boundDescriptor } from "./bounds.ts";
import type { Settings } from "./settings.ts";

export function descriptorsOf(
  dialect: Dialect,
  constant: Constant,
  { bounds, wordsFor }: Settings,
  bindings: Bindings,
  body?: Operand,
): ExpandedInstruction[] {
  return headerParts.flatMap((part) => {
    switch (part.takes) {
      case "words":
        return attributeDescriptor(part.mnemonic, wordsFor(part.mnemonic));
      case "bounds":
        return bounds.flatMap((bound, dimension) =>
          bound ? boundDescriptor(part.forms, bound, dimension, constant) : [],
        );
      case "body":
        return body ? expanded(part.mnemonic, [body], body) : [];
      default:
        return bindingDescriptors(part, bindings[part.takes], dialect);
    }
  });
}

function attributeDescriptor(
  mnemonic: string,
  words: readonly Name[],
): ExpandedInstruction | [] {
  const span = cover(words);
  if (!span) return [];

  const { layout, type } = bindingWords;
  const inputs = words.find(({ name }) => layout.read(name)) ?? span;
  const output = words.find(({ name }) => type.read(name)) ?? span;
  return expanded(mnemonic, words, span, { sides: { inputs, output } });
}

function bindingDescriptors(
  part: BindingPart,
  { inputs, outputs }: Lists,
  dialect: Dialect,
): ExpandedInstruction[] {
  const size = part.inputs(dialect);
  const extra = inputs[size];
  if (extra && part.tooMany) throw new Fault(extra, part.tooMany(dialect));

  const count = Math.max(Math.ceil(inputs.length / size), outputs.length);
  const firstWithOutput = part.outputsLast ? count - outputs.length : 0;
  const descriptors: ExpandedInstruction[] = [];
  for (let at = 0; at < count; at++) {
    const operands: Operand[] = inputs.slice(at * size, (at + 1) * size);
    const output = outputs[at - firstWithOutput];
    const span = cover(output ? [...operands, output] : operands) as Span;
    const sides = { inputs: cover(operands) ?? span, output: output ?? span };

    if (part.lastFlag && at === count - 1)
      operands.push(nameAt(part.lastFlag, span));
    if (output) operands.push(output);
    descriptors.push(expanded(part.mnemonic, operands, span, { sides }));
  }
  return descriptors;
}
