/** The names that `.req` gives to registers and formals. */
import type { Span } from "@linx/diagnostics";
import { bodyRegisterNamed, isRegisterName } from "@linx/isa";
import type {
  Expression,
  InstructionStatement,
  Name,
  Operand,
} from "@linx/parser";
import type { SymbolTable } from "../expressions/symbols.ts";
import { Refusal } from "../problems.ts";
import type { SectionBuilder, SectionPlace } from "../sections/builder.ts";
import type { SectionTable } from "../sections/table.ts";

/** Where each code section ended at some line. */
type Ends = ReadonlyMap<SectionBuilder, SectionPlace>;

export interface Alias {
  readonly name: Name;
  readonly register: string;
  /** It holds for the code between these. */
  readonly from: Ends;
  to?: Ends;
}

/** An operand that is written as an alias, and the register with the same suffix. */
export interface AliasUse extends Span {
  readonly alias: Alias;
  readonly word: string;
}

export class AliasTable {
  readonly all: Alias[] = [];
  readonly uses: AliasUse[] = [];
  readonly #sections: SectionTable;
  readonly #symbols: SymbolTable;
  readonly #current = new Map<string, Alias>();

  constructor(sections: SectionTable, symbols: SymbolTable) {
    this.#symbols = symbols;
    this.#sections = sections;
  }

  /** `name .req register`. As in GNU as, the name also serves in lower case and in capitals. */
  define(name: Name, target: Operand): void {
    const { name: register = "" } =
      target.kind === "name" ? this.#resolve(target) : {};
    if (!isRegister(register))
      throw refusal(
        "`.req` expects a register or a formal, such as a0 or ri0",
        target,
      );
    if (name.name.includes(".") || isRegister(name.name))
      throw refusal(
        `\`${name.name}\` cannot be an alias, as it is a register or has a dot`,
        name,
      );

    const earlier = this.#current.get(name.name);
    if (earlier?.register === register) return;
    if (earlier?.name.name === name.name) {
      throw new Refusal({
        code: "directive",
        message: `\`${name.name}\` already names ${earlier.register}`,
        span: name,
        earlier: earlier.name,
        help: `free it first, with \`.unreq ${name.name}\``,
      });
    }

    const alias = { name, register, from: this.#ends() };
    this.all.push(alias);
    this.#current.set(name.name, alias);
    for (const variant of variantsOf(name)) {
      if (!this.#current.has(variant) && !isRegister(variant))
        this.#current.set(variant, alias);
    }
  }

  remove(name: Name): void {
    const alias = this.#current.get(name.name);
    if (!alias) throw refusal(`\`${name.name}\` is not an alias`, name);

    alias.to = this.#ends();
    for (const variant of variantsOf(alias.name)) {
      if (this.#current.get(variant) === alias) this.#current.delete(variant);
    }
  }

  /** Of all that have been defined so far. */
  names(): string[] {
    return this.all.map(({ name }) => name.name);
  }

  /** The statement with registers for its aliases. It is the same object if it has none. */
  substitute(statement: InstructionStatement): InstructionStatement {
    if (this.#current.size === 0) return statement;

    const { length } = this.uses;
    const operands = statement.operands.map((each) => this.#inOperand(each));
    return this.uses.length === length ? statement : { ...statement, operands };
  }

  /** Forgets the use at the start of an expression that has turned out to be a symbol. */
  takeAsSymbol({ start }: Expression): void {
    const { uses } = this;
    let at = uses.length - 1;
    while ((uses[at]?.start ?? -1) > start) at--;
    if (uses[at]?.start === start) uses.splice(at, 1);
  }

  #inOperand(operand: Operand): Operand {
    switch (operand.kind) {
      case "name":
      case "binary":
        return this.#inExpression(operand);
      case "brackets":
      case "destinations":
        return {
          ...operand,
          items: operand.items.map((item) => this.#inOperand(item)),
        };
      case "angles": {
        const items = operand.items.map((item) =>
          item.kind === "labelled"
            ? { ...item, value: this.#inExpression(item.value, true) }
            : item,
        );
        return { ...operand, items };
      }
      case "destination":
        return operand.size
          ? operand
          : { ...operand, register: this.#resolve(operand.register) };
      case "writeback":
        return { ...operand, register: this.#resolve(operand.register) };
      case "range":
        return {
          ...operand,
          first: this.#resolve(operand.first),
          last: this.#resolve(operand.last),
        };
      default:
        return operand;
    }
  }

  /** A register can only come first, as in `n<<2` or `n + 1`. */
  #inExpression(expression: Expression, mayBeNumber = false): Expression {
    if (expression.kind === "name")
      return this.#resolve(expression, mayBeNumber);
    if (expression.kind !== "binary") return expression;
    return {
      ...expression,
      left: this.#inExpression(expression.left, mayBeNumber),
    };
  }

  #resolve(name: Name, mayBeNumber = false): Name {
    const [stem = ""] = name.name.split(".");
    const alias = this.#current.get(stem);
    if (!alias) return name;

    // After `n .req a0`, `N` may well be a constant.
    const isVariant = stem !== alias.name.name;
    if (isVariant && (mayBeNumber || this.#symbols.isDefined(stem)))
      return name;

    const word = alias.register + name.name.slice(stem.length);
    this.uses.push({ alias, word, start: name.start, end: name.end });
    return { ...name, name: word, alias: name.name };
  }

  #ends(): Ends {
    const code = this.#sections
      .all()
      .filter(({ header }) => header.flags.execute);
    return new Map(code.map((section) => [section, section.here()]));
  }
}

function variantsOf({ name }: Name): string[] {
  return [name, name.toLowerCase(), name.toUpperCase()];
}

function isRegister(word: string): boolean {
  const [stem = ""] = word.split(".");
  return isRegisterName(word) || bodyRegisterNamed(stem) !== undefined;
}

function refusal(message: string, span: Span): Refusal {
  return new Refusal({ code: "directive", message, span });
}
