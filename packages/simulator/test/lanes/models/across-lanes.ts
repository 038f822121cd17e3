/** Reductions and shuffles. A row of 64 or 37 iterations ends in a full or a partial group. */
import { times } from "../../scalar/random.ts";
import { everyLane, letters, testCase } from "../test-cases.ts";
import { sampleOf } from "./float-cases.ts";
import { extremes, floatTypes, sum } from "./floats.ts";
import {
  bitsOf,
  edgesOf,
  extend,
  greater,
  integerTypes,
  isSigned,
  lesser,
  operandsOf,
  product,
  rangeOf,
  sourcesOf,
  unsigned,
  widths,
} from "./operands.ts";

const rowWidths = [64, 37];

/** For each type, where a fold into T starts, and one step of it. */
const folds = {
  rdadd: () => [0n, (all, value) => all + value],
  rdand: () => [-1n, (all, value) => all & value],
  rdor: (type) => [
    0n,
    (all, value) => all | BigInt.asUintN(bitsOf(type), value),
  ],
  rdxor: (type) => [
    0n,
    (all, value) => all ^ BigInt.asUintN(bitsOf(type), value),
  ],
  rdmax: (type) => [rangeOf(isSigned(type), bitsOf(type))[0], greater],
  rdmin: (type) => [rangeOf(isSigned(type), bitsOf(type))[1], lesser],
};

const floatFolds = {
  rdfadd: (format) => [0n, (all, value) => sum(format, all, value)],
  rdfmax: (format) => [
    format.encode(-Infinity, { sat: !format.hasInfinity }),
    (all, value) => extremes.fmax(format, all, value),
  ],
  rdfmin: (format) => [
    format.encode(Infinity, { sat: !format.hasInfinity }),
    (all, value) => extremes.fmin(format, all, value),
  ],
};

/** Sparse masks keep `rdand` and `rdor` from coming out the same every time. */
function reductionMasks(random) {
  const sparse =
    random.unsigned(64) & random.unsigned(64) & random.unsigned(64);
  return [
    1n,
    0n,
    0x8000_0010_0000_0009n,
    sparse,
    random.unsigned(64),
    everyLane,
  ];
}

/** Into T where `output` is undefined, and otherwise onto that value in `ro0`. */
function reduction(random, name, { type, to, fold, sample, output }) {
  const [start, step] = fold;
  const sources = sourcesOf([type]);
  const width = random.pick(rowWidths);
  const isOutput = output !== undefined;
  const masks = reductionMasks(random);
  const rows = (isOutput ? times(2, () => random.pick(masks)) : masks).map(
    (mask) => ({ mask, columns: [times(width, sample)] }),
  );
  const code = `v.${name} ${operandsOf([type], sources)}, ->${isOutput ? "ro0" : "t"}.${letters[to]}`;

  const model = (group) => {
    const active = group.values
      .filter((_, lane) => group.isActive[lane])
      .flat();
    const first = isOutput ? extend(type, group.output, to) : start;
    const result = BigInt.asUintN(to, active.reduce(step, first));
    return isOutput ? { output: result } : { scalar: result };
  };
  const scalar = isOutput ? undefined : "t#1";
  return testCase(`v.${name}`, code, {
    sources,
    width,
    rows,
    output,
    scalar,
    model,
  });
}

export function* reductions(random) {
  for (const [name, type] of product(Object.keys(folds), integerTypes)) {
    const fold = folds[name](type);
    const sample = () => random.pick(edgesOf(random, type));
    const narrow = random.pick(widths.filter((bits) => bits >= bitsOf(type)));
    for (const to of new Set([64, narrow]))
      for (const output of [undefined, random.word()])
        yield reduction(random, name, { type, to, fold, sample, output });
  }

  for (const [name, type] of product(
    Object.keys(floatFolds),
    Object.keys(floatTypes),
  )) {
    const format = floatTypes[type];
    const fold = floatFolds[name](format);
    // Among many edge values there is always a NaN, which would hide the order of the additions.
    const ordinary = () => format.encode(Number(random.signed(53)) / 2 ** 51);
    for (const sample of [ordinary, () => sampleOf(random, format)])
      for (const output of [undefined, ordinary()])
        yield reduction(random, name, { type, to: 64, fold, sample, output });
  }
}

/** The lane that a lane reads, given its place in its segment and the reduced amount. */
const segmentShuffles = {
  up: (lane, place, amount) => (place >= amount ? lane - amount : lane),
  down: (lane, place, amount, size) =>
    place + amount < size ? lane + amount : lane,
  idx: (lane, place, amount) => lane - place + amount,
};

const sizes = [0n, 1n, 2n, 3n, 4n, 16n, 24n, 64n, 100n, -1n];
const amounts = [0n, 1n, 2n, 5n, 15n, 16n, 33n, 63n, 64n, 127n, -1n];

/** A control is a scalar, or a vector that differs from lane to lane. */
function shuffle(
  random,
  mnemonic,
  { type, controls, immediate, isMasked, laneRead },
) {
  const types = [type, ...controls.map(() => random.pick(integerTypes))];
  const sources = sourcesOf(types, (at) => at > 0 && !random.oneIn(3));
  const to = random.pick([bitsOf(type), random.pick(widths)]);
  const width = random.pick(rowWidths);
  const choices = [times(width, () => random.unsigned(64)), ...controls];
  const rows = [everyLane, random.unsigned(64), random.unsigned(64)].map(
    (mask) => ({
      mask,
      columns: types.map((t, at) =>
        times(width, () => extend(t, random.pick(choices[at]))),
      ),
    }),
  );

  const immediates = immediate === undefined ? [] : [immediate];
  const operands = [...operandsOf(types, sources), ...immediates].join(", ");
  const model = ({ values, isActive, lanes }) => ({
    vector: values.map(([, ...own], lane) => {
      if (isMasked && !isActive[lane]) return 0n;
      const from = laneRead(
        BigInt(lane),
        [...own, ...immediates].map(unsigned),
        BigInt(lanes),
      );
      return values[Number(from)]?.[0] ?? 0n;
    }),
  });
  const code = `${mnemonic} ${operands}, ->vn.${letters[to]}`;
  return testCase(mnemonic, code, { sources, width, rows, vector: to, model });
}

export function* shuffles(random) {
  const immediates = [0n, 1n, 3n, 8n, 15n, 32n, 63n, 127n];

  for (const [at, type] of integerTypes.entries()) {
    const immediate = immediates[at];
    for (const [name, choose] of Object.entries(segmentShuffles)) {
      const laneRead = (lane, [given, amount], lanes) => {
        const size = given || lanes;
        return choose(lane, lane % size, amount % size, size);
      };
      yield shuffle(random, `v.shfl.${name}`, {
        type,
        controls: [sizes, amounts],
        laneRead,
      });
      yield shuffle(random, `v.shfli.${name}`, {
        type,
        controls: [sizes],
        immediate,
        laneRead,
      });
    }

    // Of all the shuffles' pages, only that of v.shfl.bfly tests the mask.
    const laneRead = (lane, [flips]) => lane ^ flips;
    yield shuffle(random, "v.shfl.bfly", {
      type,
      controls: [amounts],
      isMasked: true,
      laneRead,
    });
    yield shuffle(random, "v.shfli.bfly", {
      type,
      controls: [],
      immediate,
      laneRead,
    });
  }
}
