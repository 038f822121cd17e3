// Installs the dependencies if any is missing, so that a fresh clone needs no first step.
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
const isMissing = ([folder, { optional }]) =>
  folder.includes("node_modules/") && !optional && !existsSync(folder);

if (Object.entries(packages).some(isMissing)) {
  console.error("Installing the build tools, which is needed only once.");

  // The flags undo what `npm install --global` passes down to its scripts.
  execSync(
    "npm ci --global=false --prefix . --ignore-scripts --include=dev --no-audit --no-fund",
    { stdio: ["ignore", 2, 2] },
  );
}
