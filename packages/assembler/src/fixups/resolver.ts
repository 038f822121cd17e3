/**
 * Resolves a fixup: an operand whose value was not known when its instruction was read.
 *
 *     addi a0, end - start, ->a0    a constant
 *     BSTART COND, .Lloop           a distance, if the label is in this section
 *     BSTART CALL, printf           a relocation, for the linker
 */
import type { EncodingTemplate, Slot } from "@linx/encoder";
import {
  type Form,
  type Immediate,
  isThroughGot,
  type RelocationRole,
  type RelocationTypes,
  unscaledMnemonicOf,
} from "@linx/isa";
import {
  type Evaluator,
  isProblem,
  type RelocatableValue,
  undefinedIn,
} from "../expressions/evaluator.ts";
import { isLiteral, type Term } from "../expressions/terms.ts";
import type { Problem } from "../problems.ts";
import { offsetOf, type SectionPlace } from "../sections/builder.ts";
import type { RelocationList } from "./relocations.ts";

interface NeededRelocation {
  readonly role: RelocationRole;
  readonly value: RelocatableValue;
}

export function resolveFixup(
  { form, types, slots }: EncodingTemplate,
  slot: number,
  term: Term,
  place: SectionPlace,
  evaluator: Evaluator,
  relocations?: RelocationList,
): number | bigint | NeededRelocation | Problem {
  const value = evaluator.evaluate(term);
  if (isProblem(value)) return value;

  const { operand } = slots[slot] as Slot;
  // A relative operand takes a literal for the distance itself, and a named constant for an address.
  const { plus, minus, modifier, addend } = value;
  const isNumber = operand.relative
    ? isLiteral(term)
    : !(plus || minus || modifier);
  if (isNumber) return addend;

  // A bare label is a low part only after its `addtpc`. Otherwise it is likelier a mistaken constant.
  const role =
    roleOf(operand, modifier ?? "", types) ??
    (!modifier && plus && relocations?.withHighPart.has(plus.symbol)
      ? roleOf(operand, "%tpcrel_lo", types)
      : undefined);
  if (!role || minus || (!plus && isThroughGot(role))) {
    const message = whyNoRelocation(form, operand, value, types);
    const undefinedSymbol = undefinedIn(value);
    return { code: "expression", message, span: term, undefinedSymbol };
  }

  // The linker may replace a weak symbol, so the distance to one is not known here.
  const target = plus?.symbol.binding === "weak" ? undefined : plus?.place;
  if (!operand.relative || target?.section !== place.section)
    return { role, value };

  // Nearly every branch has no addend, and is spared the cost of a BigInt.
  const distance = offsetOf(target) - offsetOf(place);
  return addend === 0n ? distance : BigInt(distance) + addend;
}

function roleOf(
  { relocations }: Immediate,
  modifier: string,
  types: RelocationTypes,
): RelocationRole | undefined {
  const role = relocations?.[modifier];
  return role && types.forRole(role) ? role : undefined;
}

function whyNoRelocation(
  form: Form,
  operand: Immediate,
  value: RelocatableValue,
  types: RelocationTypes,
): string {
  const { mnemonic } = form;
  const { plus, minus, modifier } = value;
  const unknown = undefinedIn(value);
  if (modifier && !roleOf(operand, modifier, types)) {
    const unscaled = unscaledMnemonicOf(form);
    if (unscaled && modifier === "%tpcrel_lo" && types.forRole("lowLoad"))
      return `\`${mnemonic}\` scales its offset, so it does not take \`${modifier}\`; \`${unscaled}\` does`;

    const others = Object.keys(operand.relocations ?? {}).filter(
      (each) => each && roleOf(operand, each, types),
    );
    const hint =
      others.length > 0 ? `; it takes \`${others.join("` and `")}\`` : "";
    return `\`${mnemonic}\` does not take \`${modifier}\`${hint}`;
  }
  if (!plus && !minus) return `\`${modifier}\` needs a label, not a constant`;
  if (unknown)
    return `\`${mnemonic}\` needs a constant, and \`${unknown}\` is not defined`;
  return minus
    ? "only labels of one section can be subtracted"
    : `\`${mnemonic}\` needs a constant, not an address`;
}
