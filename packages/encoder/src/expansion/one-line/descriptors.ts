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
  type BoundForm,
  bindingWords,
  boundLimits,
  type Dialect,
  headerParts,
  isRegisterName,
  sourceName,
} from "@linx/isa";
import type { Expression, Labelled, Name, Operand } from "@linx/parser";
import { expected, Fault, type Mismatch } from "../../matching/mismatch.ts";
import type { Constant } from "../../matching/reading.ts";
import {
  cover,
  type ExpandedInstruction,
  expanded,
  nameAt,
  numberAt,
} from "../expanded.ts";
import { type Bindings, destinationOf, type Lists } from "./bindings.ts";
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

/** A bound, as the shortest descriptor that sets it. */
function boundDescriptor(
  forms: readonly BoundForm[],
  bound: Labelled,
  dimension: number,
  constant: Constant,
): ExpandedInstruction {
  const { register, offset } = split(bound.value);
  if (namesRegister(offset))
    throw expected(bound.value, "a number", "a GGPR", "a GGPR plus a number");

  const check = (value: bigint): Mismatch | undefined => {
    if (value >= 0n && value <= boundLimits.largest) return undefined;
    const subject = register ? "what a bound adds to its GGPR" : "a bound";
    const message = `${subject} is a number from 0 to ${boundLimits.largest}, not ${value}`;
    return { ok: false, code: "range", message, span: bound.value };
  };

  const value = constant(offset);
  const excess = value === undefined ? undefined : check(value);
  if (excess) throw new Fault(excess.span, excess.message, excess.code);

  const holds = ({ terms, largest }: BoundForm): boolean =>
    (!register || terms.includes("register")) &&
    (register === bound.value || terms.includes("offset")) &&
    (largest === undefined || (value !== undefined && value <= largest));
  const { mnemonic, terms } = forms.find(holds) as BoundForm;

  const given = { register: register ?? nameAt("zero", bound.value), offset };
  const name = sourceName({ file: "bound", dimension });
  const to = destinationOf(nameAt(name, bound.label));
  const operands = [...terms.map((term) => given[term]), to];
  const extras = value === undefined ? { check } : {};
  return expanded(mnemonic, operands, bound, extras);
}

/** `a0 + n - 1` is a0, and the offset `0 + n - 1`. */
function split(value: Expression): { register?: Name; offset: Expression } {
  if (value.kind === "name" && isRegisterName(value.name))
    return { register: value, offset: numberAt(0n, value) };
  if (value.kind !== "binary" || !["+", "-"].includes(value.operator))
    return { offset: value };

  const { register, offset } = split(value.left);
  return { register, offset: { ...value, left: offset } };
}

function namesRegister(value: Expression): boolean {
  switch (value.kind) {
    case "name":
      return isRegisterName(value.name);
    case "unary":
    case "modified":
      return namesRegister(value.operand);
    case "binary":
      return namesRegister(value.left) || namesRegister(value.right);
    case "number":
    case "numericLabel":
      return false;
  }
}
