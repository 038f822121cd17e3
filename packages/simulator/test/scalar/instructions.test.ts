import { classOf, instructionSet } from "@linx/isa";
import { describe, expect, it } from "vitest";
import { dialects, engines } from "./programs.ts";
import { subjects, trialsOf } from "./subjects.ts";
import { prepare } from "./trials.ts";

const withoutModel = [
  // These change every register, and are in frames.test.ts.
  ...["FENTRY", "FEXIT", "FRET.RA", "FRET.STK"],
  // These stop the program or do nothing, and are in stops.test.ts.
  ...["ebreak", "c.ebreak", "B.HINT"],
  // No host function rounds this exactly: the numerics and a fixture test it.
  "fexp",
  // These move state that no register shows, and are in ../system/contexts.test.ts.
  ...["ESAVE", "ERCOV"],
];

describe.each(dialects)("in the %s dialect", (dialect) => {
  const trialsIn = (subject) => trialsOf(subject, dialect);
  const tried = Object.keys(subjects)
    .map((subject) => ({ subject, trials: trialsIn(subject) }))
    .filter(({ trials }) => trials.length > 0);

  it.each(tried)("both engines match the models of $subject", ({ trials }) => {
    const departuresOn = prepare(trials, dialect);

    for (const engine of engines)
      expect.soft(departuresOn(engine).slice(0, 10), engine).toEqual([]);
  });

  it("every common and floating-point form has a model", () => {
    const modelled = new Set(
      tried
        .flatMap(({ trials }) => trials)
        .filter(({ rows }) => rows.length > 0)
        .map(({ mnemonic }) => mnemonic),
    );
    const missing = instructionSet(dialect)
      .forms.filter((form) => ["common", "float"].includes(classOf(form)))
      .map(({ mnemonic }) => mnemonic)
      .filter((name) => !modelled.has(name) && !withoutModel.includes(name));

    expect(missing).toEqual([]);
  });
});
