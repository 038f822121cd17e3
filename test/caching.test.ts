/** Turbo reuses a test's result until its inputs change, so all that the test reads must be among them. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { read, root, sourcesOf, workspaces } from "./imports.ts";

/** How a test names something outside its workspace, and what its turbo.json must then say. */
const outside = [
  [/["`/]fixtures["/]/, "$TURBO_ROOT$/fixtures/**"],
  [/["`/]docs["/]/, "$TURBO_ROOT$/docs/**"],
  [/linx\.cjs|\/dist["/]/, "//#bundle"],
];

it.each(workspaces)("%s tells turbo what its tests read", (workspace) => {
  const tests = sourcesOf(workspace, "test").map(({ text }) =>
    text.replace(/\/\*\*.*?\*\//gs, ""),
  );
  const needed = outside
    .filter(([pattern]) => tests.some((text) => pattern.test(text)))
    .map(([, entry]) => entry);

  const { inputs = [], dependsOn = [] } = existsSync(
    join(root, workspace, "turbo.json"),
  )
    ? JSON.parse(read(workspace, "turbo.json")).tasks.test
    : {};
  expect([...inputs, ...dependsOn]).toEqual(expect.arrayContaining(needed));
});
