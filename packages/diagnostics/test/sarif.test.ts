import { expect, it } from "vitest";
import { toSarif } from "../src/index.ts";

const context = {
  tool: { name: "tool", version: "1.0.0" },
  textsOf: (code) => ({ summary: `${code}!`, description: "d", help: "h" }),
  uriOf: (file) => `src/${file}`,
};
const runOf = (...diagnostics) => toSarif(diagnostics, context).runs[0];
const error = (code, labels, more = {}) => ({
  severity: "error",
  code,
  message: "wrong",
  labels,
  ...more,
});
const at = (line, message?) => ({
  location: { file: "a.s", line, column: 3, length: 4, excerpt: "  word" },
  message,
});

it("gives a result its rule, its region and links to its causes", () => {
  const { results, tool } = runOf(
    error("A1", [at(1)]),
    error("A2", [at(7), at(2, "bound [here]")], { help: "use {a}" }),
    error("A1", [at(9)]),
  );

  expect(tool.driver.rules).toMatchObject([
    { id: "A1", shortDescription: { text: "A1!" } },
    { id: "A2", fullDescription: { text: "d" }, help: { text: "h" } },
  ]);
  expect(results.map(({ ruleIndex }) => ruleIndex)).toEqual([0, 1, 0]);
  expect(results[1]).toMatchObject({
    ruleId: "A2",
    level: "error",
    message: { text: "wrong\n[bound \\[here\\]](1)\nhelp: use {{a}}" },
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: "src/a.s" },
          region: { startLine: 7, startColumn: 3, endLine: 7, endColumn: 7 },
        },
      },
    ],
    relatedLocations: [
      { id: 1, physicalLocation: { region: { startLine: 2 } } },
    ],
  });
});

it("names the symbol and the instruction in a binary", () => {
  const location = { file: "a.o", symbol: "main+0x4", excerpt: "BSTOP" };

  expect(runOf(error("A1", [{ location }])).results).toMatchObject([
    {
      message: { text: "wrong, at main+0x4: BSTOP" },
      locations: [
        {
          physicalLocation: { region: { startLine: 1 } },
          logicalLocations: [{ name: "main+0x4" }],
        },
      ],
    },
  ]);
});

it("makes what has no place a failure of the run, and no result", () => {
  expect(runOf(error("file", []))).toMatchObject({
    results: [],
    invocations: [
      {
        executionSuccessful: false,
        toolExecutionNotifications: [{ descriptor: { id: "file" } }],
      },
    ],
  });
  expect(runOf().invocations[0].executionSuccessful).toBe(true);
});
