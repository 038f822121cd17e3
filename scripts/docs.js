// Writes the generated pages of docs/reference from the specification.
import { mkdirSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const { outputFiles } = await build({
  entryPoints: ["packages/explain/src/pages.ts"],
  bundle: true,
  format: "esm",
  loader: { ".wasm": "dataurl" },
  write: false,
});
const { referencePages } = await import(
  `data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`
);

mkdirSync("docs/reference", { recursive: true });
for (const [name, text] of referencePages())
  writeFileSync(`docs/reference/${name}`, text);
