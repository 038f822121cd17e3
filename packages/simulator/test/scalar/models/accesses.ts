/**
 * Loads, stores and prefetches. The base is a0, the index a1, and the data a2
 * and a3. Each row chooses the address first, aligned or not, and the base to suit.
 */
import { times } from "../random.ts";
import { testCase } from "../test-cases.ts";
import { fromQueue } from "./arithmetic.ts";
import { modifiers, signedField, sizes, u64 } from "./operands.ts";

// biome-ignore format: a table
const loadTypes = [
  ["lb", 1, BigInt.asIntN], ["lbu", 1, BigInt.asUintN],
  ["lh", 2, BigInt.asIntN], ["lhu", 2, BigInt.asUintN],
  ["lw", 4, BigInt.asIntN], ["lwu", 4, BigInt.asUintN],
  ["ld", 8, BigInt.asIntN],
];

/** The ways to write an offset: its text, and its value given the index. */
function indexed(shiftOf) {
  return ["", ".sw", ".uw"].map((suffix) => {
    const shift = shiftOf();
    return {
      text: shift ? `a1${suffix}<<${shift}` : `a1${suffix}`,
      offsetOf: (index) => modifiers[suffix](index) * 2n ** BigInt(shift),
    };
  });
}

function immediate(random, width, scale) {
  return signedField(random, width)
    .map((field) => field * BigInt(scale))
    .map((offset) => ({ text: offset, offsetOf: () => offset }));
}

/** `name` is the 32-bit mnemonic without `.u`, which `u` adds. */
function shapes(name, u, offsets, longOffsets) {
  const unscaled = u && ".u";
  return [
    { mnemonic: name + unscaled, offsets },
    { mnemonic: `hl.${name}p${unscaled}`, offsets: longOffsets, isPair: true },
    { mnemonic: `hl.${name}.${u}pr`, offsets: longOffsets, update: "before" },
    { mnemonic: `hl.${name}.${u}po`, offsets: longOffsets, update: "after" },
  ];
}

function scalings(size) {
  return Object.entries(size === 1 ? { "": 1 } : { "": size, u: 1 });
}

function immediateShapes(random, name, size) {
  return scalings(size).flatMap(([u, scale]) => {
    const field = (width) => immediate(random, width, scale);
    return [
      ...shapes(`${name}i`, u, field(12), field(17)),
      { mnemonic: `hl.${name}i${u && ".u"}`, offsets: field(22) },
    ];
  });
}

/** `access` takes the address and the model's arguments, and gives the values loaded. */
function* testCasesOf(random, shape, operandsOf, access, context) {
  const { mnemonic, offsets, update } = shape;

  for (const { text, offsetOf } of offsets) {
    const rows = times(6, () => {
      const index = random.oneIn(2) ? random.signed(64) : random.word();
      const base =
        random.address() - (update === "after" ? 0n : offsetOf(index));
      return [base, index, random.signed(64), random.signed(64)];
    });
    const model = ([base, index, ...data], { memory }) => {
      const sum = u64(base + offsetOf(index));
      const loaded = access(update === "after" ? base : sum, memory, data);
      return update ? [...loaded, sum] : loaded;
    };
    const operands = operandsOf(`[a0, ${text}]`);
    yield testCase(mnemonic, operands, rows, model, context);
  }
}

const loading = (count, size, extend) => (address, memory) =>
  times(count, (n) =>
    extend(8 * size, memory.load(address + BigInt(n * size), size)),
  );

const storing = (count, size) => (address, memory, data) => {
  for (let n = 0; n < count; n++)
    memory.store(address + BigInt(n * size), size, data[n]);
  return [];
};

export function* loads(random) {
  for (const [name, size, extend] of loadTypes) {
    const offsets = indexed(() => random.pick([0, 31, random.below(32)]));
    const all = [
      ...shapes(name, "", offsets, offsets),
      ...immediateShapes(random, name, size),
    ];

    for (const shape of all) {
      const results = shape.isPair || shape.update ? "x0, x1" : "x0";
      const access = loading(shape.isPair ? 2 : 1, size, extend);
      yield* testCasesOf(random, shape, (at) => `${at}, ->${results}`, access);
    }
  }

  for (const [mnemonic, size] of Object.entries({ "c.lwi": 4, "c.ldi": 8 })) {
    const shape = { mnemonic, offsets: immediate(random, 5, size) };
    const access = loading(1, size, BigInt.asIntN);
    yield* testCasesOf(random, shape, (at) => `${at}, ->t`, access, fromQueue);
  }
}

export function* stores(random) {
  for (const [letter, size] of sizes) {
    const indexedShapes = scalings(size).flatMap(([u, scale]) => {
      const offsets = indexed(() => Math.log2(scale));
      return shapes(`s${letter}`, u, offsets, offsets);
    });
    const all = [
      ...indexedShapes,
      ...immediateShapes(random, `s${letter}`, size),
    ];

    for (const shape of all) {
      const data = shape.isPair ? "a2, a3" : "a2";
      const result = shape.update ? ", ->x0" : "";
      const access = storing(shape.isPair ? 2 : 1, size);
      yield* testCasesOf(
        random,
        shape,
        (at) => `${data}, ${at}${result}`,
        access,
      );
    }
  }

  for (const [mnemonic, size] of Object.entries({ "c.swi": 4, "c.sdi": 8 })) {
    const shape = { mnemonic, offsets: immediate(random, 5, size) };
    yield* testCasesOf(random, shape, (at) => `t#1, ${at}`, storing(1, size), {
      before: "BSTART.STD; addi a2, 0, ->t",
    });
  }
}

export function* pcRelativeAccesses(random) {
  for (const [prefix, width] of Object.entries({
    "": 17,
    "hl.": 26,
    "l.": 26,
  })) {
    // Both lie well beyond the code, which is read-only.
    const half = 2n ** BigInt(width - 2);
    const forwards = () => [half + random.unsigned(width - 2), 2n * half - 1n];
    const at =
      (offset, access) =>
      (data, { pc, memory }) =>
        access(pc + offset, memory, data);

    for (const [name, size, extend] of loadTypes) {
      for (const offset of [-13n, ...forwards()]) {
        const model = at(offset, loading(1, size, extend));
        yield testCase(
          `${prefix}${name}.pcr`,
          `[${offset}], ->x0`,
          [[]],
          model,
        );
      }
    }
    for (const [letter, size] of sizes) {
      for (const offset of forwards()) {
        const model = at(offset, storing(1, size));
        const rows = [[random.signed(64)]];
        yield testCase(
          `${prefix}s${letter}.pcr`,
          `a0, [${offset}]`,
          rows,
          model,
        );
      }
    }
  }
}

/** A prefetch is a hint, so an address where nothing is does no harm. */
export function* prefetches(random) {
  const byIndex = indexed(() => random.below(32));
  const levels = [".l1", ".l2", ".l3"];

  // biome-ignore format: a table
  const forms = [
    ["prf",        [""],   byIndex,                  ""],
    ["prfi.u",     [""],   immediate(random, 12, 1), ""],
    ["hl.prf",     levels, byIndex,                  ""],
    ["hl.prfi.u",  levels, immediate(random, 17, 1), ""],
    ["hl.prf.a",   levels, byIndex,                  ", ->x0"],
    ["hl.prfi.ua", levels, immediate(random, 17, 1), ", ->x0"],
  ];

  for (const [mnemonic, suffixes, offsets, result] of forms) {
    for (const { text, offsetOf } of offsets) {
      const rows = times(8, () => [random.word(), random.word()]);
      const model = ([base, index]) => (result ? base + offsetOf(index) : []);
      yield testCase(mnemonic, `[a0, ${text}]${result}`, rows, model, {
        suffix: random.pick(suffixes),
      });
    }
  }
}

export function* blockTransfers(random, dialect) {
  const lengths = [0, 1, 7, 8, 9, 63, 64, 65, 1000].map(BigInt);
  const template = { before: "" };

  // The manual does not allow the two ranges to overlap.
  const copies = () =>
    lengths.map((length) => {
      const from = random.address();
      return [from + 2000n + random.unsigned(4), from, length];
    });
  const copy = ([to, from, length], { memory }) => {
    const size = Number(length);
    memory.store(to, size, memory.load(from, size));
  };
  yield testCase("MCOPY", "[a0, a1, a2]", copies(), copy, template);
  if (dialect === "manual")
    yield testCase("MCOPY.D", "[a0, a1, a2]", copies(), copy, template);

  const fills = lengths.map((length) => [
    random.address(),
    random.signed(64),
    length,
  ]);
  const fill = ([to, byte, length], { memory }) => {
    memory.load(to, 1);
    for (let n = 0n; n < length; n++) memory.store(to + n, 1, byte);
  };
  yield testCase("MSET", "[a0, a1, a2]", fills, fill, template);
}
