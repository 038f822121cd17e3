/** The files of a workspace, and what they import. Imports of types count like any other. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";

export const root = join(import.meta.dirname, "..");
export const read = (...path) => readFileSync(join(root, ...path), "utf8");

export const workspaces = ["packages", "apps"]
  .flatMap((top) =>
    readdirSync(join(root, top)).map((name) => `${top}/${name}`),
  )
  .filter((workspace) => existsSync(join(root, workspace, "src")));

/** Each `file` is a path from the folder. */
export function sourcesOf(workspace, folder = "src") {
  if (!existsSync(join(root, workspace, folder))) return [];

  return readdirSync(join(root, workspace, folder), { recursive: true })
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => file.replaceAll(sep, "/"))
    .map((file) => ({ file, text: read(workspace, folder, file) }));
}

/** `target` is as written. If it is relative, `path` is its path from the folder. */
export function importsOf(workspace, folder = "src") {
  const pattern = / from "([^"]+)";|^import "([^"]+)";|\bimport\("([^"]+)"\)/gm;

  return sourcesOf(workspace, folder).flatMap(({ file, text }) =>
    [...text.matchAll(pattern)].map(([, ...choices]) => {
      const target = choices.find(Boolean);
      const path = target.startsWith(".")
        ? posix.join(file, "..", target)
        : undefined;
      return { file, target, path };
    }),
  );
}

/** The groups of files that all reach each other by imports: the strongly connected components. */
export function cyclesOf(workspace) {
  const imports = importsOf(workspace).filter(({ path }) => path);
  const edges = new Map(imports.map(({ file }) => [file, []]));
  for (const { file, path } of imports) edges.get(file).push(path);

  const reach = new Map();
  for (const file of edges.keys()) {
    // A set's loop also visits what is added on the way.
    const reached = new Set([file]);
    for (const each of reached)
      for (const path of edges.get(each) ?? []) reached.add(path);
    reach.set(file, reached);
  }

  return [...reach].flatMap(([file, reached]) => {
    const group = [...reached]
      .filter((other) => reach.get(other)?.has(file))
      .sort();
    return group.length > 1 && group[0] === file ? [group] : [];
  });
}
