/** Atomics and system registers. The address is a0, and an ordinary store first puts a7 there. */
import { times } from "../random.ts";
import { testCase } from "../test-cases.ts";
import { greater, lesser, singles, sizes } from "./operands.ts";

const { asIntN, asUintN } = BigInt;

const orderings = ["", ".aq", ".rl", ".f", ".aqrl", ".aqf", ".rlf", ".aqrlf"];
const storeOrderings = ["", ".rl", ".f", ".rlf"];

/** How each reads its operands, which is also how it extends its result. */
// biome-ignore format: a table
const updates = [
  ["add",  asIntN,  (a, b) => a + b],
  ["and",  asIntN,  (a, b) => a & b],
  ["or",   asIntN,  (a, b) => a | b],
  ["xor",  asIntN,  (a, b) => a ^ b],
  ["smax", asIntN,  greater],
  ["smin", asIntN,  lesser],
  ["umax", asUintN, greater],
  ["umin", asUintN, lesser],
];

export function* atomics(random) {
  for (const [letter, size] of sizes) {
    const bits = 8 * size;
    const setUp = `BSTART.SYS; s${letter}i a7, [a0, 0]`;

    /** In half of the rows a1 is what memory holds, but for the bits above the access. */
    const rows = times(24, (n) => {
      const held = random.word();
      const alike = held ^ (random.signed(64) << BigInt(bits));
      const a1 = n % 2 ? alike : random.word();
      return [random.address(size), a1, ...times(5, () => random.word()), held];
    });

    /** `model` takes what memory held and the inputs, and gives what it holds then and the results. */
    const atomic = (mnemonic, operands, model, context) => {
      const withMemory = (inputs, { memory }) => {
        const [holds, ...results] = model(asUintN(bits, inputs[7]), inputs);
        memory.store(inputs[0], size, holds);
        return results;
      };
      return testCase(mnemonic, operands, rows, withMemory, {
        suffix: random.pick(orderings),
        before: setUp,
        ...context,
      });
    };

    yield atomic(`swap${letter}`, "[a0], a1, ->x0", (old, [, a1]) => [a1, old]);
    yield atomic(`hl.cas${letter}`, "[a0], a1, a2, ->x0", (old, [, a1, a2]) => [
      old === asUintN(bits, a1) ? a2 : old,
      old,
    ]);

    const [lr, sc] = [`lr.${letter}`, `sc.${letter}`];
    const reserved = `${setUp}; ${lr} [a0], ->t`;
    yield atomic(lr, "[a0], ->x0", (old) => [old, asIntN(bits, old)]);
    // The second sc fails, because the first has used the reservation up.
    yield atomic(sc, "a2, [a0], ->x0", (_, [, , a2]) => [a2, 0n, 1n], {
      before: reserved,
      after: `${sc} a3, [a0], ->x1`,
    });
    // So does one after a reservation of other bytes.
    yield atomic(sc, "a2, [a0], ->x0", (old) => [old, 1n], {
      before: `${setUp}; addi a0, 1024, ->t; ${lr} [t#1], ->t`,
    });

    if (size < 4) continue;
    for (const [name, read, update] of updates) {
      const next = (old, [, a1]) => update(read(bits, old), read(bits, a1));
      yield atomic(`l${letter}.${name}`, "[a0], a1, ->x0", (old, inputs) => [
        next(old, inputs),
        read(bits, old),
      ]);
      yield atomic(
        `s${letter}.${name}`,
        "[a0], a1",
        (old, inputs) => [next(old, inputs)],
        { suffix: random.pick(storeOrderings) },
      );
    }
  }
}

/** Memory holds a6 and a7. They are compared with a1 and a2, and replaced by a3 and a4. */
export function* pairedAtomics(random) {
  for (const [letter, size] of sizes) {
    const narrow = (value) => asUintN(8 * size, value);

    // Neither, either or both of the halves differ, in their highest bit.
    const rows = times(16, (n) => {
      const held = [random.signed(64), random.signed(64)];
      const expected = held.map(
        (value, half) =>
          value ^
          (BigInt((n >> half) & 1) << BigInt(8 * size - 1)) ^
          (random.signed(64) << BigInt(8 * size)),
      );
      const others = times(3, () => random.signed(64));
      return [random.address(2 * size), ...expected, ...others, ...held];
    });

    const model = ([address, a1, a2, a3, a4, , a6, a7], { memory }) => {
      const matches = narrow(a1) === narrow(a6) && narrow(a2) === narrow(a7);
      memory.store(address, size, matches ? a3 : a6);
      memory.store(address + BigInt(size), size, matches ? a4 : a7);
      return [narrow(a6), narrow(a7)];
    };
    const operands = "[a0], a1, a2, a3, a4, ->x0, x1";
    yield testCase(`l.cas${letter}p`, operands, rows, model, {
      suffix: random.pick(orderings),
      before: `BSTART.SYS; s${letter}i a6, [a0, 0]; s${letter}i a7, [a0, ${size}]`,
    });
  }
}

export function* systemRegisters(random) {
  const rows = singles(random).map(([a0]) => [
    a0,
    random.word(),
    random.word(),
  ]);
  const before = "BSTART.STD; ssrset a0, TP; ssrset a1, GP";
  const after = "ssrget TP, ->x0; ssrget GP, ->x1";

  for (const prefix of ["", "hl."]) {
    yield testCase(`${prefix}ssrget`, "TP, ->x0", rows, ([a0]) => a0, {
      before,
    });
    yield testCase(`${prefix}ssrget`, "GP, ->x0", rows, ([, a1]) => a1, {
      before,
    });
    yield testCase(
      `${prefix}ssrset`,
      "a2, GP",
      rows,
      ([a0, , a2]) => [a0, a2],
      {
        before,
        after,
      },
    );
  }
  yield testCase("c.ssrget", "GP, ->t", rows, ([, a1]) => a1, {
    before,
    after: "addi t#1, 0, ->x0",
  });
  yield testCase("ssrswap", "a2, TP, ->x0", rows, ([a0, , a2]) => [a0, a2], {
    before,
    after: "ssrget TP, ->x1",
  });

  // The header before it and the instruction itself are four bytes each.
  const direct = { before: "BSTART.STD DIRECT, 1f", after: "1:" };
  yield testCase("lsrget", "0, ->x0", [[]], (_, { pc }) => pc - 4n, direct);
  yield testCase("lsrget", "1, ->x0", [[]], (_, { pc }) => pc + 4n, direct);
}
