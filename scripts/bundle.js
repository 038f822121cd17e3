// Bundles the command and the library. Loaded as one file, they start several times faster.
// `npm run bundle -- --readable` keeps the names, for a profiler.
import { mkdirSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { build as buildPage } from "vite";

const shared = {
  bundle: true,
  minify: !process.argv.includes("--readable"),
  // This inlines constants, so a profile of the readable bundle is true of the real one.
  minifySyntax: true,
  target: "es2023",
  loader: { ".s": "text", ".wasm": "dataurl" },
  logLevel: "warning",
  write: false,
};

const forNode = {
  ...shared,
  platform: "node",
  format: "cjs",
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  // A cached script has `require`, and no `import()`.
  supported: { "dynamic-import": false },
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

/** So is the module `name`, which is read when its one function is first called. */
function apart(name, exported) {
  const namespace = `${name}-apart`;
  return {
    name: namespace,
    setup({ onResolve, onLoad }) {
      onResolve({ filter: new RegExp(`^\\./${name}\\.ts$`) }, () => ({
        path: name,
        namespace,
      }));
      onResolve({ filter: /^/, namespace }, ({ path }) => ({
        path,
        external: true,
      }));
      onLoad({ filter: /^/, namespace }, () => ({
        contents: `export const ${exported} = (input) => require("./${name}.cjs").${exported}(input);`,
      }));
    },
  };
}

const start = "apps/cli/src/start";

const bundles = await Promise.all([
  build({
    ...forNode,
    entryPoints: {
      linx: `${start}/launch.ts`,
      as: `${start}/as.ts`,
      ld: `${start}/ld.ts`,
      run: `${start}/run.ts`,
      all: `${start}/all.ts`,
      lsp: "apps/language-server/src/protocol/server.ts",
      demangler: "packages/diagnostics/src/demangler.ts",
      unzip: "apps/cli/src/run/unzip.ts",
    },
    plugins: [
      serverApart,
      apart("demangler", "runDemangler"),
      apart("unzip", "zipMembers"),
    ],
  }),
  build({
    ...shared,
    entryPoints: ["packages/toolchain/src/index.ts"],
    outfile: "dist/index.js",
    format: "esm",
  }),
]);

mkdirSync("dist", { recursive: true });
for (const { path, text } of bundles.flatMap((each) => each.outputFiles))
  writeFileSync(path, inAscii(text));

await buildPage({ root: "apps/playground" });

/** The command reads its bundles a byte a character, and esbuild leaves regular expressions as they are. */
function inAscii(code) {
  return code.replace(
    /[\u0080-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
