// Writes dist/index.d.ts: the library's types, gathered from every workspace into one file.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Extractor, ExtractorConfig } from "@microsoft/api-extractor";

const scratch = resolve(mkdtempSync("dist/types-"));
try {
  declareWorkspaces();
  process.exitCode = gather().succeeded ? 0 : 1;
} finally {
  rmSync(scratch, { recursive: true });
}

function declareWorkspaces() {
  const project = join(scratch, "tsconfig.json");
  const config = {
    extends: resolve("tsconfig.base.json"),
    compilerOptions: {
      noEmit: false,
      noCheck: true,
      declaration: true,
      emitDeclarationOnly: true,
      rootDir: resolve("packages"),
      outDir: scratch,
      paths: { "@linx/*": [resolve("packages/*/src/index.ts")] },
    },
    files: [resolve("packages/toolchain/src/index.ts")],
    include: [],
  };
  writeFileSync(project, JSON.stringify(config));

  const tsc = "node_modules/typescript/bin/tsc";
  execFileSync(process.execPath, [tsc, "-p", project], { stdio: "inherit" });
}

function gather() {
  const entry = join(scratch, "toolchain/src/index.d.ts");
  const compilerOptions = {
    lib: ["es2023"],
    types: [],
    module: "preserve",
    paths: { "@linx/*": [join(scratch, "*/src/index.d.ts")] },
  };
  const config = ExtractorConfig.prepare({
    packageJsonFullPath: resolve("package.json"),
    configObject: {
      projectFolder: resolve("."),
      mainEntryPointFilePath: entry,
      newlineKind: "lf",
      compiler: { overrideTsconfig: { compilerOptions, files: [entry] } },
      dtsRollup: {
        enabled: true,
        untrimmedFilePath: resolve("dist/index.d.ts"),
      },
    },
  });
  return Extractor.invoke(config, {
    messageCallback(message) {
      message.handled = message.logLevel === "info";
    },
  });
}
