/** A meaning as lines of pseudo-code. */
import {
  type BinaryOperator,
  destinationName,
  type Effect,
  type Expression,
  type NumberType,
  nodesOf,
  type Rounding,
  type Source,
  type Space,
  sourceName,
} from "@linx/isa";

interface Printed {
  readonly text: string;
  /** Whether it needs parentheses to be an operand. */
  readonly isCompound: boolean;
}

const atom = (text: string): Printed => ({ text, isCompound: false });
const compound = (text: string): Printed => ({ text, isCompound: true });

function numberText(value: bigint): string {
  if (value > -1024n && value < 1023n) return `${value}`;
  return `0x${BigInt.asUintN(64, value).toString(16)}`;
}

// biome-ignore format: a line per sort
const symbols: Readonly<Record<Exclude<BinaryOperator, "rotateRight">, string>> = {
  add: "+", sub: "-", mul: "*", divS: "/s", divU: "/u", remS: "%s", remU: "%u",
  and: "&", or: "|", xor: "^", shl: "<<", shrS: ">>s", shrU: ">>u",
  eq: "==", ne: "!=", ltS: "<s", geS: ">=s", ltU: "<u", geU: ">=u",
};

type Node<Op> = Extract<Expression | Effect, { op: Op }>;

const isConstant = (node: Expression, value: bigint): boolean =>
  node.op === "constant" && !node.symbol && node.value === value;

function typeName(type: NumberType): string {
  if (typeof type === "string") return type;
  return `${type.signed ? "s" : "u"}${type.bits}`;
}

function registerName(source: Source): string {
  if (source.operand) return source.operand;
  if (source.file === "laneNumber") return "lane";
  return source.file === "laneCount" ? "lanes" : sourceName(source);
}

export function printEffects(effects: readonly Effect[]): string[] {
  const printer = new Printer();
  return printer.withShared(() => effects.flatMap((at) => printer.effect(at)));
}

/** The lines that give an element of a tile its value. `names` says what to call each register. */
export function printAssignment(
  target: string,
  value: Expression,
  names: ReadonlyMap<string, string>,
): string[] {
  const printer = new Printer(names);
  return printer.withShared(() => [`${target} = ${printer.text(value)}`]);
}

/** Stands for the running value of a reduction. */
const sum: Expression = { op: "constant", value: 0n };

class Printer {
  /** Given for a tile operation, whose floating-point operations are shown for any type. */
  readonly #names: ReadonlyMap<string, string> | undefined;
  readonly #named = new Map<Expression, string>([[sum, "sum"]]);
  readonly #uses = new Map<Expression, number>();
  readonly #definitions: string[] = [];
  #isCounting = true;

  constructor(names?: ReadonlyMap<string, string>) {
    this.#names = names;
  }

  /** Prints in two passes. The first counts the uses of each node, and the second names the common subexpressions `tmp1`, `tmp2`, ... */
  withShared(print: () => string[]): string[] {
    print();
    this.#isCounting = false;
    const lines = print();
    return [...this.#definitions, ...lines];
  }

  effect(effect: Effect): string[] {
    switch (effect.op) {
      case "write":
        return [`${destinationName(effect.to)} = ${this.text(effect.value)}`];
      case "store":
        return [`${this.#cell(effect)} = ${this.text(effect.value)}`];
      case "setCondition":
        return [`condition = ${this.text(effect.value)}`];
      case "setTarget":
        return [`target = ${this.text(effect.value)}`];
      case "perform":
        return [this.text(effect.value)];
      case "branch": {
        const { condition, target } = effect;
        if (condition.op === "constant") return [`goto ${this.text(target)}`];
        return [`if ${this.text(condition)}: goto ${this.text(target)}`];
      }
      case "reduce":
        return this.#reduction(effect);
      case "refuse":
        return [`trap: ${effect.reason}`];
    }
  }

  #reduction({ to, initial, value, combine }: Node<"reduce">): string[] {
    const target = destinationName(to);
    return [
      `sum = ${target} is an output ? ${target} : ${this.text(initial)}`,
      `for each active lane, in order: sum = ${this.text(combine(sum, value))}`,
      `${target} = sum`,
    ];
  }

  text(node: Expression): string {
    return this.#print(node).text;
  }

  #operand(node: Expression): string {
    const { text, isCompound } = this.#print(node);
    return isCompound ? `(${text})` : text;
  }

  #print(node: Expression): Printed {
    const name = this.#named.get(node);
    if (name) return atom(name);

    const uses = this.#uses.get(node) ?? 0;
    if (this.#isCounting) {
      this.#uses.set(node, uses + 1);
      return uses > 0 ? atom("") : this.#spell(node);
    }

    const printed = this.#spell(node);
    const isShort = nodesOf([node]).length <= 2 && node.op !== "load";
    if (uses <= 1 || isShort) return printed;

    const fresh = `tmp${this.#definitions.length + 1}`;
    this.#named.set(node, fresh);
    this.#definitions.push(`${fresh} = ${printed.text}`);
    return atom(fresh);
  }

  #spell(node: Expression): Printed {
    switch (node.op) {
      case "constant":
        if (!node.symbol) return atom(numberText(node.value));
        return node.symbol.operands.length > 0
          ? this.#call(node.symbol.name, ...node.symbol.operands)
          : atom(node.symbol.name);
      case "read": {
        const name = registerName(node.source);
        return atom(this.#names?.get(name) ?? name);
      }
      case "extend": {
        const name = `${node.signed ? "s" : "z"}ext${node.bits}`;
        return this.#call(name, node.value);
      }
      case "unary":
        return this.#call(node.operator, node.value);
      case "binary":
        return this.#binary(node);
      case "select":
        return this.#select(node);
      case "load":
        return node.signed && node.size < 8
          ? atom(`sext${8 * node.size}(${this.#cell(node)})`)
          : atom(this.#cell(node));
      case "aligned":
        return this.#call(`aligned${8 * node.size}`, node.address);
      case "float": {
        const name = this.#typed(node.operator, node.type, node.rounding);
        return this.#call(name, ...node.operands);
      }
      case "convert": {
        const types = `${typeName(node.from)}.${typeName(node.to)}`;
        const name = this.#typed("convert", types, node.rounding);
        return this.#call(name, node.value);
      }
      case "fromLane":
        return this.#call("inLane", node.lane, node.value);
      case "intrinsic":
        return this.#call(node.name, ...node.operands);
    }
  }

  #binary({ operator, left, right }: Node<"binary">): Printed {
    if (operator === "rotateRight") return this.#call(operator, left, right);
    if (operator === "sub" && isConstant(left, 0n))
      return atom(`-${this.#operand(right)}`);
    if (operator === "xor" && isConstant(right, -1n))
      return atom(`~${this.#operand(left)}`);

    const isChain =
      operator === "add" && left.op === "binary" && left.operator === "add";
    const head = isChain ? this.text(left) : this.#operand(left);
    return compound(`${head} ${symbols[operator]} ${this.#operand(right)}`);
  }

  #select({ condition, ifTrue, ifFalse }: Node<"select">): Printed {
    const [test, yes, no] = [condition, ifTrue, ifFalse].map((part) =>
      this.#operand(part),
    );
    return compound(`${test} ? ${yes} : ${no}`);
  }

  #typed(name: string, type: string, rounding: Rounding): string {
    if (this.#names) return name;
    return `${name}.${type}${rounding === "dynamic" ? "" : `.${rounding}`}`;
  }

  #call(name: string, ...operands: Expression[]): Printed {
    return atom(`${name}(${operands.map((at) => this.text(at)).join(", ")})`);
  }

  #cell(access: { space: Space; size: number; address: Expression }): string {
    const space = access.space === "global" ? "memory" : "tile";
    return `${space}${8 * access.size}[${this.text(access.address)}]`;
  }
}
