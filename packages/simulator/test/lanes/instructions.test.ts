import { everyNth } from "@linx/test-support/sizes";
import { describe, expect, it } from "vitest";
import { engines } from "../scalar/programs.ts";
import { subjects } from "./subjects.ts";
import { translatedBodies } from "./translated.ts";
import { prepare } from "./trials.ts";

/** The fast engine leaves a body with one of these to the interpreter. */
const interpreted = /\b(jr|qpush|qpop)\b/;

describe("lane instructions", () => {
  it.each(subjects)(
    "match the models of $subject on both engines, with $lanes lanes",
    ({ trials: all, lanes }) => {
      const trials = everyNth(13, all);
      const departuresOn = prepare(trials, lanes);

      const translated = translatedBodies(() => {
        for (const engine of engines)
          expect.soft(departuresOn(engine).slice(0, 10), engine).toEqual([]);
      });

      const translatable = trials.filter(({ code }) => !interpreted.test(code));
      expect(translated.size).toBeGreaterThanOrEqual(translatable.length);
    },
  );
});
