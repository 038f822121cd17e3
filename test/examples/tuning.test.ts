/** The guide to tuning, and the commands and files around `--cycles`. */
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { afterAll, describe, expect, it } from "vitest";
import { run } from "../../dist/index.js";
import { listings, read } from "./pages.ts";
import { Stage } from "./stage.ts";

const stage = new Stage();
afterAll(() => rmSync(stage.folder, { recursive: true }));

const gemm = "fixtures/tuning/gemm.s";
const files = [{ name: gemm, contents: read(gemm) }];
const guide = listings.filter(({ page }) => page === "docs/guides/cycles.md");

it("the guide's commands print what it shows", () => {
  let printed = [];
  for (const { language, text } of guide) {
    const lines = text.trimEnd().split("\n");
    if (language === "sh") {
      const results = lines.map((line) => stage.run(line));
      for (const { status, stderr } of results) expect(status, stderr).toBe(0);
      printed = (results.at(-1).stdout + results.at(-1).stderr).split("\n");
    } else {
      expect(printed).toEqual(expect.arrayContaining(lines));
    }
  }

  const { traceEvents } = JSON.parse(
    readFileSync(stage.at("timeline.json"), "utf8"),
  );
  const tracks = traceEvents.filter(({ name }) => name === "thread_name");
  expect(tracks.map(({ args }) => args.name)).toEqual([
    "load",
    "cube",
    "acccvt",
    "store",
  ]);
  // Each of 8 columns of tiles has 8 products, with two loads each, and then an ACCCVT and a store.
  expect(traceEvents.filter(({ ph }) => ph === "X")).toHaveLength(
    8 * (8 * 3 + 2),
  );
});

it.each([{}, { ALIGN: 256, TILE_M: 64, TILE_NK: 128 }])(
  "its kernel multiplies rightly with %o",
  (symbols) => {
    const a = Float32Array.from({ length: 40 * 512 }, (_, at) => (at % 7) - 3);
    const b = Float32Array.from(
      { length: 512 * 512 },
      (_, at) => (at % 11) - 5,
    );
    const c = new Float32Array(40 * 512).map((_, at) => {
      const [row, column] = [at - (at % 512), at % 512];
      let sum = 0;
      for (let k = 0; k < 512; k++) sum += a[row + k] * b[512 * k + column];
      return sum;
    });
    const load = {
      a: { type: "f16", values: a },
      b: { type: "f16", values: b },
    };
    expect(run({ files, symbols, load, expect: { c } }).diagnostics).toEqual(
      [],
    );
  },
);

it("the model's page has every parameter, with its default", () => {
  const rows = read("docs/reference/timing.md").matchAll(
    /^\| `(\w+)` \| ([\d.]+) \|/gm,
  );
  const documented = Object.fromEntries(
    [...rows].map(([, name, value]) => [name, Number(value)]),
  );
  expect(documented).toEqual(run({ files, cycles: true }).cycles.machine);
});

describe("the command", () => {
  const { cycles } = run({ files, cycles: true });
  const save = (name, document) =>
    writeFileSync(stage.at(name), `\ufeff${JSON.stringify(document)}\r\n`);
  save("a.json", { cycles });

  it("calls a difference under 10% too close to tell", () => {
    save("b.json", { cycles: { ...cycles, total: 1.09 * cycles.total } });
    expect(stage.run("linx compare a.json b.json").stdout).toContain(
      "too close to tell",
    );
  });

  it.each([
    [{ diagnostics: [] }, "b.json has no estimate of cycles"],
    [
      { cycles, diagnostics: [{ severity: "error", message: "trapped" }] },
      "the run of b.json failed: trapped",
    ],
  ])("compares only whole runs %#", (document, message) => {
    save("b.json", document);
    const { status, stderr } = stage.run("linx compare a.json b.json");
    expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
  });

  it("names a parameter that the machine lacks", () => {
    save("odd.json", { lineByte: 64 });
    const { status, stderr } = stage.run(`linx run ${gemm} --machine odd.json`);
    expect([status, stderr]).toEqual([
      2,
      expect.stringContaining("`lineByte`"),
    ]);
  });
});
