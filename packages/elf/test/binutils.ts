import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "vitest";

export const isInstalled = (tool) => !spawnSync(tool, ["--version"]).error;

/** Runs a command among these files, and gives the file `output` that it makes. */
export function outputOf(command, files) {
  const folder = mkdtempSync(join(tmpdir(), "linx-elf-"));
  try {
    for (const { name, bytes } of files)
      writeFileSync(join(folder, name), bytes);

    const [tool, ...words] = command;
    const { status, stderr } = spawnSync(tool, words, {
      cwd: folder,
      encoding: "utf8",
    });
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    return new Uint8Array(readFileSync(join(folder, "output")));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
