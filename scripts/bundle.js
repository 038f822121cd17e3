// Bundles the command and the library. Loaded as one file, they start several times faster.
import { build } from "esbuild";

const shared = {
  bundle: true,
  minify: true,
  target: "es2023",
  loader: { ".s": "text" },
  logLevel: "warning",
};

/** The language server is a file of its own, which no other command has to read. */
const serverApart = {
  name: "server-apart",
  setup({ onResolve }) {
    onResolve({ filter: /^@linx\/language-server$/ }, () => ({
      path: "./lsp.cjs",
      external: true,
    }));
  },
};

await Promise.all([
  build({
    ...shared,
    entryPoints: ["apps/cli/src/main.ts"],
    outfile: "dist/linx.cjs",
    platform: "node",
    format: "cjs",
    plugins: [serverApart],
  }),
  build({
    ...shared,
    entryPoints: ["apps/language-server/src/protocol/server.ts"],
    outfile: "dist/lsp.cjs",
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
