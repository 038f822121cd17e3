/**
 * Calls each tile kernel of `fixtures/examples` on seeded data, and holds it to
 * plain code that knows nothing of tiles. A matrix here is a list of rows.
 */

import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { everyNth, sized } from "@linx/test-support/sizes";
import fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import { runTuned } from "../src/run.ts";

const root = join(import.meta.dirname, "../../..");
const read = (name) => readFileSync(join(root, name), "utf8");
const sourceOf = (name) => read(`fixtures/examples/${name}.s`);

const { abs, exp, fround, max, min, sqrt } = Math;
const range = (length) => Array.from({ length }, (_, at) => at);
const matrix = (m, n, element) =>
  range(m).map((i) => range(n).map((j) => element(i, j)));
const column = (rows, j) => rows.map((row) => row[j]);
const sum = (terms) => terms.reduce((a, b) => a + b, 0);
const sum32 = (terms) => terms.reduce((a, b) => fround(a + b), 0);
const products = (xs, ys) => xs.map((x, at) => x * ys[at]);

const integers = (min, max) => fc.noBias(fc.integer({ min, max }));
/** Eleven bits at one of eight scales, below 2 in size: exact in FP16, but their sums round. */
const halves = fc
  .tuple(integers(-2047, 2047), integers(10, 17))
  .map(([bits, shift]) => bits / 2 ** shift);
const floats = integers(-1e9, 1e9).map((n) => fround(n / 3e8));

function drawn(m, n, element, seed) {
  const values = fc.sample(element, { numRuns: m * n, seed });
  return matrix(m, n, (i, j) => values[i * n + j]);
}

const tensor = (type, rows) => ({ type, values: rows.flat() });

/**
 * Calls an example's function with the inputs' addresses, the output's, and the
 * scalars. The arrays get names that the example's own do not have.
 */
function call({ name, entry, inputs, output, scalars, ...options }) {
  const load = Object.fromEntries(
    Object.entries(inputs).map(([key, data]) => [`input_${key}`, data]),
  );

  return runTuned(
    {
      files: [{ name, contents: sourceOf(name) }],
      call: entry,
      arguments: [...Object.keys(load), "output", ...scalars],
      load,
      expect: { output },
      save: { output: {} },
      ...options,
    },
    { hotAfter: 0 },
  );
}

function expectOnBothEngines(kernel) {
  const reference = call({ ...kernel, engine: "reference", sanitize: true });
  expect(reference).toMatchObject({ ending: "exit", diagnostics: [] });
  expect(call({ ...kernel, engine: "fast" })).toEqual(reference);
}

const codesOf = ({ diagnostics }) => diagnostics.map(({ code }) => code);

/** The fixture runner holds `main` to these lines. */
const markedOutput = (name) =>
  [...sourceOf(name).matchAll(/^# stdout: (.*)$/gm)].map(([, line]) => line);

// biome-ignore format: a table
const productSizes = everyNth(2, [[1, 1, 1], [64, 32, 96], [33, 70, 45]]);

describe("gemm.s", () => {
  // A product of two FP16 numbers is exact in FP32, and each sum goes by ascending k.
  const gemm = (a, b) =>
    matrix(a.length, b[0].length, (i, j) =>
      sum32(products(a[i], column(b, j))),
    );

  it.each(productSizes)("is exact at m = %i, n = %i, k = %i", (m, n, k) => {
    const a = drawn(m, k, halves, 1);
    const b = drawn(k, n, halves, 2);
    expectOnBothEngines({
      name: "gemm",
      entry: "gemm",
      inputs: { a: tensor("f16", a), b: tensor("f16", b) },
      output: tensor("f32", gemm(a, b)),
      scalars: [m, n, k],
    });
  });

  it("states the output that its model gives", () => {
    const a = matrix(40, 70, (i, p) => (70 * i + p) % 13);
    const b = matrix(70, 50, (p, j) => (40 * 70 + 50 * p + j) % 13);
    const c = gemm(a, b);
    expect(markedOutput("gemm")).toEqual([
      `first element ${c[0][0]}, last element ${c[39][49]}`,
    ]);
  });
});

describe("gemm-int8.s", () => {
  const nearestEven = (x) =>
    abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x);
  const layer = (x, w, bias, scale) =>
    matrix(x.length, w.length, (i, j) => {
      const total = sum(products(x[i], w[j])) + bias[j];
      return max(-128, min(127, nearestEven(fround(fround(total) * scale))));
    });

  // At a scale of 1/2, a sum that is off by one shows, and half of all sums are ties.
  describe.each([
    { data: "any bytes", low: -128, high: 127, reach: 1e5, scale: 0.0012 },
    { data: "small numbers", low: -3, high: 3, reach: 100, scale: 0.5 },
  ])("on $data", ({ low, high, reach, scale }) => {
    it.each(productSizes)("is exact at m = %i, n = %i, k = %i", (m, n, k) => {
      const x = drawn(m, k, integers(low, high), 3);
      const w = drawn(n, k, integers(low, high), 4);
      const [bias] = drawn(1, n, integers(-reach, reach), 5);
      expectOnBothEngines({
        name: "gemm-int8",
        entry: "gemm_int8",
        inputs: {
          x: tensor("i8", x),
          w: tensor("i8", w),
          bias: tensor("i32", [bias]),
        },
        output: tensor("i8", layer(x, w, bias, fround(scale))),
        scalars: [m, n, k, `f32=${scale}`],
      });
    });
  });

  it("states the output that its model gives", () => {
    // biome-ignore format: a matrix a line
    const y = layer(
      [[10, 20, 30, 41], [90, 60, 30, 3], [120, 127, 125, 110], [-8, -4, 0, 4]],
      [[1, 1, 1, 1], [-3, -1, 1, 3], [1, 1, 1, 1]],
      [0, 0, -300],
      0.5,
    );
    expect(markedOutput("gemm-int8")).toEqual(
      y.map((row) => row.map((n) => String(n).padStart(4)).join(" ")),
    );
  });
});

describe("layer-norm.s", () => {
  const epsilon = 1e-5;

  // Each step rounds to FP32, and each sum goes in order of index.
  function normalised(row, gain, bias) {
    const meanOf = (terms) => fround(sum32(terms) / terms.length);
    const mean = meanOf(row);
    const centred = row.map((x) => fround(x - mean));
    const variance = meanOf(centred.map((x) => fround(x * x)));
    const factor = fround(1 / sqrt(fround(variance + fround(epsilon))));
    return centred.map((x, j) =>
      fround(fround(fround(x * factor) * gain[j]) + bias[j]),
    );
  }

  function kernelAt(m, n) {
    const x = drawn(m, n, floats, 6);
    const [gain, bias] = drawn(2, n, floats, 7);
    const y = x.map((row) => normalised(row, gain, bias));
    return {
      name: "layer-norm",
      entry: "layer_norm",
      inputs: {
        x: tensor("f32", x),
        gain: tensor("f32", [gain]),
        bias: tensor("f32", [bias]),
      },
      output: tensor("f32", y),
      scalars: [m, n, `f32=${epsilon}`],
    };
  }

  // biome-ignore format: a table
  const sizes = sized([[1, 1], [19, 77]], [[1, 1], [19, 77], [150, 3], [8, 1024]]);

  it.each(sizes)("is exact at m = %i, n = %i", (m, n) => {
    expectOnBothEngines(kernelAt(m, n));
  });

  it("traps on a row beyond its limit", () => {
    expect(codesOf(call(kernelAt(1, 1025)))).toEqual(["tile-shape"]);
  });

  it("states the output that its model gives", () => {
    // biome-ignore format: a matrix
    const x = [[1, 2, 3, 5, 9], [10, 20, 30, 50, 90], [1001, 1002, 1003, 1005, 1009], [7, 7, 7, 7, 7]];
    const y = x.map((row) =>
      normalised(row, [1, 1, 1, 1, 2], [0, 0, 0, 10, 0]),
    );
    expect(markedOutput("layer-norm")).toEqual(
      y.map((row) => row.map((n) => n.toFixed(3).padStart(7)).join("")),
    );
  });
});

describe("flash-attention.s", () => {
  /** The definition, in doubles, with all the scores of a query at once. */
  const attention = (q, k, v) =>
    q.map((query) => {
      const d = query.length;
      const scores = k.map((key) => sum(products(query, key)) / sqrt(d));
      const greatest = max(...scores);
      const weights = scores.map((score) => exp(score - greatest));
      return range(d).map(
        (j) => sum(products(weights, column(v, j))) / sum(weights),
      );
    });

  /**
   * An output is a weighted mean of values, so it is off by at most the greatest
   * value times the weights' total error, as a share of their sum. With u = 2^-24:
   *
   * - FP16 moves a weight by 2^-11 of itself, or if it is subnormal by 2^-25. The
   *   sum is at least 1.
   * - A score takes d + 2 roundings, none more than u times `size`, and the
   *   subtractions of maxima add up to twice that. Above and below the line, a
   *   weight is then off by (d + 4) u `size` of itself.
   * - On either side, fewer than 4n + 4 further steps round by u.
   */
  function tolerance(q, k, v) {
    const [n, d] = [k.length, k[0].length];
    const sizes = q.map((query) =>
      max(...k.map((key) => sum(products(query, key).map(abs)))),
    );
    const size = max(...sizes) / sqrt(d);

    const inHalf = 2 ** -11 + n * 2 ** -25;
    const inSingle = 2 * ((d + 4) * size + 4 * n + 4) * 2 ** -24;
    return max(...v.flat().map(abs)) * (inHalf + inSingle);
  }

  const kernelOn = (q, k, v) => ({
    name: "flash-attention",
    entry: "attention",
    inputs: { q: tensor("f16", q), k: tensor("f16", k), v: tensor("f16", v) },
    output: tensor("f32", attention(q, k, v)),
    scalars: [q.length, k.length, k[0].length],
    atol: tolerance(q, k, v),
  });

  // Queries this large give scores that differ by several units, so the fade matters.
  const queries = halves.map((x) => 16 * x);
  const kernelAt = (m, n, d) =>
    kernelOn(
      drawn(m, d, queries, 8),
      drawn(n, d, halves, 9),
      drawn(n, d, halves, 10),
    );

  // biome-ignore format: a table
  const sizes = everyNth(2, [[1, 1, 1], [32, 96, 64], [45, 77, 24]]);

  it.each(sizes)("is within tolerance at m = %i, n = %i, d = %i", (m, n, d) => {
    expectOnBothEngines(kernelAt(m, n, d));
  });

  it.each([
    ["rise beyond the range of exp", (j) => 3 * j],
    ["fall beyond the range of exp", (j) => -3 * j],
    ["all lie far below the zeros of padding", (j) => -200 - (j % 3)],
  ])("is so when the scores %s", (_, scoreOf) => {
    const k = matrix(70, 1, scoreOf);
    expectOnBothEngines(kernelOn([[1]], k, drawn(70, 1, halves, 11)));
  });

  it("traps on a d beyond its limit", () => {
    expect(codesOf(call(kernelAt(1, 1, 65)))).toEqual(["tile-shape"]);
  });

  it("states the output that its model gives", () => {
    const q = [9, 12.5, 31.5, 36].map((x) => [2 * x, -1]);
    const k = range(40).map((j) => [j, j * j]);
    const v = range(40).map((j) => [j, sqrt(j)]);
    expect(markedOutput("flash-attention")).toEqual(
      attention(q, k, v).map(
        ([x, y]) =>
          `sqrt(${x.toFixed(1).padStart(4)}) is about ${y.toFixed(1)}`,
      ),
    );
  });

  const python = "/usr/bin/python3";
  const hasNumPy = spawnSync(python, ["-c", "import numpy"]).status === 0;
  if (!hasNumPy) console.warn("NumPy is not installed, so its test is skipped");

  it.runIf(hasNumPy)("agrees with NumPy, by the steps in the tutorial", () => {
    const [, section] = read("docs/guides/kernels.md").split(
      "## Matrix kernels",
    );
    const listing = (language) =>
      section.split(`\`\`\`${language}\n`)[1].split("```")[0];

    const cwd = mkdtempSync(join(tmpdir(), "linx-"));
    onTestFinished(() => rmSync(cwd, { recursive: true }));
    const numpy = (script) =>
      execFileSync(python, ["-c", script], { cwd, encoding: "utf8" });

    numpy(listing("python"));
    const words = listing("sh")
      .match(/[^\s\\]+/g)
      .slice(1)
      .map((word) => word.replace(/^fixtures/, join(root, "fixtures")));
    const binary = join(root, "apps/cli/bin/linx.cjs");
    const linx = spawnSync(process.execPath, [binary, ...words], { cwd });
    expect(linx.status, String(linx.stderr)).toBe(0);

    const check = `
import numpy
out, want = numpy.load("out.npy"), numpy.load("arrays.npz")["O"]
print(out.dtype, out.shape, abs(out - want).max() < 1e-3)`;
    expect(numpy(check)).toBe("float32 (50, 64) True\n");
  });
});
