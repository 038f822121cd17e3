import { everyNth } from "@linx/test-support/sizes";
import { describe, expect, it } from "vitest";
import { dialects, engines } from "./programs.ts";
import { subjects, trialsOf } from "./subjects.ts";
import { prepare } from "./trials.ts";

describe.each(dialects)("in the %s dialect", (dialect) => {
  const trialsIn = (subject) => trialsOf(subject, dialect);
  const tried = Object.keys(subjects)
    .map((subject) => ({ subject, trials: trialsIn(subject) }))
    .filter(({ trials }) => trials.length > 0);

  it.each(tried)("both engines match the models of $subject", ({ trials }) => {
    const departuresOn = prepare(everyNth(7, trials), dialect);

    for (const engine of engines)
      expect.soft(departuresOn(engine).slice(0, 10), engine).toEqual([]);
  });
});
