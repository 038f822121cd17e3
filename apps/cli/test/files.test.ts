import {
  appendFileSync,
  linkSync,
  mkdtempSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { checkOutput, readBytes } from "../src/host/files.ts";

const folder = mkdtempSync(join(tmpdir(), "linx-"));
afterAll(() => rmSync(folder, { recursive: true }));

it("never takes for an output an input that has grown since it was read", () => {
  const [input, alias, other] = ["a.s", "b.s", "a.o"].map((name) =>
    join(folder, name),
  );
  writeFileSync(input, "ret\n");
  writeFileSync(other, "ret\n");
  linkSync(input, alias);
  readBytes(input);
  appendFileSync(input, "ret\n");

  expect(() => checkOutput(input, [input])).toThrow("it is also an input");
  expect(() => checkOutput(alias, [input])).toThrow("it is also an input");
  expect(() => checkOutput(other, [input])).not.toThrow();
});
