// Writes the licences of the packages that are bundled: all that are not just for development.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));

const notices = Object.entries(packages)
  .filter(([folder]) => folder.includes("node_modules/"))
  .filter(([, { dev, optional, link }]) => !dev && !optional && !link)
  .map(([folder, entry]) => noticeOf(folder, entry));

writeFileSync(
  "dist/THIRD-PARTY-NOTICES.txt",
  [
    "The files in this folder hold code from these packages.\n",
    ...notices,
  ].join(`\n${"=".repeat(80)}\n`),
);

function noticeOf(folder, { version, license }) {
  const name = folder.split("node_modules/").at(-1);
  const texts = readdirSync(folder)
    .filter((file) => /licen[cs]e|notice/i.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8"));
  if (texts.length === 0) throw new Error(`${name} has no licence file`);

  return [`${name} ${version} (${license})\n`, ...texts].join("\n");
}
