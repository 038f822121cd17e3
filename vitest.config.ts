import { defineConfig } from "vitest/config";

/** `scripts/turbo.js` makes this folder. */
const moduleCache = process.env.TEST_MODULE_CACHE;

/**
 * Each simulation reserves so much WebAssembly memory that V8 starts a full garbage collection,
 * and the tests run thousands. With these flags several share one, which halves their cost.
 */
const garbageCollection = [
  "--single-threaded-gc",
  "--no-incremental-marking-task",
  "--no-flush-bytecode",
  "--max-old-space-size=16384",
  "--min-semi-space-size=16",
];

export default defineConfig({
  test: {
    // Compiled modules can be shared only under one root.
    root: import.meta.dirname,
    dir: process.cwd(),
    // No test is timed. This limit only ends one that hangs.
    testTimeout: 300_000,
    // Loading the packages takes longer than most test files do.
    isolate: false,
    execArgv: garbageCollection,
    experimental: {
      fsModuleCache: moduleCache !== undefined,
      fsModuleCachePath: moduleCache,
    },
  },
});
