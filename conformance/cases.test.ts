import { describe, expect, it } from "vitest";
import { assemble, link, run } from "../packages/toolchain/src/index.ts";
import { hasReference, reference } from "./reference.ts";

describe.runIf(hasReference).each([
  { name: "saxpy", status: 203 },
  { name: "dot", status: 227 },
])("$name.s", ({ name, status }) => {
  const source = () => reference(`cases/${name}.s`);

  it.each([
    ["fast", 64],
    ["fast", 8],
    ["reference", 64],
    ["reference", 1],
  ])(
    "exits with its status on the %s engine with %i lanes",
    (engine, lanes) => {
      const files = [{ name, contents: source() }];
      expect(run({ files, engine, lanes })).toMatchObject({
        status,
        diagnostics: [],
      });
    },
  );

  it.each(["fast", "reference"])(
    "does so with its body in another object, on the %s engine",
    (engine) => {
      const label = `${name}_body`;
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
