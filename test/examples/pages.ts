/** The listings of README.md and docs/*.md. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const root = join(import.meta.dirname, "../..");
export const read = (path) => readFileSync(join(root, path), "utf8");

export function pagesIn(folder) {
  return readdirSync(join(root, folder))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `${folder}/${name}`);
}

export const pages = ["README.md", ...pagesIn("docs")];

export const listings = pages.flatMap((page) =>
  [...read(page).matchAll(/^```(\w*)\n(.*?)^```/gms)].map(
    ([, language, text]) => ({ page, language, text }),
  ),
);

/** The first of a page that has these words. */
export function listing(page, words) {
  const found = listings.find(
    (each) => each.page === page && each.text.includes(words),
  );
  if (!found) throw new Error(`${page} has no listing with ${words}`);
  return found.text;
}
