// Finishes `changeset version`, which knows only workspaces. The root is the package that is
// published, so the command's new version and its changelog entry are carried over to there.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";

const read = (path) => JSON.parse(readFileSync(path, "utf8"));
const write = (path, value) =>
  writeFileSync(path, `${JSON.stringify(value, undefined, 2)}\n`);

const { version } = read("apps/cli/package.json");
write("package.json", { ...read("package.json"), version });

const lock = read("package-lock.json");
for (const folder of ["", "apps/cli"]) lock.packages[folder].version = version;
write("package-lock.json", { ...lock, version });

const fresh = "apps/cli/CHANGELOG.md";
if (existsSync(fresh)) {
  const entries = [fresh, "CHANGELOG.md"].map((path) =>
    readFileSync(path, "utf8").replace(/^# .*\n+/, ""),
  );
  writeFileSync("CHANGELOG.md", ["# Changelog\n", ...entries].join("\n"));
  rmSync(fresh);
}

console.log(`linx-toolchain is at version ${version}`);
