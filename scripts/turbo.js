// Runs turbo's tasks, and sets their environment in a way that needs no shell.
// `--long` asks for the long sizes of the tests.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const turbo = fileURLToPath(import.meta.resolve("turbo/bin/turbo"));
const words = process.argv.slice(2);

/** The packages' tests share the modules that Vitest compiles. It lasts one run, so it is never stale. */
const moduleCache = mkdtempSync(join(tmpdir(), "linx-modules-"));

const { status } = spawnSync(
  process.execPath,
  [
    turbo,
    "run",
    "--concurrency=3",
    ...words.filter((word) => word !== "--long"),
  ],
  {
    stdio: "inherit",
    env: {
      ...process.env,
      TURBO_TELEMETRY_DISABLED: "1",
      TURBO_NO_UPDATE_NOTIFIER: "1",
      ...(words.includes("--long") && { LINX_LONG: "1" }),
      TEST_HOST: describeHost(),
      TEST_MODULE_CACHE: moduleCache,
    },
  },
);
rmSync(moduleCache, { recursive: true, force: true });
process.exitCode = status ?? 1;

/**
 * Some tests compare us with programs such as gcc, and are skipped without them. So a cached
 * result must not outlive a change of Node, or of a folder on the PATH.
 */
function describeHost() {
  const changes = (process.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => !folder.includes("node_modules") && existsSync(folder))
    .map((folder) => statSync(folder).mtimeMs);
  return [process.version, ...changes].join(" ");
}
