/** What traps in a body and the sanitizer's reports say. The fixtures pin only their codes and lines. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { formatDiagnostic, run } from "../src/index.ts";

const root = join(import.meta.dirname, "../../../fixtures");
const filesOf = (name) => [
  { name, contents: readFileSync(join(root, name), "utf8") },
];
const sanitize = (name, options) =>
  run({ files: filesOf(`sanitizer/${name}.s`), sanitize: true, ...options });
const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);

describe.each(["fast", "reference"])("a trap on the %s engine", (engine) => {
  const names = readdirSync(join(root, "traps")).filter((name) =>
    name.startsWith("lane-"),
  );
  const noteOf = (name, lanes) =>
    formatDiagnostic(
      run({ files: filesOf(`traps/${name}`), check: false, engine, lanes })
        .diagnostics[0],
    );

  it.each(names.filter((name) => /-[vm](par|seq)-/.test(name)))(
    "in %s names iteration 67",
    (name) => {
      expect(noteOf(name, 64)).toContain(
        "group 1, lane 3 (lc0 = 67, lc1 = 0, lc2 = 0)",
      );
      expect(noteOf(name, 8)).toContain(
        "group 8, lane 3 (lc0 = 67, lc1 = 0, lc2 = 0)",
      );
    },
  );

  it.each(names.filter((name) => /^lane-(reads|writes)-/.test(name)))(
    "in %s names the start of row 1",
    (name) => {
      expect(noteOf(name, 4)).toContain(
        "group 2, lane 0 (lc0 = 0, lc1 = 1, lc2 = 0)",
      );
    },
  );
});

describe("a report of the sanitizer", () => {
  const wordsOf = ({ diagnostics: [{ message, labels }] }) => [
    message,
    ...labels.map((label) => label.message),
  ];

  it.each(["forward", "reverse"])(
    "shows both accesses of a race in %s order",
    (schedule) => {
      expect(
        wordsOf(sanitize("races/row-loads-the-row-before", { schedule })),
      ).toEqual([
        "two parallel groups race on table+0x100",
        "stored by group 0, lane 0 (lc0 = 0, lc1 = 0, lc2 = 0)",
        "loaded by group 1, lane 0 (lc0 = 0, lc1 = 1, lc2 = 0)",
        "in this MPAR block",
      ]);
    },
  );

  it("shows both lanes of a dependence", () => {
    expect(wordsOf(sanitize("lanes/exchange-through-scratch"))).toEqual([
      "one lane loads ts+0x4, and another lane of its group stores it",
      "loaded by group 0, lane 0 (lc0 = 0, lc1 = 0, lc2 = 0)",
      "stored by group 0, lane 1 (lc0 = 1, lc1 = 0, lc2 = 0)",
      "in this VPAR block",
    ]);
  });

  it("shows the first unwritten byte, and who made its tile", () => {
    expect(
      wordsOf(sanitize("unwritten/tail-of-an-input", { lanes: 8 })),
    ).toEqual([
      "this load reads ta+0xfc, which nothing has written",
      "loaded by group 7, lane 7 (lc0 = 63, lc1 = 0, lc2 = 0)",
      "in this VPAR block",
      "the tile was made here",
    ]);
  });

  it("shows the lane of a block that has since committed", () => {
    const options = { sanitize: false, sanitizeScalarOverlap: true, lanes: 2 };
    expect(
      wordsOf(sanitize("scalar-overlap/kernel-then-scalar-load", options)),
    ).toEqual([
      "a memory block and a scalar block both reach table+0x8",
      "loaded by a scalar block",
      "stored by group 1, lane 0 (lc0 = 2, lc1 = 0, lc2 = 0)",
      "in this MSEQ block",
    ]);
  });

  it("names no lane for what a group does once", () => {
    expect(wordsOf(sanitize("races/every-pair-is-reported"))).toContain(
      "stored by group 1 as a whole (from lc0 = 0, lc1 = 1, lc2 = 0)",
    );
  });

  it("names a byte of the stack by the nearest input", () => {
    const [file] = filesOf("sanitizer/races/one-byte-in-common.s");
    const files = [
      { ...file, contents: file.contents.replace("[s0]", "[sp]") },
    ];

    expect(wordsOf(run({ files, sanitize: true }))[0]).toMatch(
      /on 0x\w+3 \(ri0\+0x3\)$/,
    );
  });

  it("goes out as it is found, and the program goes on", () => {
    const events = [];
    const result = run({
      files: filesOf("lanes/lanes-move-in-lock-step.s"),
      sanitize: true,
      onDiagnostic: ({ code }) => events.push(code),
      onOutput: (stream) => events.push(stream),
    });

    expect(events).toEqual(["lane-dependence", "stdout"]);
    expect(result).toMatchObject({ ending: "exit", status: 6 });
  });

  it("is silenced by allowing its code, and no other is", () => {
    const name = "races/group-loads-the-output-of-another";

    expect(codes(sanitize(name, { allow: ["A7.11"] }))).toEqual(["unwritten"]);
    expect(codes(sanitize(name, { allow: ["unwritten"] }))).toEqual(["A7.11"]);
  });
});
