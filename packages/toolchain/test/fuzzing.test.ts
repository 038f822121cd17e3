/**
 * Bad input gives diagnostics, never an exception or a hang.
 * `LINX_SEEDS=5000 npx vitest run fuzzing` tries more inputs of each sort.
 */

import { hasErrors } from "@linx/diagnostics";
import { Random } from "@linx/test-support/random";
import { seedsFor } from "@linx/test-support/sizes";
import { describe, expect, it } from "vitest";
import { assemble, formatDiagnostic, link } from "../src/index.ts";
import * as corpus from "./fuzzing/corpus.ts";
import { subjects } from "./fuzzing/subjects.ts";

const seeds = seedsFor(4, 20);

/** Damage to an input that is refused anyway would test little. */
describe("before it is damaged", () => {
  it.each(corpus.directives.texts)("source %# assembles", (contents) => {
    const file = { name: "a.s", contents };
    const include = corpus.includesOf(contents);
    expect(assemble({ file, include }).diagnostics).toEqual([]);
  });

  it.each(corpus.scripts.texts)(
    "script %# links with the archive",
    (contents) => {
      const files = [
        corpus.programObject,
        { name: "a.a", contents: corpus.archive },
      ];
      const scripts = [{ name: "a.ld", contents }];
      expect(link({ files, scripts }).diagnostics).toEqual([]);
    },
  );
});

describe.each(Object.entries(subjects))("bad %s", (_, { make, feed }) => {
  it.each(seeds)("get diagnostics only, with seed %i", (seed) => {
    for (const { diagnostics, ...results } of feed(make(new Random(seed)))) {
      for (const diagnostic of diagnostics)
        expect(formatDiagnostic(diagnostic)).toMatch(
          /^(error|warning)\[[\w.-]+\]: \S/,
        );

      if (results.object || results.executable)
        expect(hasErrors(diagnostics)).toBe(false);
    }
  });
});
