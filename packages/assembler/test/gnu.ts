/** The host's GNU as, as a judge of data directives. */
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

export const isInstalled = ["as", "objcopy"].every((tool) =>
  spawnSync(tool, ["--version"]).stdout?.includes("GNU"),
);
if (!isInstalled)
  console.warn("GNU as is not installed: its comparison is skipped");

/** The bytes of `.data` in hexadecimal. It throws if GNU as objects. */
export function gnuData(text, files = {}) {
  const cwd = mkdtempSync(join(tmpdir(), "linx-gnu-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const [name, contents] of Object.entries(files))
    writeFileSync(join(cwd, name), contents);

  execFileSync("as", ["--no-warn", "-o", "a.o"], { cwd, input: text });
  execFileSync("objcopy", ["-O", "binary", "-j", ".data", "a.o", "a.bin"], {
    cwd,
  });
  return readFileSync(join(cwd, "a.bin")).toString("hex");
}
