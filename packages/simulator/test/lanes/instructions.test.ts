import { everyNth } from "@linx/test-support/sizes";
import { describe, expect, it } from "vitest";
import { engines } from "../scalar/programs.ts";
import { subjects } from "./subjects.ts";
import { prepare } from "./test-cases.ts";
import { translatedBodies } from "./translated.ts";

/** The fast engine leaves a body with one of these to the interpreter. */
const interpreted = /\b(jr|qpush|qpop)\b/;

describe("lane instructions", () => {
  it.each(subjects)(
    "match the models of $subject on both engines, with $lanes lanes",
    ({ testCases: all, lanes }) => {
      const testCases = everyNth(13, all);
      const departuresOn = prepare(testCases, lanes);

      const translated = translatedBodies(() => {
        for (const engine of engines)
          expect.soft(departuresOn(engine).slice(0, 10), engine).toEqual([]);
      });

      const translatable = testCases.filter(
        ({ code }) => !interpreted.test(code),
      );
      expect(translated.size).toBeGreaterThanOrEqual(translatable.length);
    },
  );
});
