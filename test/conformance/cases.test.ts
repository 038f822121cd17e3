import { assemble, link, run } from "@linx/toolchain";
import { describe, expect, it } from "vitest";
import { hasReference, reference } from "./reference.ts";

const settings = [1, 8, 64].flatMap((lanes) =>
  ["fast", "reference"].flatMap((engine) =>
    ["forward", "reverse", "random:1", "random:2"].flatMap((schedule) =>
      [false, true].map((sanitize) => ({ lanes, engine, schedule, sanitize })),
    ),
  ),
);

describe.runIf(hasReference).each([
  { name: "saxpy", status: 203, label: "saxpy_body" },
  { name: "dot", status: 227, label: "dot_body" },
  { name: "tile-square", status: 49, label: "store_body" },
])("$name.s", ({ name, status, label }) => {
  const source = () => reference(`cases/${name}.s`);

  it.each(settings)(
    "exits with its status: $engine engine, $lanes lanes, $schedule order, sanitize $sanitize",
    (options) => {
      const files = [{ name, contents: source() }];
      expect(run({ files, ...options })).toMatchObject({
        status,
        diagnostics: [],
      });
    },
  );

  it.each(["fast", "reference"])(
    "does so with its last body in another object, on the %s engine",
    (engine) => {
      const [main, body] = source().split(`\n${label}:`);
      const files = [main, `.globl ${label}\n${label}:${body}`].map(
        (contents, index) => ({
          name: `${index}.o`,
          contents: assemble({ file: { name: `${index}.s`, contents } }).object,
        }),
      );

      const { executable } = link({ files });
      const result = run({ files: [{ name, contents: executable }], engine });
      expect(result).toMatchObject({ status, diagnostics: [] });
    },
  );
});

describe.runIf(hasReference)("matmul.s", () => {
  it.each([
    { engine: "fast", sanitize: false },
    { engine: "reference", sanitize: false },
    { engine: "reference", sanitize: true },
  ])("exits with 136: $engine engine, sanitize $sanitize", (options) => {
    const files = [{ name: "matmul", contents: reference("cases/matmul.s") }];
    expect(run({ files, ...options })).toMatchObject({
      status: 136,
      diagnostics: [],
    });
  });
});
