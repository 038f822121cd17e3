import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { referencePages } from "@linx/explain/pages";
import { expect, it } from "vitest";
import { root } from "./imports.ts";

const folder = join(root, "docs/reference");

it("the generated pages are as `npm run docs` writes them", () => {
  const pages = referencePages();
  const generated = readdirSync(folder).filter((name) =>
    readFileSync(join(folder, name), "utf8").startsWith("<!-- Generated"),
  );

  expect(generated.sort()).toEqual([...pages.keys()].sort());
  for (const [name, text] of pages) {
    const written = readFileSync(join(folder, name), "utf8");
    expect(written.split(/\r?\n/), name).toEqual(text.split("\n"));
  }
});
