import { classOf, instructionSet } from "@linx/isa";
import { describe, expect, it, vi } from "vitest";
import { translateBody } from "../../src/fast/lanes/translate.ts";
import { engines } from "../scalar/programs.ts";
import { Random } from "../scalar/random.ts";
import * as accesses from "./models/accesses.ts";
import { reductions, shuffles } from "./models/across-lanes.ts";
import { bitFields } from "./models/bit-fields.ts";
import { branches, hardwareQueues } from "./models/control.ts";
import { betweenFloats, withIntegers } from "./models/conversions.ts";
import {
  floatArithmetic,
  floatFunctions,
  fusedArithmetic,
} from "./models/floats.ts";
import {
  compares,
  selects,
  shiftsAndProducts,
  sumsAndLogic,
} from "./models/integers.ts";
import { prepare } from "./trials.ts";

vi.mock("../../src/fast/lanes/translate.ts", { spy: true });

/** The fast engine leaves a body with one of these to the interpreter. */
const interpreted = /\b(jr|qpush|qpop)\b/;

const subjects = [
  ["sums and logic", 64, sumsAndLogic],
  ["shifts and products", 64, shiftsAndProducts],
  ["compares", 64, compares],
  ["selects", 64, selects],
  ["bit fields", 64, bitFields],
  ["float arithmetic", 64, floatArithmetic],
  ["fused arithmetic", 64, fusedArithmetic],
  ["float functions", 64, floatFunctions],
  ["conversions between floats", 64, betweenFloats],
  ["conversions with integers", 64, withIntegers],
  ["reductions", 64, reductions],
  ["shuffles", 64, shuffles],
  ["shuffles", 16, shuffles],
  ["loads and stores", 64, accesses.loadsAndStores],
  ["atomics", 64, accesses.atomics],
  ["hardware queues", 64, hardwareQueues],
  ["branches", 64, branches],
].map(([subject, lanes, trialsOf]) => ({
  subject,
  lanes,
  trials: [...trialsOf(new Random(lanes))],
}));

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

  it("all have a model, and so do the branches of a body", () => {
    const modelled = new Set(
      subjects.flatMap(({ trials }) => trials).map(({ mnemonic }) => mnemonic),
    );
    const missing = instructionSet("manual")
      .forms.filter((form) => ["lane", "branch"].includes(classOf(form)))
      .map(({ mnemonic }) => mnemonic)
      .filter((mnemonic) => !modelled.has(mnemonic));

    expect(missing).toEqual([]);
  });
});
