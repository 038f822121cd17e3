import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { explainCode } from "@linx/explain";
import { referencePages } from "@linx/explain/pages";
import { expect, it } from "vitest";
import { root, sourcesOf, workspaces } from "./imports.ts";

const folder = join(root, "docs/reference");

it("docs/reference is as `npm run docs` writes it", () => {
  const pages = referencePages();

  expect(readdirSync(folder).sort()).toEqual([...pages.keys()].sort());
  for (const [name, text] of pages) {
    const written = readFileSync(join(folder, name), "utf8");
    expect(written.split(/\r?\n/), name).toEqual(text.split("\n"));
  }
});

/** An error number of the host, and the attributes of a region of code. */
const otherCodes = ["EINVAL", "rxail"];

it("every diagnostic code in the sources has an explanation", () => {
  const uses =
    /(?:\bcode(?::| =) |\b(?:fileError|error|Trap)\(\s*)"([\w.-]+)"|type (?:Trap)?Code =([^;]+);/g;
  const codes = workspaces
    .flatMap((workspace) => sourcesOf(workspace))
    .flatMap(({ text }) => [...text.matchAll(uses)])
    .flatMap(
      ([, one, union]) => one ?? union.match(/(?<=")[\w-]+(?=")/g) ?? [],
    );

  expect(codes).toEqual(
    expect.arrayContaining(["syntax", "memory", "duplicate-symbol"]),
  );
  const unexplained = codes.filter(
    (code) => !explainCode(code) && !otherCodes.includes(code),
  );
  expect(unexplained).toEqual([]);
});
