// Installs the dependencies if they are missing, so that a fresh clone needs no first step.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

if (!existsSync("node_modules/esbuild")) {
  console.error("Installing the build tools, which is needed only once.");

  // The flags undo what `npm install --global` passes down to its scripts.
  execSync(
    "npm ci --global=false --prefix . --ignore-scripts --include=dev --no-audit --no-fund",
    { stdio: ["ignore", 2, 2] },
  );
}
