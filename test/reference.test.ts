import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { referencePages } from "@linx/explain/pages";
import { expect, it } from "vitest";
import { root } from "./imports.ts";

const folder = join(root, "docs/reference");

it("docs/reference is as `npm run docs` writes it", () => {
  const pages = referencePages();

  expect(readdirSync(folder).sort()).toEqual([...pages.keys()].sort());
  for (const [name, text] of pages) {
    const written = readFileSync(join(folder, name), "utf8");
    expect(written.split(/\r?\n/), name).toEqual(text.split("\n"));
  }
});
