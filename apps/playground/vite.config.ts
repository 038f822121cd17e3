import { defineConfig } from "vite";
import { manual } from "./manual.ts";

/** A busy machine is no cause for a warning. */
const rolldownOptions = { checks: { bundlerTimings: false } };

export default defineConfig({
  // Relative URLs, so that any static host can serve the page under any path.
  base: "./",
  logLevel: "warn",
  plugins: [manual()],
  worker: { rolldownOptions },
  build: {
    outDir: "../../dist/playground",
    emptyOutDir: true,
    assetsDir: "",
    target: "es2023",
    // The first to have `light-dark()`, which is then left as it is written.
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    modulePreload: false,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1024,
    rolldownOptions,
  },
});
