// Bundles the command and the library. Loaded as one file, they start several times faster.
import { build } from "esbuild";

const shared = {
  bundle: true,
  minify: true,
  target: "es2023",
  loader: { ".s": "text" },
  logLevel: "warning",
};

await Promise.all([
  build({
    ...shared,
    entryPoints: ["apps/cli/src/main.ts"],
    outfile: "dist/linx.cjs",
    platform: "node",
    format: "cjs",
  }),
  build({
    ...shared,
    entryPoints: ["packages/toolchain/src/index.ts"],
    outfile: "dist/index.js",
    format: "esm",
  }),
]);
