import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // No test is timed. This limit only ends one that hangs.
    testTimeout: 300_000,
    // Loading the packages takes longer than most test files do.
    isolate: false,
  },
});
