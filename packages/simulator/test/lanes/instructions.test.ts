import { describe, expect, it, vi } from "vitest";
import { translateBody } from "../../src/jit/lanes/translate.ts";
import { engines } from "../scalar/programs.ts";
import { subjects } from "./subjects.ts";
import { prepare } from "./trials.ts";

vi.mock("../../src/jit/lanes/translate.ts", { spy: true });

/** The fast engine leaves a body with one of these to the interpreter. */
const interpreted = /\b(jr|qpush|qpop)\b/;

describe("lane instructions", () => {
  it.each(subjects)(
    "match the models of $subject on both engines, with $lanes lanes",
    ({ trials, lanes }) => {
      const departuresOn = prepare(trials, lanes);

      translateBody.mockClear();
      for (const engine of engines)
        expect.soft(departuresOn(engine).slice(0, 10), engine).toEqual([]);

      // A body that was left to the interpreter would say nothing of the fast engine.
      const translatable = trials.filter(({ code }) => !interpreted.test(code));
      expect(translateBody.mock.calls.length).toBeGreaterThanOrEqual(
        translatable.length,
      );
    },
  );
});
