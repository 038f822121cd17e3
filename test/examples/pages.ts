/** The listings of README.md and the pages under docs/. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const root = join(import.meta.dirname, "../..");
export const read = (path) => readFileSync(join(root, path), "utf8");

export const pages = [
  "README.md",
  ...readdirSync(join(root, "docs"), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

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
