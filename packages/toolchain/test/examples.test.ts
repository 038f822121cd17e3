/**
 * Holds each kernel in `fixtures/examples` to a model in plain JavaScript, and
 * runs the programs of the kernel tutorial.
 */

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sized } from "@linx/test-support/sizes";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { link, run } from "../src/index.ts";
import { runTuned } from "../src/run.ts";

const root = join(import.meta.dirname, "../../..");
const read = (name) => readFileSync(join(root, name), "utf8");

const { fround } = Math;
const range = (length) => Array.from({ length }, (_, at) => at);
const sum = (numbers) => numbers.reduce((a, b) => a + b);
const table = (numbers, width) =>
  range(numbers.length / width).map((row) =>
    numbers
      .slice(row * width, (row + 1) * width)
      .map((n) => String(n).padStart(4))
      .join(""),
  );

/** A symbol of the program: its type, its length, and the values to try in it. */
const input = (Type, length, element) => ({ Type, length, element });
const floats = (length, min, max) =>
  input(
    Float32Array,
    length,
    fc
      .noBias(fc.integer({ min: 0, max: 1e9 }))
      .map((n) => min + ((max - min) * n) / 1e9),
  );
const words = (length, min, max) =>
  input(Int32Array, length, fc.integer({ min, max }));
const letters = (length, first, last) =>
  input(
    Uint8Array,
    length,
    fc.integer({ min: first.charCodeAt(0), max: last.charCodeAt(0) }),
  );

/** A model takes the inputs as arrays, and gives the lines that the program prints. */
const examples = {
  "dot-product": {
    inputs: {},
    model: () => [`x . y = ${sum(range(1000).map((i) => i * 2))}`],
  },

  saxpy: {
    inputs: { a: floats(1, 0.1, 10) },
    model({ a: [a] }) {
      // A double holds a * i + 1 exactly, so this rounds only once.
      const y = Float32Array.from(range(150), (i) => a * i + 1);
      const bits = [...new Uint32Array(y.buffer)];
      const checksum = sum(bits.map((word, i) => word * (i + 1)));
      return [
        `last element ${y[149].toFixed(3)}, checksum ${checksum.toString(16)}`,
      ];
    },
  },

  histogram: {
    inputs: { digits: letters(200, "0", "9") },
    model: ({ digits }) =>
      range(10).map((digit) => {
        const count = digits.filter((code) => code === 48 + digit).length;
        return `${digit}: ${String(count).padStart(2)} ${"*".repeat(count)}`;
      }),
  },

  "prefix-sum": {
    inputs: { numbers: words(80, -1e6, 1e6) },
    model: ({ numbers }) =>
      table(
        numbers.map((_, i) => sum(numbers.slice(0, i + 1))),
        16,
      ),
  },

  transpose: {
    inputs: { matrix: letters(5 * 8, "!", "~") },
    model: ({ matrix }) =>
      range(8).map((column) =>
        String.fromCharCode(...range(5).map((row) => matrix[8 * row + column])),
      ),
  },

  stencil: {
    inputs: { plate: words(7 * 16, -1e6, 1e6) },
    model({ plate }) {
      const isEdge = (i) => i < 16 || i >= 6 * 16 || [0, 15].includes(i % 16);
      const relax = (grid) =>
        grid.map((cell, i) =>
          isEdge(i)
            ? cell
            : Math.round(sum([-16, -1, 1, 16].map((to) => grid[i + to])) / 4),
        );
      return table(range(20).reduce(relax, plate), 16);
    },
  },

  softmax: {
    inputs: { scores: floats(10, 95, 100) },
    model({ scores }) {
      // Doubles have the range for exp(100), and agree with floats in four decimals.
      const total = sum(scores.map(Math.exp));
      return scores.map(
        (x) =>
          `${x.toFixed(2).padStart(6)} -> ${(Math.exp(x) / total).toFixed(4)}`,
      );
    },
  },

  mandelbrot: {
    inputs: {
      left: floats(1, -2, -1),
      top: floats(1, 0.8, 1.2),
      step: floats(1, 0.04, 0.07),
    },
    model({ left: [left], top: [top], step: [step] }) {
      const passesAt = (cx, cy) => {
        let [x, y] = [cx, cy];
        for (const pass of range(12)) {
          const [xx, yy, xy] = [x * x, y * y, x * y].map(fround);
          if (fround(xx + yy) >= 4) return pass;
          [x, y] = [fround(xx - yy) + cx, 2 * xy + cy].map(fround);
        }
        return 12;
      };
      return range(19).map((row) =>
        range(56)
          .map((column) =>
            passesAt(
              fround(left + fround(column * step)),
              fround(top - fround(2 * row * step)),
            ),
          )
          .map((passes) => "..,:-=+**%%%@"[passes])
          .join(""),
      );
    },
  },
};

/** The values that the source gives a symbol, followed by zeros. */
function writtenIn(source, name, { Type, length }) {
  const [, text] = source.match(new RegExp(`^${name}:(.*(?:\n .*)*)`, "m"));
  const values = [...text.matchAll(/\.(ascii|word|float) +(.*)/g)].flatMap(
    ([, directive, operands]) =>
      directive === "ascii"
        ? [...new TextEncoder().encode(JSON.parse(operands))]
        : operands.split(",").map(Number),
  );
  return Type.from(range(length), (at) => values[at] ?? 0);
}

function drawn({ Type, length, element }, seed) {
  return Type.from(fc.sample(element, { numRuns: length, seed }));
}

const mapValues = (object, change) =>
  Object.fromEntries(
    Object.entries(object).map(([key, value], at) => [
      key,
      change(value, key, at),
    ]),
  );

const markedOutput = (source) =>
  [...source.matchAll(/^# stdout: (.*)$/gm)].map(([, line]) => line);

const cleanExit = (lines) => ({
  diagnostics: [],
  status: 0,
  stdout: lines.map((line) => `${line}\n`).join(""),
});

const laneCounts = sized([16], [1, 2, 4, 8, 16, 32, 64]);
const settings = [
  { engine: "reference", schedule: "forward", sanitize: true },
  { engine: "fast", schedule: "forward" },
  { engine: "fast", schedule: "reverse" },
  { engine: "fast", schedule: "random:1" },
];

/** Their models are in `tile-examples.test.ts`. */
const tileExamples = ["flash-attention", "gemm", "gemm-int8", "layer-norm"];

/** It computes nothing, and states its output in its own comments. */
const systemExample = "bare-metal";

it("every example has a model", () => {
  expect(readdirSync(join(root, "fixtures/examples")).sort()).toEqual(
    [...Object.keys(examples), ...tileExamples, systemExample]
      .map((name) => `${name}.s`)
      .sort(),
  );
});

describe.each(Object.entries(examples))("%s", (name, { inputs, model }) => {
  const source = read(`fixtures/examples/${name}.s`);
  const { executable, diagnostics } = link({
    files: [{ name, contents: source }],
  });
  const files = [{ name, contents: executable }];
  const linesFor = (data) => model(mapValues(data, (values) => [...values]));

  it("gets no diagnostic", () => {
    expect(diagnostics).toEqual([]);
  });

  it("states the output that its model gives", () => {
    const data = mapValues(inputs, (shape, symbol) =>
      writtenIn(source, symbol, shape),
    );
    expect(markedOutput(source)).toEqual(linesFor(data));
  });

  it.each(laneCounts)(
    "follows its model at %i lanes, in any order and with no race",
    (lanes) => {
      const set = mapValues(inputs, (shape, _, at) =>
        drawn(shape, 100 * lanes + at),
      );
      const expected = cleanExit(linesFor(set));

      for (const setting of settings) {
        const options = { files, set, lanes, ...setting };
        expect(
          runTuned(options, { hotAfter: 0 }),
          JSON.stringify(setting),
        ).toMatchObject(expected);
      }
    },
  );
});

describe("the kernel tutorial", () => {
  const listings = [
    ...read("docs/guides/kernels.md").matchAll(/```asm\n(.*?)```/gs),
  ];
  const texts = listings.map(([, text]) => text);
  const programs = texts.filter((text) => text.includes("main:"));
  const fragments = texts.filter((text) => !programs.includes(text));

  it.each(programs.map((contents, at) => ({ number: at + 1, contents })))(
    "has a program $number that runs as it says",
    ({ contents }) => {
      const files = [{ name: "listing.s", contents }];
      const [, status] = contents.match(/^# exit: (\d+)$/m);
      const [, reported] = contents.match(/^# sanitizer: (.*)$/m) ?? [];

      expect(run({ files })).toMatchObject({
        diagnostics: [],
        status: Number(status),
      });

      const { diagnostics } = run({ files, sanitize: true });
      expect(new Set(diagnostics.map(({ code }) => code))).toEqual(
        new Set(reported?.split(" ")),
      );
    },
  );

  it("takes its fragments from the examples", () => {
    const instructionsOf = (text) =>
      text
        .split("\n")
        .map((line) => line.replace(/^\w+:|\s# .*/g, "").trim())
        .filter(Boolean);
    const known = Object.keys(examples).flatMap((name) =>
      instructionsOf(read(`fixtures/examples/${name}.s`)),
    );

    expect(fragments).not.toEqual([]);
    expect(known).toEqual(
      expect.arrayContaining(fragments.flatMap(instructionsOf)),
    );
  });
});
