/**
 * How many wrong results of a run with `expect` come with no diagnostic but the mismatch.
 *
 * `LINX_SEEDS=65 npx vitest run silent-mistakes` tries so many mutants of each kind, and prints the
 * shares and the silent mutants. With `LINX_LIBRARY=/path/dist/index.js` it measures another build.
 */
import { Random } from "@linx/test-support/random";
import { caseCount } from "@linx/test-support/sizes";
import { expect, it } from "vitest";
import { kernels } from "./fuzzing/mutants.ts";
import { kinds, mutantsOf } from "./fuzzing/slips.ts";

const { run } = await import(process.env.LINX_LIBRARY ?? "../src/index.ts");

/** A mutant may loop for ever. */
const maxBlocks = 20_000;

/** What the examples print is held to models elsewhere. The last array of each is checked with `expect`. */
function checkOf(kernel) {
  const [, symbol] =
    [...kernel.contents.matchAll(/^(\w+):\s+\.zero/gm)].at(-1) ?? [];
  if (!symbol) return [];

  const { stdout, saved } = run({
    files: [kernel],
    save: { [symbol]: { type: "u8" } },
  });
  return [{ kernel, stdout, expected: saved }];
}

function outcomeOf({ stdout, expected }, { name, contents }) {
  const result = run({
    files: [{ name, contents }],
    expect: expected,
    maxBlocks,
  });
  const codes = result.diagnostics.map(({ code }) => code);
  if (result.stdout === stdout && !codes.includes("mismatch")) return "right";
  return codes.every((code) => code === "mismatch") ? "silent" : "diagnosed";
}

/** The same mutants for the same count, and none twice. */
function sample(all, count) {
  const random = new Random(1);
  const left = [...all];
  return all
    .slice(0, count)
    .flatMap(() => left.splice(random.below(left.length), 1));
}

function shareOf(trials) {
  const wrong = trials.filter(({ outcome }) => outcome !== "right").length;
  const silent = trials.filter(({ outcome }) => outcome === "silent").length;
  return {
    mutants: trials.length,
    wrong,
    silent,
    percent: Math.round((1000 * silent) / wrong) / 10,
  };
}

it("most slips that give a wrong result get a diagnostic", {
  timeout: 900_000,
}, () => {
  const checks = kernels.flatMap(checkOf);
  for (const check of checks)
    expect(outcomeOf(check, check.kernel)).toBe("right");

  const trials = kinds.flatMap((kind) => {
    const all = checks.flatMap((check) =>
      mutantsOf(check.kernel, kind).map((mutant) => ({ check, mutant })),
    );
    return sample(all, caseCount(4, 40)).map(({ check, mutant }) => ({
      kind,
      place: mutant.place,
      outcome: outcomeOf(check, mutant),
    }));
  });

  if (process.env.LINX_SEEDS) {
    for (const { kind, place, outcome } of trials)
      if (outcome === "silent") console.log(`${kind}: ${place}`);
    const byKind = kinds.map((kind) => [
      kind,
      shareOf(trials.filter((trial) => trial.kind === kind)),
    ]);
    console.table({ ...Object.fromEntries(byKind), all: shareOf(trials) });
  }
  expect(new Set(trials.map(({ kind }) => kind))).toEqual(new Set(kinds));
  expect(shareOf(trials).percent).toBeLessThan(40);
});
