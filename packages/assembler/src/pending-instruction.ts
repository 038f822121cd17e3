import { encode, type Match, match, type Piece, resolve } from "@linx/encoder";
import {
  classOf,
  type Form,
  type Immediate,
  type InstructionSet,
  type RelocationType,
  relocations,
  storeBits,
} from "@linx/isa";
import {
  type Evaluator,
  isProblem,
  undefinedIn,
  type Value,
} from "./evaluator.ts";
import type { Output } from "./output.ts";
import type { Problem } from "./problems.ts";
import { offsetOf, type Place, type Stretch } from "./section-builder.ts";
import { isLiteral, type Term } from "./terms.ts";

/** The 8-byte forms are used only where the source asks for them. */
const maxGrownSize = 6;

/** What goes into a field: a number now, or a relocation for the linker. */
type Filling =
  | { readonly kind: "number"; readonly value: bigint }
  | {
      readonly kind: "relocation";
      readonly type: RelocationType;
      readonly value: Value;
    }
  | { readonly kind: "problem"; readonly problem: Problem };

/** An instruction that cannot be encoded until the sections are laid out. */
export class PendingInstruction implements Stretch {
  readonly #isa: InstructionSet;
  readonly #statement: Piece;
  readonly #place: Place;
  /** One for each of the match's pending operands. */
  readonly #terms: readonly Term[];
  #match: Match;

  constructor(
    isa: InstructionSet,
    statement: Piece,
    matched: Match,
    terms: readonly Term[],
    place: Place,
  ) {
    this.#isa = isa;
    this.#statement = statement;
    this.#match = matched;
    this.#terms = terms;
    this.#place = place;
  }

  get form(): Form {
    return this.#match.form;
  }

  sizeAt(): number {
    return this.form.layout.size;
  }

  get canGrow(): boolean {
    return Boolean(this.form.wider);
  }

  /** Takes the next longer form, and tells whether there was one. */
  grow(): boolean {
    const name = this.form.wider;
    if (!name) return false;

    // The only number in an instruction that grows is its target.
    const mnemonic = { ...this.#statement.mnemonic, name };
    const wider = match(
      this.#isa,
      { ...this.#statement, mnemonic },
      () => undefined,
    );
    if (!wider.ok || wider.form.layout.size > maxGrownSize) return false;

    this.#match = wider;
    return true;
  }

  /** Whether the target is left to the linker, or is not `margin` bytes within reach. */
  fallsShort(evaluator: Evaluator, margin: bigint): boolean {
    const { form, fields, pending } = this.#match;
    return pending.some(({ operand, expression }, index) => {
      const filling = this.#filling(operand, index, evaluator);
      if (filling.kind !== "number") return filling.kind === "relocation";

      const distance = filling.value + (filling.value < 0n ? -margin : margin);
      return !resolve(form, operand, distance, fields, expression).ok;
    });
  }

  /** A target that the source gives in bytes of code, which holds only for the lengths as written. */
  countedTarget(evaluator: Evaluator): Term | undefined {
    const { form, pending } = this.#match;
    if (this.#statement.isOfPseudo || classOf(form) === "branch")
      return undefined;

    return this.#terms.find((term, index) => {
      const value = evaluator.evaluate(term);
      if (!pending[index]?.operand.relative || isProblem(value)) return false;

      const isInCode = value.plus?.place?.section.header.flags.execute;
      const isControl = form.role.kind !== "operation";
      return (
        value.addend !== 0n && (isLiteral(term) || (isInCode && isControl))
      );
    });
  }

  finish(evaluator: Evaluator, output: Output): Problem | undefined {
    const place = this.#place;
    const { form, pending } = this.#match;
    let { fields } = this.#match;

    for (const [index, { operand, expression }] of pending.entries()) {
      const filling = this.#filling(operand, index, evaluator);
      if (filling.kind === "problem") return filling.problem;

      if (filling.kind === "relocation") {
        const { plus: target, addend } = filling.value;
        output.references.push({ place, type: filling.type, target, addend });
        continue;
      }

      const resolution =
        this.#statement.check?.(filling.value) ??
        resolve(form, operand, filling.value, fields, expression);
      if (!resolution.ok) return resolution;
      fields = resolution.fields;
    }

    const bytes = output.bytesOf(place.section);
    storeBits(bytes, offsetOf(place), form.layout.size, encode(form, fields));
    return undefined;
  }

  /** Without the values that it waited for, so that a draft still decodes. */
  writeBlank(output: Output): void {
    const { form, fields } = this.#match;
    const bytes = output.bytesOf(this.#place.section);
    const bits = encode(form, fields);
    storeBits(bytes, offsetOf(this.#place), form.layout.size, bits);
  }

  #filling(operand: Immediate, index: number, evaluator: Evaluator): Filling {
    const term = this.#terms[index] as Term;
    const value = evaluator.evaluate(term);
    if (isProblem(value)) return { kind: "problem", problem: value };

    const { plus, minus, modifier, addend } = value;
    const isNumber = operand.relative
      ? isLiteral(term)
      : !(plus || minus || modifier);
    if (isNumber) return { kind: "number", value: addend };

    const name = operand.relocations?.[modifier ?? ""];
    if (!name || minus || (relocations[name].throughGot && !plus)) {
      const message = whyNoRelocation(this.form, operand, value);
      const undefinedSymbol = undefinedIn(value);
      return {
        kind: "problem",
        problem: { code: "expression", message, span: term, undefinedSymbol },
      };
    }

    // The linker may put another definition in place of a weak one.
    if (
      operand.relative &&
      plus?.place?.section === this.#place.section &&
      plus.symbol.binding !== "weak"
    ) {
      const distance = offsetOf(plus.place) - offsetOf(this.#place);
      return { kind: "number", value: BigInt(distance) + addend };
    }
    return { kind: "relocation", type: relocations[name], value };
  }
}

function whyNoRelocation(
  { mnemonic }: Form,
  operand: Immediate,
  value: Value,
): string {
  const { plus, minus, modifier } = value;
  const unknown = undefinedIn(value);
  if (modifier && !operand.relocations?.[modifier]) {
    const others = Object.keys(operand.relocations ?? {}).filter(Boolean);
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
