import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";

/** A workspace may use only those before it. */
const layers = [
  "packages/isa",
  "packages/diagnostics",
  "packages/numerics",
  "packages/tensors",
  "packages/parser",
  "packages/encoder",
  "packages/reference",
  "packages/elf",
  "packages/assembler",
  "packages/blocks",
  "packages/validator",
  "packages/disassembler",
  "packages/linker",
  "packages/simulator",
  "packages/debugger",
  "packages/runtime",
  "packages/toolchain",
  "apps/language-server",
  "apps/playground",
  "apps/cli",
  "apps/bench",
];

/** It is no workspace, so that a plain install leaves out its dependencies. */
const extension = "apps/vscode";

const root = join(import.meta.dirname, "..");
const read = (...path) => readFileSync(join(root, ...path), "utf8");
const manifestOf = (workspace) => JSON.parse(read(workspace, "package.json"));

function sourcesOf(workspace) {
  return readdirSync(join(root, workspace, "src"), { recursive: true })
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => ({ file, text: read(workspace, "src", file) }));
}

function importsOf(workspace) {
  return sourcesOf(workspace).flatMap(({ file, text }) =>
    [...text.matchAll(/ from "([^"]+)";/g)].map(([, target]) => ({
      file,
      target,
    })),
  );
}

it("every workspace has its layer", () => {
  const workspaces = ["packages", "apps"].flatMap((folder) =>
    readdirSync(join(root, folder)).map((name) => `${folder}/${name}`),
  );
  expect(workspaces.sort()).toEqual([...layers, extension].sort());
});

describe.each(layers)("%s", (workspace) => {
  const { dependencies = {}, devDependencies = {} } = manifestOf(workspace);
  const isLibrary = workspace.startsWith("packages/");

  it("depends only on earlier layers", () => {
    const earlier = layers
      .slice(0, layers.indexOf(workspace))
      .map((layer) => manifestOf(layer).name);
    const ours = Object.keys({ ...dependencies, ...devDependencies }).filter(
      (name) => name.startsWith("@linx/") && name !== "@linx/test-support",
    );
    expect(earlier).toEqual(expect.arrayContaining(ours));
  });

  it("imports exactly what it declares, and as a library nothing of Node's", () => {
    const packages = importsOf(workspace)
      .map(({ target }) => target.replace(/^(@linx\/[\w-]+|[\w-]+)\/.*/, "$1"))
      .filter(
        (target) =>
          !target.startsWith(".") && (isLibrary || !target.startsWith("node:")),
      );
    expect([...new Set(packages)].sort()).toEqual(
      Object.keys(dependencies).sort(),
    );
  });

  it("reaches into no other workspace by path", () => {
    const escapes = importsOf(workspace).filter(({ file, target }) =>
      join("src", file, "..", target).startsWith(".."),
    );
    expect(escapes).toEqual([]);
  });
});

it("no package but the specification asks which dialect it has", () => {
  const askers = layers
    .slice(1)
    .flatMap(sourcesOf)
    .filter(({ text }) => /[!=]== "(manual|llvm)"/.test(text));
  expect(askers.map(({ file }) => file)).toEqual([]);
});
