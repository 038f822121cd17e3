import { everyNth } from "@linx/test-support/sizes";
import { describe, expect, it } from "vitest";
import { dialects, engines } from "./programs.ts";
import { subjects, testCasesOf } from "./subjects.ts";
import { prepare } from "./test-cases.ts";

describe.each(dialects)("in the %s dialect", (dialect) => {
  const testCasesIn = (subject) => testCasesOf(subject, dialect);
  const tried = Object.keys(subjects)
    .map((subject) => ({ subject, testCases: testCasesIn(subject) }))
    .filter(({ testCases }) => testCases.length > 0);

  it.each(tried)(
    "both engines match the models of $subject",
    ({ testCases }) => {
      const departuresOn = prepare(everyNth(7, testCases), dialect);

      for (const engine of engines)
        expect.soft(departuresOn(engine).slice(0, 10), engine).toEqual([]);
    },
  );
});
