import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const root = join(import.meta.dirname, "../../fixtures");

/** With no comments, where damage would be wasted. */
export function fixturesIn(folder) {
  return readdirSync(join(root, folder), { recursive: true })
    .filter((name) => name.endsWith(".s"))
    .sort()
    .map((name) => ({
      name,
      contents: readFileSync(join(root, folder, name), "utf8")
        .replace(/(^|[ \t]+)#( .*)?$/gm, "")
        .replace(/\n+/g, "\n"),
    }));
}
