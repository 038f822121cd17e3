/**
 * What the validator passes, the simulator does not stop for a reason that was plain before the run.
 * `LINX_SEEDS=200 npx vitest run mutation` tries more mutants of each kernel.
 */

import { allRules } from "@linx/isa";
import { Random } from "@linx/test-support/random";
import { seedsFor } from "@linx/test-support/sizes";
import { describe, expect, it } from "vitest";
import { run } from "../src/index.ts";
import { kernels, mutateObject, mutateSource } from "./fuzzing/mutants.ts";

const seeds = seedsFor(1, 2);

/**
 * Whether these are broken may turn on the values in registers, or on the path that a run takes.
 * A run also finds a `bad-target` by returning, by entering a handler or by falling off the code.
 */
const turnOnTheRun =
  `A6.9 A6.10 A7.9 A7.10 A8.8 A8.9 A9.6 A9.7 A9.8 A9.9 A9.10 A10.5 B7 B15 B16
  bad-target tile-size tile-type tile-shape tile-layout`.split(/\s+/);

function isStatic({ code }) {
  return (
    allRules()[code]?.kinds.includes("static") && !turnOnTheRun.includes(code)
  );
}

/** Enough for the longest kernel. A mutant may well loop for ever. */
const maxBlocks = 10_000;

function staticTrapsOf(file, options) {
  const { ending, diagnostics } = run({ files: [file], maxBlocks, ...options });
  return ending === "trap" ? diagnostics.slice(-1).filter(isStatic) : [];
}

describe.each([
  ["source", mutateSource],
  ["object", mutateObject],
])("with the %s mutated", (_, mutate) => {
  const mutantOf = (kernel, seed) =>
    mutate(new Random(seed * kernels.length + kernels.indexOf(kernel)), kernel);

  it("some kernel that is run unchecked does break a static rule", () => {
    const breaks = (kernel) =>
      staticTrapsOf(mutantOf(kernel, 0), { check: false }).length > 0;
    expect(kernels.some(breaks)).toBe(true);
  });

  describe.each(kernels)("$name", (kernel) => {
    it.each(seeds)(
      "is refused, or breaks no static rule, with seed %i",
      (seed) => {
        expect(staticTrapsOf(mutantOf(kernel, seed))).toEqual([]);
      },
    );
  });
});
