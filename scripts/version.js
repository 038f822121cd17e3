// Changesets versions only workspaces. This gives the command's version to the root
// package, which is the one that is published, and to the lock file.
import { readFileSync, writeFileSync } from "node:fs";

const read = (path) => JSON.parse(readFileSync(path, "utf8"));
const write = (path, value) =>
  writeFileSync(path, `${JSON.stringify(value, undefined, 2)}\n`);

const { version } = read("apps/cli/package.json");
write("package.json", { ...read("package.json"), version });

const lock = read("package-lock.json");
for (const folder of ["", "apps/cli"]) lock.packages[folder].version = version;
write("package-lock.json", { ...lock, version });

console.log(`linx-toolchain is at version ${version}`);
