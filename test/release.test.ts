import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";

const root = join(import.meta.dirname, "..");
const read = (...path) => readFileSync(join(root, ...path), "utf8");

it("the package has the version of its command, as `npm run release` leaves it", () => {
  const { version } = JSON.parse(read("apps/cli/package.json"));
  expect(JSON.parse(read("package.json")).version).toBe(version);
});

it("the changelog begins with that version", () => {
  const { version } = JSON.parse(read("package.json"));
  expect(read("CHANGELOG.md").match(/^## (.*)/m)[1]).toBe(version);
});

it("every changeset names @linx/cli, whose version is the package's", () => {
  const strays = readdirSync(join(root, ".changeset"))
    .filter((name) => name.endsWith(".md"))
    .filter(
      (name) =>
        !/^---\n"@linx\/cli": (?:major|minor|patch)\n---\n/.test(
          read(".changeset", name),
        ),
    );
  expect(strays).toEqual([]);
});

it("the lock file names no registry", () => {
  expect(read("package-lock.json")).not.toMatch(/"resolved": "https?:/);
});
