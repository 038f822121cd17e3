/**
 * Walks the specification. Each form must be the subject of a test case, which
 * scalar/instructions.test.ts or lanes/instructions.test.ts runs on both engines
 * against a model, or else be one of the few that are shown here to be refused.
 */
import { classOf, instructionSet, loadBits } from "@linx/isa";
import { describe, expect, it } from "vitest";
import { subjects as laneSubjects } from "./lanes/subjects.ts";
import { build, dialects, engines, exit, run } from "./scalar/programs.ts";
import { subjects, testCasesOf } from "./scalar/subjects.ts";
import { programOf } from "./scalar/test-cases.ts";

const hasRows = ({ rows }) => rows.length > 0;

/** Several forms may share a mnemonic, and one may grow into another, so the bits decide. */
function formsTriedOutsideBodies(dialect) {
  const { forms } = instructionSet(dialect);
  const named = (name) => forms.filter(({ mnemonic }) => mnemonic === name);

  const seen = new Set();
  const testCases = Object.keys(subjects)
    .flatMap((subject) => testCasesOf(subject, dialect))
    .filter(hasRows)
    .filter(({ mnemonic }) => {
      const isEnough = seen.has(mnemonic) && named(mnemonic).length === 1;
      seen.add(mnemonic);
      return !isEnough;
    });
  const { image, symbols } = programOf(testCases, dialect);

  return testCases.flatMap(({ mnemonic }, number) => {
    const address = Number(symbols.get(`instruction${number}`));
    const decoded = image.instructionAt(address).form;
    return named(mnemonic).filter((form) =>
      form.encodeOnly ? hasBitsOf(form, image, address) : form === decoded,
    );
  });
}

/** For a form that is another's second name, and so is never what bits decode to. */
function hasBitsOf({ layout: { size, mask, match } }, image, address) {
  const { bytes, address: start } = image.sectionAt(address);
  const bits = loadBits(bytes, address - start, size);
  return ["low", "high"].every(
    (half) => (bits[half] & mask[half]) === match[half],
  );
}

/** No two of these have one mnemonic. */
function formsTriedInBodies() {
  const mnemonics = new Set(
    laneSubjects
      .flatMap(({ testCases }) => testCases)
      .filter(hasRows)
      .filter(({ code, mnemonic }) => code.includes(mnemonic))
      .map(({ mnemonic }) => mnemonic),
  );
  return instructionSet("manual").forms.filter(
    (form) => isOfBody(form) && mnemonics.has(form.mnemonic),
  );
}

const isOfBody = (form) => ["lane", "branch"].includes(classOf(form));
const isOfSeparatedHeader = ({ mnemonic }) =>
  /^B\.TEXT$|[MV](PAR|SEQ)$/.test(mnemonic);

const refusals = [
  {
    what: "FixPipe, whose operations the manual does not define",
    dialects,
    covers: ({ mnemonic }) => mnemonic === "BSTART.FIXP",
    source: `BSTART.FIXP 0, FP32; ${exit}`,
    message: "has no meaning",
  },
  {
    what: "separated blocks, whose operands it codes in another way",
    dialects: ["llvm"],
    covers: (form) => isOfBody(form) || isOfSeparatedHeader(form),
    source: `BSTART.MSEQ VS8; B.TEXT body; ${exit}; body: c.movi 1, ->t; BSTOP`,
    message: "lane bodies are not supported",
  },
];

describe.each(dialects)("the %s dialect", (dialect) => {
  const refused = refusals.filter((each) => each.dialects.includes(dialect));

  it("has a test case of every form that it does not refuse", () => {
    const tried = new Set([
      ...formsTriedOutsideBodies(dialect),
      ...(dialect === "manual" ? formsTriedInBodies() : []),
    ]);
    const missing = instructionSet(dialect).forms.filter(
      (form) => !tried.has(form) && !refused.some(({ covers }) => covers(form)),
    );

    expect(missing.map((form) => `${form.mnemonic}: ${form.summary}`)).toEqual(
      [],
    );
  });

  it.each(refused)("refuses $what", ({ source, message }) => {
    for (const engine of engines) {
      const { ending } = run(build(source, dialect), { engine });

      expect(ending.finding.message).toContain(message);
    }
  });
});
