import { defineConfig } from "vitest/config";

// No test is timed. This limit only ends one that hangs.
export default defineConfig({ test: { testTimeout: 300_000 } });
