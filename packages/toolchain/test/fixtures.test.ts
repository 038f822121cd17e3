/** Runs every `.s` file under `fixtures/`. Its README says how a file states what it expects. */

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sized } from "@linx/test-support/sizes";
import { describe, expect, it } from "vitest";
import { assemble, check, link, run } from "../src/index.ts";
import { runTuned } from "../src/run.ts";

const root = join(import.meta.dirname, "../../../fixtures");
const read = (name) => ({
  name,
  contents: readFileSync(join(root, name), "utf8"),
});

const valuesOf = ({ contents }, key) =>
  [...contents.matchAll(new RegExp(`^# ${key}:(?: (.*))?$`, "gm"))].map(
    ([, value = ""]) => value,
  );

const markPattern = /(?<=\S.*)# (error|warning|trap|sanitizer): ([\w.-]+)/g;

/** `file:line severity code`, for each line that ends in a comment such as `# error: A14`. */
function marksOf(files, kinds) {
  return files.flatMap(({ name, contents }) =>
    contents
      .split("\n")
      .flatMap((line, index) =>
        [...line.matchAll(markPattern)]
          .filter(([, kind]) => kinds.includes(kind))
          .map(
            ([, kind, code]) =>
              `${name}:${index + 1} ${kind === "warning" ? kind : "error"} ${code}`,
          ),
      ),
  );
}

const summaries = (diagnostics) =>
  diagnostics.map(
    ({ severity, code, labels: [{ location }] }) =>
      `${location.file}:${location.line} ${severity} ${code}`,
  );

/** One for each place, since a file with no line table has its repeats folded. */
const codes = (diagnostics) =>
  diagnostics
    .flatMap(({ code, notes = [] }) => {
      const [, more = 0] = /in (\d+) more place/.exec(notes.join()) ?? [];
      return Array(1 + Number(more)).fill(code);
    })
    .sort();

const schedules = sized(["forward"], ["forward", "reverse", "random:1"]);
const separatedHeader = /^[^#\n]*\b(B\.TEXT|[VM](PAR|SEQ))\b/im;

const fixtures = readdirSync(root, { recursive: true })
  .filter((name) => name.endsWith(".s") && !name.startsWith("project"))
  .sort()
  .map(read);
const companions = (file) =>
  valuesOf(file, "with").map((name) => join(file.name, "..", name));
const secondary = new Set(fixtures.flatMap(companions));

describe.each(fixtures.filter(({ name }) => !secondary.has(name)))(
  "$name",
  (file) => {
    const files = [file, ...companions(file).map(read)];
    const [status] = valuesOf(file, "exit");
    const [dialects = "manual"] = valuesOf(file, "dialects");
    const traps = marksOf(files, ["trap"]);
    const reports = marksOf(files, ["sanitizer"]);
    const statics = marksOf(files, ["error", "warning"]);

    it("states what it expects", () => {
      expect(
        [status, ...traps, ...statics, ...valuesOf(file, "legal")].filter(
          Boolean,
        ),
      ).not.toEqual([]);
    });

    describe.each(dialects.split(" "))("in the %s dialect", (dialect) => {
      const { diagnostics } = check({ files, dialect });

      it("gets the diagnostics that it marks", () => {
        expect(summaries(diagnostics).sort()).toEqual(statics.toSorted());
      });

      const objects = files.map((source) => ({
        name: `${source.name}.o`,
        contents: assemble({ file: source, dialect, check: false }).object,
      }));
      if (objects.every(({ contents }) => contents)) {
        it("gets the same as objects, and as an executable", () => {
          expect(codes(check({ files: objects }).diagnostics)).toEqual(
            codes(diagnostics),
          );

          const { executable } = link({ files: objects, check: false });
          const linked = executable
            ? check({ files: [{ name: "a.out", contents: executable }] })
            : { diagnostics };
          expect(codes(linked.diagnostics)).toEqual(codes(diagnostics));
        });
      }

      if (status === undefined && traps.length === 0) return;
      const [words = ""] = valuesOf(file, "arguments");
      const [ownLanes] = valuesOf(file, "lanes").map(Number);
      const options = {
        files,
        dialect,
        check: false,
        maxBlocks: 1e6,
        arguments: words.split(" ").filter(Boolean),
        lanes: ownLanes,
      };
      const outcome = {
        status: status && Number(status),
        stdout: valuesOf(file, "stdout")
          .map((line) => `${line}\n`)
          .join(""),
      };

      it("runs as it says, and alike on both engines", () => {
        const reference = runTuned({ ...options, engine: "reference" }, {});

        expect(summaries(reference.diagnostics)).toEqual(traps);
        expect(reference).toMatchObject(outcome);
        for (const hotAfter of sized([0], [0, 2]))
          expect(runTuned(options, { hotAfter })).toEqual(reference);
      });

      const sanitized = {
        ...options,
        sanitize: true,
        sanitizeScalarOverlap: valuesOf(file, "sanitize").includes(
          "scalar-overlap",
        ),
      };
      const isTestOfSanitizer =
        reports.length > 0 || file.name.startsWith("sanitizer");
      const hasKernel = files.some(({ contents }) =>
        separatedHeader.test(contents),
      );

      if (isTestOfSanitizer) {
        it.each(schedules)(
          "gets the reports that it marks, in %s order",
          (schedule) => {
            const ordered = { ...sanitized, schedule };
            const result = run({ ...ordered, engine: "reference" });

            expect(runTuned(ordered, { hotAfter: 0 })).toEqual(result);
            expect(summaries(result.diagnostics).sort()).toEqual(
              [...reports, ...traps].sort(),
            );
            if (schedule === "forward") expect(result).toMatchObject(outcome);
          },
        );
      } else if (
        (hasKernel || file.name.startsWith("runtime")) &&
        traps.length === 0
      ) {
        it("gets no report from the sanitizer", () => {
          expect(runTuned(sanitized, { hotAfter: 0 })).toMatchObject({
            ...outcome,
            diagnostics: [],
          });
        });
      }

      if (!/^(examples|rules.guarantees)/.test(file.name) || traps.length > 0)
        return;
      it.each(ownLanes ? [ownLanes] : sized([8], [1, 8, 64]))(
        "runs so with %i lanes, in every order",
        (lanes) => {
          for (const schedule of schedules) {
            expect(
              run({ ...options, lanes, schedule }),
              schedule,
            ).toMatchObject({ ...outcome, diagnostics: [] });
          }
        },
      );
    });
  },
);
