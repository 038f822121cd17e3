import { join } from "node:path";
import { defineConfig } from "vitest/config";

/** `scripts/turbo.js` makes this folder. */
const moduleCache = process.env.TEST_MODULE_CACHE;

/**
 * An ordinary WebAssembly memory makes V8 start a full garbage collection, as shared-memory.ts
 * explains. With these flags several simulations share one, which halves their cost.
 */
const garbageCollection = [
  "--single-threaded-gc",
  "--no-incremental-marking-task",
  "--no-flush-bytecode",
  "--max-old-space-size=16384",
  "--min-semi-space-size=16",
];

/** Most code is hot for only a moment, so V8 waits ten times as long as usual before it optimises. */
const lateOptimisation = "--interrupt-budget=600000";

export default defineConfig({
  test: {
    // Compiled modules can be shared only under one root.
    root: import.meta.dirname,
    dir: process.cwd(),
    // No test is timed. This limit only ends one that hangs.
    testTimeout: 300_000,
    // Loading the packages takes longer than most test files do.
    isolate: false,
    setupFiles: "test/support/shared-memory.ts",
    // Chevrotain's own single-file build spares each process 700 small modules.
    alias: {
      chevrotain: join(
        import.meta.dirname,
        "node_modules/chevrotain/lib/chevrotain.mjs",
      ),
    },
    execArgv: [...garbageCollection, lateOptimisation],
    experimental: {
      fsModuleCache: moduleCache !== undefined,
      fsModuleCachePath: moduleCache,
    },
  },
});
