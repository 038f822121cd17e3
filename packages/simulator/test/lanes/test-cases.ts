/**
 * A test case is a few lines of a body, a model of them, and rows of inputs. It runs
 * as one MSEQ block, with `lc1` counting its rows and `lc0` their iterations.
 *
 * Each row has a record in memory. The body loads the sources and `p` from it, runs
 * the lines, and stores their results with every lane active. The model does the
 * same to a copy of the record, and the two must then be equal byte for byte.
 */
import { hex } from "@linx/diagnostics";
import { build, exit, run } from "../scalar/programs.ts";
import { times } from "../scalar/random.ts";

export const letters = { 8: "b", 16: "h", 32: "w", 64: "d" };
export const everyLane = 2n ** 64n - 1n;

/** Offsets in a record. A column has room for 64 doublewords, and the window for 128. */
export const layout = {
  sources: [0, 512, 1024],
  vector: 1536,
  scalar: 2048,
  window: 2560,
  mask: 3584,
  output: 3592,
};
export const windowSize = 1024;
const recordShift = 12;
const firstRecord = 0x4800_0000;
const hands = ["vt", "vu", "vm"];

/**
 * - `sources` are `{ bits, isScalar }`, and `registersOf` names them.
 * - `rows` are `{ mask, columns, window }`, with a column of `width` values for each source.
 * - `vector` is the width of a result in `vn#1`, and `scalar` is `t#1` or `p`.
 * - `output` is what `ro0` starts as, and `setup` is a block to run first.
 * - `model` takes a group and gives `{ vector, scalar, output }`.
 *
 * `u#1` holds the address of the record, so `code` must not push onto U.
 */
export function testCase(mnemonic, code, details) {
  return { mnemonic, code, sources: [], width: 64, ...details };
}

export function registersOf(sources) {
  return sources.map(({ isScalar }, at) =>
    isScalar ? `t#${sources.length - at}` : `${hands[at]}#1`,
  );
}

export function lc0Term(bits) {
  return bits === 8 ? "lc0" : `lc0<<${Math.log2(bits / 8)}`;
}

/** Returns a function that runs the test cases on an engine, and lists where they depart from the models. */
export function prepare(testCases, lanes) {
  let size = 0;
  const placed = testCases.map((testCase, number) => {
    const offset = size;
    size += testCase.rows.length << recordShift;
    return { ...testCase, number, offset, page: (firstRecord + offset) >> 12 };
  });
  const program = build(
    [...placed.map(headerOf), exit, ...placed.map(bodyOf)].join("\n"),
  );

  const initial = Buffer.alloc(size, 0x5a);
  for (const testCase of placed) writeInputs(testCase, initial);
  const expected = Buffer.from(initial);
  for (const testCase of placed) applyModel(testCase, expected, lanes);

  return (engine) => {
    const patches = [{ address: firstRecord, bytes: initial }];
    const { ending, machine } = run(program, { engine, lanes, patches });
    if (ending.kind !== "exit") return [ending];

    const actual = Buffer.from(machine.memory.bytes(BigInt(firstRecord), size));
    return placed.flatMap((testCase) =>
      departureOf(testCase, expected, actual),
    );
  };
}

function headerOf({ number, page, width, rows, output, hasTile, setup = "" }) {
  const header = (binding) => `
    ${setup}
    BSTART.MSEQ
    C.B.DIMI ${width}, ->lb0
    C.B.DIMI ${rows.length}, ->lb1
    ${hasTile ? "B.IOT last, ->t<1KB>" : ""}
    ${binding}
    B.TEXT body${number}`;
  if (output === undefined) return header("");

  return `
    BSTART.STD
    lui ${page}, ->a0
    ldi [a0, ${layout.output}], ->s0
    ${header("B.IOR [], [s0]")}
    BSTART.STD
    sdi s0, [a0, ${layout.output}]`;
}

function bodyOf({ number, page, code, sources, vector, scalar }) {
  const column = (bits, offset) => `[u#1.ud, ${lc0Term(bits)}, ${offset}]`;
  const hasScalars = sources.some(({ isScalar }) => isScalar);
  const loads = sources.flatMap(({ bits, isScalar }, at) => [
    hasScalars && `ldi [u#1, ${layout.sources[at]}], ->t`,
    !isScalar &&
      `v.l${letters[bits]}i ${column(bits, layout.sources[at])}, ->${hands[at]}.${letters[bits]}`,
  ]);

  return [
    `body${number}: lui ${page}, ->u`,
    `l.add u#1.ud, lc1.uh<<${recordShift}, ->u.d`,
    ...loads,
    `l.ldi [u#1.ud, ${layout.mask}], ->p`,
    code,
    scalar === "p" && "l.addi p, 0, ->t.d",
    "l.subi zero.ud, 1, ->p",
    vector &&
      `v.s${letters[vector]}i vn#1.u${letters[vector]}, ${column(vector, layout.vector)}`,
    scalar && `v.sdi t#1.ud, ${column(64, layout.scalar)}`,
    "BSTOP",
  ]
    .filter(Boolean)
    .join("\n");
}

/** Reads and writes little-endian unsigned numbers in the record of a row. */
function recordOf(bytes, { offset }, row) {
  const start = offset + (row << recordShift);
  return {
    start,
    read: (at, bits) =>
      bits === 64
        ? bytes.readBigUInt64LE(start + at)
        : BigInt(bytes.readUIntLE(start + at, bits / 8)),
    write(at, bits, value) {
      const cut = BigInt.asUintN(bits, value);
      if (bits === 64) bytes.writeBigUInt64LE(cut, start + at);
      else bytes.writeUIntLE(Number(cut), start + at, bits / 8);
    },
  };
}

function writeColumn(record, offset, bits, values, first = 0) {
  values.forEach((value, at) => {
    record.write(offset + ((first + at) * bits) / 8, bits, value);
  });
}

function writeInputs(testCase, bytes) {
  testCase.rows.forEach(({ mask, columns, window = [] }, row) => {
    const record = recordOf(bytes, testCase, row);
    testCase.sources.forEach(({ bits, isScalar }, at) => {
      // The bytes of a scalar above its type are filler, which must not show.
      const values = isScalar ? columns[at].slice(0, 1) : columns[at];
      writeColumn(record, layout.sources[at], bits, values);
    });
    writeColumn(record, layout.window, 64, window);
    record.write(layout.mask, 64, mask);
  });
  recordOf(bytes, testCase, 0).write(layout.output, 64, testCase.output ?? 0n);
}

function applyModel(testCase, bytes, lanes) {
  let { output = 0n } = testCase;

  testCase.rows.forEach(({ mask, columns }, row) => {
    const record = recordOf(bytes, testCase, row);
    for (let first = 0; first < testCase.width; first += lanes) {
      const count = Math.min(lanes, testCase.width - first);
      const group = {
        lanes,
        record,
        output,
        isActive: times(count, (lane) => ((mask >> BigInt(lane)) & 1n) === 1n),
        values: times(count, (lane) =>
          testCase.sources.map(
            ({ isScalar }, at) => columns[at][isScalar ? 0 : first + lane],
          ),
        ),
      };

      const results = testCase.model(group) ?? {};
      const copies = testCase.scalar ? times(count, () => results.scalar) : [];
      writeColumn(record, layout.scalar, 64, copies, first);
      if (testCase.vector)
        writeColumn(
          record,
          layout.vector,
          testCase.vector,
          results.vector,
          first,
        );
      output = results.output ?? output;
    }
  });
  recordOf(bytes, testCase, 0).write(layout.output, 64, output);
}

/** The first difference in a test case's records, if there is one. */
function departureOf(testCase, expected, actual) {
  const end = testCase.offset + (testCase.rows.length << recordShift);
  const [wanted, got] = [expected, actual].map((bytes) =>
    bytes.subarray(testCase.offset, end),
  );
  if (wanted.equals(got)) return [];

  const index = wanted.findIndex((byte, at) => byte !== got[at]);
  const row = index >> recordShift;
  const byte = index - (row << recordShift);
  const isVector = byte >= layout.vector && byte < layout.scalar;
  const bits = (isVector && testCase.vector) || 64;
  const at = byte - (byte % (bits / 8));
  const lane = isVector ? (at - layout.vector) / (bits / 8) : 0;

  const { mask, columns } = testCase.rows[row];
  const show = (value) => hex(BigInt.asUintN(64, value));
  const inputs = testCase.sources.map(({ isScalar }, source) =>
    show(columns[source][isScalar ? 0 : lane]),
  );
  const [wantedValue, gotValue] = [expected, actual].map((bytes) =>
    show(recordOf(bytes, testCase, row).read(at, bits)),
  );
  return [
    `${testCase.code} with p = ${show(mask)} and lane ${lane} = ${inputs.join(", ")}: ` +
      `byte ${at} of row ${row} holds ${gotValue}, not ${wantedValue}`,
  ];
}
