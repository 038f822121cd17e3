/** What may import what: among workspaces, and among the folders and files of each. */
import { posix } from "node:path";
import { describe, expect, it } from "vitest";
import { cyclesOf, importsOf, read, sourcesOf, workspaces } from "./imports.ts";

/** A workspace may use only those before it. */
const layers = [
  "packages/isa",
  "packages/diagnostics",
  "packages/numerics",
  "packages/tensors",
  "packages/parser",
  "packages/encoder",
  "packages/explain",
  "packages/elf",
  "packages/assembler",
  "packages/blocks",
  "packages/tile-model",
  "packages/validator",
  "packages/disassembler",
  "packages/linker",
  "packages/simulator",
  "packages/timing",
  "packages/debugger",
  "packages/runtime",
  "packages/toolchain",
  "apps/language-server",
  "apps/debug-adapter",
  "apps/playground",
  "apps/cli",
  "apps/bench",
];

/**
 * In a workspace with several folders, each may use only those before it. Files directly in `src`
 * are free, unless the row gives them a place as ".". A row may also place a subfolder or one file.
 */
// biome-ignore format: a table
const folderOrders = {
  "packages/isa":         ["rules", "registers", "meaning", "blocks", "tiles", "rules/violations.ts", "encoding",
                           "relocations", "operands", "families", "queries", "shorthands"],
  "packages/encoder":     ["decoding", "matching", "expansion"],
  "packages/blocks":      [".", "recovery", "index.ts"],
  "packages/parser":      ["statement.ts", "lexer", "grammar", "line-cache", "script", "parse.ts"],
  "packages/elf":         ["model.ts", "format", "notes", "read", "write", "archive", "dwarf"],
  "packages/assembler":   ["problems.ts", "sources", "macros", "sections", "expressions", "fixups", "state",
                           "instructions.ts", "directives", "flow", "names", "passes", "."],
  "packages/validator":   ["report", "blocks", "bodies", "dataflow"],
  "packages/linker":      ["input", "resolution", "sections", "layout", "script", "relocations", "output", "."],
  "packages/simulator":   ["state", "system", "linux", "execute", "interpreter", "jit", "observe", "session.ts", "snapshot", "."],
  "packages/debugger":    ["refusal.ts", "travel", "views", ".", "expressions", "index.ts"],
  "packages/toolchain":   ["options.ts", "file-error.ts", "build", "run", "."],
  "apps/language-server": ["analysis", "protocol"],
  "apps/playground":      ["protocol", "styles", "worker", "page/state", "page/hooks", "page/widgets",
                           "page/editor", "page/panels", "page"],
  "apps/cli":             ["host", "build", "run", "debug", "commands", "main.ts", "start"],
};

const maxFilesInFolder = 20;
const maxFilesInCycle = 3;

const manifestOf = (workspace) => JSON.parse(read(workspace, "package.json"));

it("every workspace has its layer", () => {
  expect(workspaces.toSorted()).toEqual(layers.toSorted());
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
      .map(({ target }) =>
        target.replace(/^(@[\w-]+\/[\w-]+|[\w-]+)\/.*/, "$1"),
      )
      .filter(
        (target) =>
          !target.startsWith(".") && (isLibrary || !target.startsWith("node:")),
      );
    expect([...new Set(packages)].sort()).toEqual(
      Object.keys(dependencies).sort(),
    );
  });

  it.each(["src", "test", "browser"])(
    "reaches into no other workspace by path from %s",
    (folder) => {
      const escapes = importsOf(workspace, folder).filter(
        ({ path }) => path && posix.join(folder, path).startsWith(".."),
      );
      expect(escapes).toEqual([]);
    },
  );

  // Turbo knows only of what is declared, and would keep a result after a change to anything else.
  it("declares the workspaces that its tests import", () => {
    const declared = [
      manifestOf(workspace).name,
      ...Object.keys({ ...dependencies, ...devDependencies }),
    ];
    const imported = importsOf(workspace, "test").flatMap(
      ({ target }) => target.match(/^@linx\/[\w-]+/) ?? [],
    );
    expect(imported.filter((name) => !declared.includes(name))).toEqual([]);
  });

  const files = sourcesOf(workspace).map(({ file }) => file);
  const folders = files.map(posix.dirname);

  it("has folders that use only earlier ones", () => {
    const tops = new Set(folders.map((folder) => folder.split("/")[0]));
    tops.delete(".");
    const order = folderOrders[workspace] ?? [...tops].slice(0, 1);
    expect(order, "the row in folderOrders").toEqual(
      expect.arrayContaining([...tops]),
    );

    const backwards = importsOf(workspace).filter(
      ({ file, path }) => path && rankOf(path, order) > rankOf(file, order),
    );
    expect(backwards).toEqual([]);
  });

  it(`has no folder of more than ${maxFilesInFolder} files`, () => {
    const crowded = [...new Set(folders)].filter(
      (folder) =>
        folders.filter((each) => each === folder).length > maxFilesInFolder,
    );
    expect(crowded).toEqual([]);
  });

  it(`has no import cycle of more than ${maxFilesInCycle} files`, () => {
    expect(
      cyclesOf(workspace).filter(({ length }) => length > maxFilesInCycle),
    ).toEqual([]);
  });
});

/** The place in `order` of the file, or else of the nearest folder around it. A free file has none. */
function rankOf(path, order) {
  if (order.includes(path)) return order.indexOf(path);

  const folder = posix.dirname(path);
  if (folder !== ".") return rankOf(folder, order);
  return order.includes(".") ? order.indexOf(".") : undefined;
}

it("no code compares a dialect with a name", () => {
  const askers = layers
    .flatMap((workspace) => sourcesOf(workspace))
    .filter(({ text }) => /[!=]== "(manual|linxv5|llvm|catalog)"/.test(text));
  expect(askers.map(({ file }) => file)).toEqual([]);
});
