import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { explainCode } from "../packages/explain/src/index.ts";
import { referencePages } from "../packages/explain/src/pages.ts";

const root = join(import.meta.dirname, "..");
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
  const codes = ["packages", "apps"]
    .flatMap((top) =>
      readdirSync(join(root, top)).map((name) => join(root, top, name, "src")),
    )
    .flatMap((src) =>
      readdirSync(src, { recursive: true }).map((file) => join(src, file)),
    )
    .filter((file) => file.endsWith(".ts"))
    .flatMap((file) => [...readFileSync(file, "utf8").matchAll(uses)])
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
