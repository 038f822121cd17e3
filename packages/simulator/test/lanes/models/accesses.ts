/**
 * Loads, stores and atomics work on the window of a record, from a base a quarter
 * of the way in. For a `.local` access the window is copied into a tile and back.
 */
import { times } from "../../scalar/random.ts";
import {
  everyLane,
  layout,
  lc0Term,
  letters,
  testCase,
  windowSize,
} from "../test-cases.ts";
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
  sourcesOf,
  widths,
} from "./operands.ts";

const margin = 256;
const base = layout.window + margin;
const halves = [0, 512];

const intoTile = halves.flatMap((half) => [
  `v.ldi [u#1.ud, lc0<<3, ${layout.window + half}], ->vm.d`,
  `v.sdi.local vm#1.ud, [to, lc0<<3, ${half}]`,
]);
const outOfTile = halves.flatMap((half) => [
  `v.ldi.local [to, lc0<<3, ${half}], ->vm.d`,
  `v.sdi vm#1.ud, [u#1.ud, lc0<<3, ${layout.window + half}]`,
]);
const unmask = "l.subi zero.ud, 1, ->p";

/** The lines, with the base in `t#1` and any scalar sources one place further back. */
function withBase(isLocal, lines) {
  if (!isLocal) return [`l.addi u#1.ud, ${base}, ->t.d`, ...lines].join("\n");

  const remask = `l.ldi [u#1.ud, ${layout.mask}], ->p`;
  const point = `l.addi to.ud, ${margin}, ->t.d`;
  return [
    unmask,
    ...intoTile,
    remask,
    point,
    ...lines,
    unmask,
    ...outOfTile,
  ].join("\n");
}

function operandsBehindBase(types, sources) {
  return operandsOf(types, sources).map((operand) =>
    operand.replace(/^t#(\d)/, (_, n) => `t#${Number(n) + 1}`),
  );
}

function windowOf(random) {
  return times(windowSize / 8, () =>
    random.oneIn(3) ? random.word() : random.unsigned(64),
  );
}

/** Every load and store, by the parts of its name. */
function accessForms() {
  const parts = product(["l", "s"], widths, ["", "u"], ["", "i"], ["", ".u"]);
  return parts
    .filter(([way, bits, zeroes, immediate, unscaled]) => {
      if (zeroes && (way === "s" || bits === 64)) return false;
      return !unscaled || (bits > 8 && (way === "s" || immediate));
    })
    .map(([way, bits, zeroes, immediate, unscaled]) => ({
      name: `${way}${letters[bits]}${zeroes}${immediate}${unscaled}`,
      bits,
      isStore: way === "s",
      sign: zeroes ? "u" : "s",
      hasImmediate: immediate === "i",
      isScaled: !unscaled,
    }));
}

/**
 * `addressing` is "consecutive" for the `lc0` term, "scattered" for an address in each
 * lane, or "scalar" for `l.*`. Source 0 is the offset or what moves the base, and source 1 the data.
 */
function access(random, form, { addressing, isLocal, isBridged }) {
  const { name, bits, isStore, hasImmediate, isScaled } = form;
  const size = bits / 8;
  const [isScattered, isScalar] = ["scattered", "scalar"].map(
    (kind) => kind === addressing,
  );
  const scale = Math.log2(size);

  const leastShift = isStore && isScaled ? scale : 0;
  const shift = hasImmediate
    ? 0
    : leastShift + random.below(isScattered ? scale - leastShift + 1 : 3);
  const reach = isScaled ? margin / size : margin;
  const immediate = (random.below(2 * reach) - reach) * (isScaled ? size : 1);

  const wideEnough = (type) => bitsOf(type) >= bits;
  const offsetType = random.pick(
    integerTypes.filter((type) => !isScattered || bitsOf(type) > 8),
  );
  const types = [offsetType, random.pick(integerTypes.filter(wideEnough))];
  const sources = sourcesOf(
    types,
    (at) => isScalar || (at === 0 && !isScattered),
  );
  const [offset, data] = operandsBehindBase(types, sources);

  /** Scattered lanes are a permutation apart, so that no two stores overlap. */
  const offsets = () => {
    const limit = Math.min(margin >> shift, 128);
    const start = hasImmediate
      ? 0
      : random.below(limit) - (isSigned(offsetType) ? limit : 0);
    const stride = 2 * random.below(32) + 1;
    const spread = (lane) =>
      isScattered ? (((lane * stride) % 64) * size) >> shift : 0;
    return times(64, (lane) => BigInt(start + spread(lane)));
  };
  const rows = [everyLane, random.unsigned(64)].map((mask) => ({
    mask: isScalar && mask !== everyLane ? 0n : mask,
    columns: [offsets(), times(64, () => extend(types[1], random.word()))],
    window: windowOf(random),
  }));

  const movesBase = isScattered && hasImmediate;
  const address = [
    movesBase ? "vt#1.ud" : "t#1.ud",
    ...(addressing === "consecutive" ? [lc0Term(bits)] : []),
    hasImmediate ? immediate : `${offset}${shift ? `<<${shift}` : ""}`,
  ].join(", ");
  const placeOf = (value, lane) =>
    base +
    (hasImmediate ? immediate : 0) +
    (Number(value) << shift) +
    (addressing === "consecutive" ? lane * size : 0);

  // The other half of a bridge is a consecutive access to the column of the data.
  const farEnd = `[u#1.ud, ${lc0Term(bits)}, ${layout.sources[1]}]`;
  const farPlace = (lane) => layout.sources[1] + lane * size;
  const mnemonic = `${isScalar ? "l" : "v"}.${name}${isBridged ? ".brg" : ""}`;
  const spelling = `${mnemonic}${isLocal ? ".local" : ""}`;
  const to = isBridged
    ? 64
    : random.pick(widths.filter((width) => width >= bits));
  const lines = [
    movesBase && `v.add t#1.ud, ${offset}, ->vt.d`,
    isStore && isBridged && `v.l${letters[bits]}i.brg ${farEnd}, ->vn.d`,
    isStore && `${spelling} ${isBridged ? "vn#1.ud" : data}, [${address}]`,
    !isStore &&
      `${spelling} [${address}], ->${isScalar ? "t" : "vn"}.${letters[to]}`,
    !isStore && isBridged && `v.s${letters[bits]}i.brg vn#1.ud, ${farEnd}`,
  ].filter(Boolean);

  const model = ({ values, isActive, record }) => {
    const loaded = values.map(([value, stored], lane) => {
      if (isScalar ? lane > 0 : !isActive[lane]) return 0n;
      const place = placeOf(value, lane);
      if (isStore)
        record.write(
          place,
          bits,
          isBridged ? record.read(farPlace(lane), bits) : stored,
        );
      else if (isBridged)
        record.write(farPlace(lane), bits, record.read(place, bits));
      return extend(form.sign, record.read(place, bits), bits);
    });
    return { vector: loaded, scalar: BigInt.asUintN(to, loaded[0]) };
  };

  const result = isScalar ? { scalar: "t#1" } : { vector: to };
  return testCase(mnemonic, withBase(isLocal, lines), {
    sources,
    rows,
    hasTile: isLocal,
    model,
    ...(isStore || isBridged ? {} : result),
  });
}

export function* loadsAndStores(random) {
  const addressings = ["consecutive", "scattered", "scalar"];
  for (const [form, addressing, isLocal] of product(
    accessForms(),
    addressings,
    [false, true],
  )) {
    yield access(random, form, { addressing, isLocal, isBridged: false });
    if (addressing !== "scalar")
      yield access(random, form, { addressing, isLocal, isBridged: true });
  }
}

const updates = {
  add: (old, value) => old + value,
  and: (old, value) => old & value,
  or: (old, value) => old | value,
  xor: (old, value) => old ^ value,
  max: greater,
  min: lesser,
};
const orderings = {
  l: ["", ".aq", ".rl", ".f", ".aqrl", ".aqrlf"],
  s: ["", ".rl", ".f", ".rd", ".rlrdf"],
};

/** Lanes share 24 places, so that many see what a lower lane has left. */
function atomic(random, [way, bits, name, type], isScalar) {
  const types = ["uh", type];
  const sources = sourcesOf(types, () => isScalar);
  const [offset, operand] = operandsBehindBase(types, sources);
  const rows = [everyLane, isScalar ? 0n : random.unsigned(64)].map((mask) => ({
    mask,
    columns: [
      times(64, () => BigInt((random.below(24) * bits) / 8)),
      times(64, () => random.pick(edgesOf(random, type))),
    ],
    window: windowOf(random),
  }));

  const [prefix, pointer, destination] = isScalar
    ? ["l", "t", "t"]
    : ["v", "vt", "vn"];
  const mnemonic = `${prefix}.${way}${letters[bits]}.${name}`;
  const to = random.pick([bits, 64]);
  const arrow = way === "l" ? `, ->${destination}.${letters[to]}` : "";
  const lines = [
    `${prefix}.add t#1.ud, ${offset}, ->${pointer}.d`,
    `${mnemonic}${random.pick(orderings[way])} [${pointer}#1.ud], ${isScalar ? `t#3.${type}` : operand}${arrow}`,
  ];

  const model = ({ values, isActive, record }) => {
    const olds = values.map(([at, value], lane) => {
      if (isScalar ? lane > 0 : !isActive[lane]) return 0n;
      const place = base + Number(at);
      const old = record.read(place, bits);
      record.write(
        place,
        bits,
        updates[name](extend(type, old, bits), extend(type, value, bits)),
      );
      return BigInt.asIntN(bits, old);
    });
    return { vector: olds, scalar: BigInt.asUintN(to, olds[0]) };
  };

  const result = isScalar ? { scalar: "t#1" } : { vector: to };
  return testCase(mnemonic, withBase(false, lines), {
    sources,
    rows,
    model,
    ...(way === "l" ? result : {}),
  });
}

export function* atomics(random) {
  const types = ["uw", "sw", "ud", "sd"];
  for (const form of product(
    ["l", "s"],
    [32, 64],
    Object.keys(updates),
    types,
  )) {
    yield atomic(random, form, false);
    if (bitsOf(form[3]) === form[1]) yield atomic(random, form, true);
  }
}
