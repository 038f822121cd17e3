import type {
  EncodingTemplate,
  ExpandedInstruction,
  Slot,
} from "@linx/encoder";
import {
  classOf,
  type Form,
  type Immediate,
  isThroughGot,
  type RelocationRole,
  type RelocationTypes,
  storeBits,
} from "@linx/isa";
import {
  type Evaluator,
  isProblem,
  undefinedIn,
  type Value,
} from "../expressions/evaluator.ts";
import type { SourceSymbol } from "../expressions/symbol-table.ts";
import { isLiteral, type Term } from "../expressions/terms.ts";
import type { Problem } from "../problems.ts";
import {
  offsetOf,
  type Place,
  type SectionBuilder,
} from "../sections/section-builder.ts";
import type { Output } from "./output.ts";

/** What the statement that an instruction is a piece of asks of it. */
export type Demands = Pick<ExpandedInstruction, "check" | "isOfPseudo">;

/** What goes into a field: a number now, or a relocation for the linker. */
type Filling =
  | { readonly kind: "number"; readonly value: number | bigint }
  | {
      readonly kind: "relocation";
      readonly role: RelocationRole;
      readonly value: Value;
    }
  | { readonly kind: "problem"; readonly problem: Problem };

/** An instruction that cannot be encoded until the sections are laid out. */
export class PendingInstruction {
  readonly #place: Place;
  readonly #blank: EncodingTemplate;
  /** One for each slot of the blank. */
  readonly #terms: readonly Term[];
  readonly #demands: Demands | undefined;

  constructor(
    place: Place,
    blank: EncodingTemplate,
    terms: readonly Term[],
    demands: Demands | undefined,
  ) {
    this.#place = place;
    this.#blank = blank;
    this.#terms = terms;
    this.#demands = demands;
  }

  /** Whether the target is left to the linker, or is not `margin` bytes within reach. */
  fallsShort(evaluator: Evaluator, margin: bigint): boolean {
    return this.#blank.slots.some((slot, index) => {
      const filling = this.#filling(slot, index, evaluator);
      if (filling.kind !== "number") return filling.kind === "relocation";

      const { value } = filling;
      if (!margin) return !slot.fit(value);
      return !slot.fit(BigInt(value) + (value < 0 ? -margin : margin));
    });
  }

  /** A target that the source gives in bytes of code, which holds only for the lengths as written. */
  countedTarget(evaluator: Evaluator): Term | undefined {
    const { form, slots } = this.#blank;
    if (this.#demands?.isOfPseudo || classOf(form) === "branch")
      return undefined;

    return this.#terms.find((term, index) => {
      const value = evaluator.evaluate(term);
      if (!slots[index]?.operand.relative || isProblem(value)) return false;

      const isInCode = value.plus?.place?.section.header.flags.execute;
      const isControl = form.role.kind !== "operation";
      return (
        value.addend !== 0n && (isLiteral(term) || (isInCode && isControl))
      );
    });
  }

  /** With a problem, it is written without its values, so that a draft still decodes. */
  finish(evaluator: Evaluator, output: Output): Problem | undefined {
    const blank = this.#blank;
    const bits = { low: blank.low, high: blank.high };
    let problem: Problem | undefined;

    for (let index = 0; index < blank.slots.length && !problem; index++) {
      const slot = blank.slots[index] as Slot;
      const filling = this.#filling(slot, index, evaluator);

      if (filling.kind === "problem") {
        problem = filling.problem;
      } else if (filling.kind === "relocation") {
        const term = this.#terms[index] as Term;
        output.refer(this.#place, filling.role, filling.value, term);
      } else {
        const { value } = filling;
        problem = this.#demands?.check?.(BigInt(value));
        if (!problem && !slot.fit(value, bits))
          problem = slot.misfit(value, this.#terms[index] as Term);
      }
    }

    const bytes = output.bytesOf(this.#place.section);
    const { size } = blank.form.layout;
    storeBits(bytes, offsetOf(this.#place), size, problem ? blank : bits);
    return problem;
  }

  #filling({ operand }: Slot, index: number, evaluator: Evaluator): Filling {
    const term = this.#terms[index] as Term;
    const value = evaluator.evaluate(term);
    if (isProblem(value)) return { kind: "problem", problem: value };

    const { plus, minus, modifier, addend } = value;
    const isNumber = operand.relative
      ? isLiteral(term)
      : !(plus || minus || modifier);
    if (isNumber) return { kind: "number", value: addend };

    const { form, types } = this.#blank;
    const role = roleOf(operand, modifier ?? "", types);
    if (!role || minus || (isThroughGot(role) && !plus)) {
      const message = whyNoRelocation(form, operand, value, types);
      const undefinedSymbol = undefinedIn(value);
      return {
        kind: "problem",
        problem: { code: "expression", message, span: term, undefinedSymbol },
      };
    }

    const here = this.#place;
    if (
      plus?.place &&
      measures(operand, here.section, plus.symbol, plus.place)
    ) {
      const distance = BigInt(offsetOf(plus.place) - offsetOf(here));
      return { kind: "number", value: distance + addend };
    }
    return { kind: "relocation", role, value };
  }
}

/** Whether an operand in `section` is a distance that is known here. The linker may replace a weak symbol. */
export function measures(
  operand: Immediate,
  section: SectionBuilder,
  symbol: SourceSymbol,
  place: Place,
): boolean {
  return (
    operand.relative === true &&
    place.section === section &&
    symbol.binding !== "weak"
  );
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
  { mnemonic }: Form,
  operand: Immediate,
  value: Value,
  types: RelocationTypes,
): string {
  const { plus, minus, modifier } = value;
  const unknown = undefinedIn(value);
  if (modifier && !roleOf(operand, modifier, types)) {
    const isScaled = /^[ls][hwd]u?i$/.test(mnemonic);
    if (isScaled && modifier === "%tpcrel_lo" && types.forRole("lowLoad"))
      return `\`${mnemonic}\` scales its offset, so it does not take \`${modifier}\`; \`${mnemonic}.u\` does`;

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
