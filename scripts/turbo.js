// Runs turbo with its telemetry and update check off, in a way that needs no shell.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const turbo = fileURLToPath(import.meta.resolve("turbo/bin/turbo"));
const { status } = spawnSync(
  process.execPath,
  [turbo, "run", "--concurrency=2", ...process.argv.slice(2)],
  {
    stdio: "inherit",
    env: {
      ...process.env,
      TURBO_TELEMETRY_DISABLED: "1",
      TURBO_NO_UPDATE_NOTIFIER: "1",
    },
  },
);
process.exitCode = status ?? 1;
