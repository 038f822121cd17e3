/**
 * Random instructions for the bodies of blocks. Most are the models' test cases with
 * other registers, so that every modelled form turns up.
 *
 * They write only T, U and the a and x registers, and expect s0 to point into the arena.
 */
import { flags } from "../floats/cases.ts";
import { operandsFor } from "../floats/operands.ts";
import { allFloats, mnemonics, variantsOf } from "../floats/types.ts";
import { loadConstant } from "./programs.ts";
import { times } from "./random.ts";
import { testCasesOf } from "./subjects.ts";

const data = ["a0", "a1", "a2", "a3", "a4", "a7", "x0", "x1", "x3"];
const entries = ["t", "u"].flatMap((queue) =>
  times(4, (n) => `${queue}#${n + 1}`),
);

// biome-ignore format: a table
const subjectsOf = {
  integer:   ["arithmetic", "shifts", "moves", "constants", "multiplications", "divisions",
              "comparisons", "selections", "bitFields", "reversals", "concatenations", "prefetches"],
  float:     ["floatArithmetic", "floatArithmetic", "conversions", "integerExtremes"],
  access:    ["loads", "stores"],
  atomic:    ["atomics"],
  condition: ["branchConditions"],
};

const floatVariants = mnemonics.flatMap((mnemonic) =>
  allFloats.flatMap((type) =>
    variantsOf(mnemonic, type, allFloats).slice(0, 2),
  ),
);

const knownTestCases = new Map();

function cachedTestCases(subject, dialect) {
  const key = `${subject} ${dialect}`;
  if (!knownTestCases.has(key))
    knownTestCases.set(key, testCasesOf(subject, dialect));
  return knownTestCases.get(key);
}

export class RandomInstructions {
  #random;
  #dialect;
  #usesFloatState;

  constructor(random, dialect, usesFloatState) {
    this.#usesFloatState = usesFloatState;
    this.#random = random;
    this.#dialect = dialect;
  }

  source() {
    const random = this.#random;
    if (random.oneIn(20)) return random.pick(["zero", "sp", "ra"]);
    return random.pick(random.oneIn(2) ? entries : data);
  }

  destination() {
    const random = this.#random;
    return random.pick(random.oneIn(2) ? ["t", "u"] : data);
  }

  /** Instructions that a block of this kind admits, and that do not trap. */
  body(kind) {
    return times(this.#random.below(5), () => this.#instruction(kind));
  }

  condition() {
    return this.#random.oneIn(2)
      ? this.#renamed(this.#testCase("condition").text)
      : `setc.andi ${this.source()}, ${1 << this.#random.below(8)}`;
  }

  accessThrough(pointer, mayStore) {
    const random = this.#random;
    const size = random.pick(["b", "h", "w", "d"]);
    const address = `[${pointer}, ${8 * (random.below(3) - 1)}]`;
    return mayStore && random.oneIn(2)
      ? `s${size}i ${this.source()}, ${address}`
      : `l${size}i ${address}, ->t; add t#1, ${this.source()}, ->${this.destination()}`;
  }

  /** An access at or near the edge of what is allowed. Most of them fault. */
  riskyAccess(kind) {
    const random = this.#random;
    const pointer = random.pick([
      `addi ${this.source()}, 0, ->t`,
      "addi zero, 8, ->t",
      "c.movi -1, ->t",
      // Above 4 GiB, the code, and the last bytes of the stack.
      "c.movi 1, ->t; slli t#1, 32, ->t; c.add t#1, s0, ->t",
      "addtpc 0, ->t",
      `subi s1, ${random.below(18)}, ->t`,
      `subi s1, ${random.below(18)}, ->t`,
    ]);
    const accesses = [
      "lbi [t#1, 0], ->x0",
      "lwi [t#1, 0], ->x0",
      "hl.ldip [t#1, 0], ->x0, x1",
      "hl.lhi.po [t#1, 2], ->x0, x1",
      "shi a0, [t#1, 0]",
      "hl.sdip a0, a1, [t#1, 0]",
      "hl.swi.po a0, [t#1, 4], ->x0",
    ];
    const atomics = ["swapw [t#1], a0, ->x0", "sd.add [t#1], a0", "assert a0"];
    const access = random.pick(kind === "SYS" ? atomics : accesses);
    return `${pointer}; ${this.#renamed(access)}`;
  }

  #instruction(kind) {
    const random = this.#random;
    if (this.#usesFloatState && random.oneIn(60)) return this.#floatState();
    if (kind === "FP" && !random.oneIn(3)) return this.#float();
    if (kind === "SYS" && random.oneIn(2)) return this.#access("atomic");

    const nearby = `[s0, ${8 * random.below(32)}]`;
    const uart = "lui 0x10000, ->t";
    return random.pick([
      ...times(6, () => () => this.#renamed(this.#testCase("integer").text)),
      () => this.#access("access"),
      // Loads bring fresh values in, where comparisons would wear all down to 0 and 1.
      () => `ldi [s0, ${8 * random.below(2048)}], ->${this.destination()}`,
      () => `ldi ${nearby}, ->${this.destination()}`,
      () => `sdi ${this.source()}, ${nearby}`,
      () =>
        random.oneIn(3)
          ? `${uart}; lwi [t#1, 4], ->${this.destination()}`
          : `${uart}; sbi ${this.source()}, [t#1, 0]`,
    ])();
  }

  /** Half of them get operands that are hard to round, since most data is no ordinary float. */
  #float() {
    const random = this.#random;
    if (random.oneIn(2)) return this.#renamed(this.#testCase("float").text);

    const variant = random.pick(floatVariants);
    const loads = operandsFor(random, variant)
      .slice(0, variant.arity)
      .map((bits, at) => loadConstant(bits, `a${at}`));
    const text = variant.text.replace("x0", this.destination());
    return [...loads, text].join("; ");
  }

  /** Reads the flags, and sets a mode, with or without NX. */
  #floatState() {
    const random = this.#random;
    const mode = random.oneIn(2) ? 0 : random.below(4);
    const state = BigInt((mode << 5) | random.pick([0, flags.NX])) << 32n;
    const swap = `ssrswap u#1, CSTATE, ->t; sdi t#1, [s0, ${512 + 8 * random.below(256)}]`;
    return `${loadConstant(state, "u")}; ${swap}`;
  }

  /** The base and the index come from one of the test case's rows, and so reach the arena. */
  #access(sort) {
    const { text, rows } = this.#testCase(sort);
    const [base, index] = this.#random.pick(rows);
    const access = this.#renamed(text, { a0: "u#2", a1: "u#1" });
    return [loadConstant(base, "u"), loadConstant(index, "u"), access].join(
      "; ",
    );
  }

  #testCase(sort) {
    const subject = this.#random.pick(subjectsOf[sort]);
    return this.#random.pick(cachedTestCases(subject, this.#dialect));
  }

  #renamed(text, fixed = {}) {
    const written = new Set();
    const destination = () => {
      const to = this.destination();
      // The manual leaves open what two writes to one register give.
      if (written.has(to)) return "t";
      written.add(to);
      return to;
    };

    return text.replace(/\b[ax][0-7]\b/g, (name) =>
      name.startsWith("x") ? destination() : (fixed[name] ?? this.source()),
    );
  }
}
