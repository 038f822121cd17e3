/** Comparisons, the arguments of a block's branch, and csel. */
import { edges } from "../random.ts";
import { testCase } from "../test-cases.ts";
import { throughQueue } from "./arithmetic.ts";
import {
  modifiers,
  pairs,
  randomRows,
  signedField,
  singles,
  u64,
  unsignedField,
} from "./operands.ts";

// biome-ignore format: a table
const relations = [
  ["eq",  signedField,   [],       (a, b) => a === b],
  ["ne",  signedField,   [],       (a, b) => a !== b],
  ["lt",  signedField,   [],       (a, b) => a < b],
  ["ge",  signedField,   [],       (a, b) => a >= b],
  ["ltu", unsignedField, [],       (a, b) => u64(a) < u64(b)],
  ["geu", unsignedField, [],       (a, b) => u64(a) >= u64(b)],
  ["and", signedField,   [".not"], (a, b) => (a & b) !== 0n],
  ["or",  signedField,   [".not"], (a, b) => a !== 0n || b !== 0n],
];

const immediateWidths = Object.entries({ "": 12, "hl.": 24 });

/** x0 says whether the branch was taken. */
const observedByBranch = {
  before: "BSTART.STD COND, 1f; addi zero, 1, ->x0",
  after: "BSTART.STD; addi zero, 0, ->x0; 1:",
};

/** Left sources that lie on both sides of each relation with `right`. */
const near = (right) => [right - 1n, right, right + 1n, ~right, 0n];

function rightSources(random, extraSuffixes) {
  return ["", ".sw", ".uw", ...extraSuffixes].map((suffix) => {
    const modify = modifiers[suffix];
    const close = edges.flatMap((b) => near(modify(b)).map((a) => [a, b]));
    const rows = [...close, ...randomRows(random, 30, 2)];
    return { operands: `a0, a1${suffix}`, modify, rows };
  });
}

function rowsAgainst(random, value) {
  return [...near(value).map((a) => [a]), ...singles(random)];
}

export function* comparisons(random) {
  for (const [name, field, suffixes, holds] of relations) {
    for (const { operands, modify, rows } of rightSources(random, suffixes)) {
      yield testCase(`cmp.${name}`, `${operands}, ->x0`, rows, ([a, b]) =>
        holds(a, modify(b)),
      );
    }

    for (const [prefix, width] of immediateWidths) {
      for (const value of [0n, ...field(random, width)]) {
        yield testCase(
          `${prefix}cmp.${name}i`,
          `a0, ${value}, ->x0`,
          rowsAgainst(random, value),
          ([a]) => holds(a, value),
        );
      }
    }
  }

  for (const [name, , , holds] of relations.slice(0, 2)) {
    for (const value of signedField(random, 5)) {
      yield testCase(
        `c.cmp.${name}i`,
        `t#1, ${value}, ->t`,
        rowsAgainst(random, value),
        ([a]) => holds(a, value),
        throughQueue,
      );
    }
  }
}

export function* branchConditions(random) {
  for (const [name, field, suffixes, holds] of relations) {
    for (const { operands, modify, rows } of rightSources(random, suffixes)) {
      const model = ([a, b]) => holds(a, modify(b));
      yield testCase(`setc.${name}`, operands, rows, model, observedByBranch);
    }

    for (const [prefix, width] of immediateWidths) {
      const [least, greatest, any] = field(random, width);
      const shifted = [
        least << 31n,
        greatest << 31n,
        any << random.unsigned(5),
      ];
      for (const value of [0n, least, greatest, ...shifted]) {
        yield testCase(
          `${prefix}setc.${name}i`,
          `a0, ${value}`,
          rowsAgainst(random, value),
          ([a]) => holds(a, value),
          observedByBranch,
        );
      }
    }
  }

  for (const [name, , , holds] of relations.slice(0, 2)) {
    const model = ([a, b]) => holds(a, b);
    const rows = pairs(random);
    yield testCase(`c.setc.${name}`, "a0, a1", rows, model, observedByBranch);
  }
}

export function* branchTargets() {
  // The target is read at once, so the write that follows does not move it.
  const jump = {
    before: "BSTART.STD IND; addtpc 1f, ->a0; addi a0, %tpcrel_lo(1f), ->a0",
    after: `addi zero, 0, ->a0
      BSTART.STD; addi zero, 9, ->x1
      1: BSTART.STD; addi zero, 7, ->x0`,
  };
  yield testCase("setc.tgt", "a0", [[]], () => 7n, jump);
  yield testCase("c.setc.tgt", "a0", [[]], () => 7n, jump);

  // The return point is `gap` bytes after the end of the setret.
  // biome-ignore format: a table
  const forms = [
    ["c.setret",  2n, 8n], ["c.setret",  2n, 60n],
    ["setret",    4n, 8n], ["setret",    4n, 5000n],
    ["hl.setret", 6n, 8n], ["hl.setret", 6n, 5000n],
  ];
  for (const [mnemonic, length, gap] of forms) {
    const call = {
      before: "BSTART.STD CALL, 1f",
      after: `addi ra, 0, ->x0; C.BSTOP; .space ${gap - 6n}; 1:`,
    };
    const model = (_, { pc }) => pc + length + gap;
    yield testCase(mnemonic, `${length + gap}, ->ra`, [[]], model, call);
  }

  // Only the longest form reaches backwards, here to the header of its own block.
  yield testCase("hl.setret", "-4, ->ra", [[]], (_, { pc }) => pc - 4n, {
    before: "BSTART.STD CALL, 1f",
    after: "addi ra, 0, ->x0; 1:",
  });
}

export function* selections(random, dialect) {
  const rows = edges.map((flag) => [flag, random.signed(64), random.word()]);

  for (const suffix of ["", ".neg"]) {
    yield testCase(
      "csel",
      `a0, a1, a2${suffix}, ->x0`,
      rows,
      ([flag, a, b]) => {
        const takesLeft = dialect === "manual" ? flag !== 0n : flag === 0n;
        return takesLeft ? a : modifiers[suffix](b);
      },
    );
  }
}
