/** The docs travel in the package, so their links must lead somewhere there too. */
import { existsSync } from "node:fs";
import { posix } from "node:path";
import { expect, it } from "vitest";
import { pages, read, root } from "./pages.ts";

const { files } = JSON.parse(read("package.json"));
const packed = ["README.md", "LICENSE", ...files];
const isPacked = (path) =>
  packed.some((entry) => `${path}/`.startsWith(`${entry}/`));

/** Its readers have a clone. */
const forMaintainers = "docs/architecture.md";

const proseOf = (page) => read(page).replace(/^```.*?^```/gms, "");

/** As GitHub names them. */
function anchorsOf(page) {
  return (proseOf(page).match(/(?<=^#+ ).*/gm) ?? []).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

function leadsSomewhere(page, link) {
  const [file, anchor] = link.split("#");
  const target = file ? posix.join(posix.dirname(page), file) : page;
  return (
    existsSync(`${root}/${target}`) &&
    (isPacked(target) || page === forMaintainers) &&
    (anchor === undefined || anchorsOf(target).includes(anchor))
  );
}

it.each(pages)("%s has no broken link", (page) => {
  const links = proseOf(page).match(/(?<=\]\()(?!https?:)[^)\s]+(?=\))/g);
  const broken = (links ?? []).filter((link) => !leadsSomewhere(page, link));
  expect(broken).toEqual([]);
});
