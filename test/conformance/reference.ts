/**
 * Material that the project is checked against, and does not contain: the
 * published catalog, and programs with derived results. LINX_REFERENCE names
 * the folder that holds `catalog/` and `cases/`.
 */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

const folder = process.env.LINX_REFERENCE ?? "";

export const hasReference = existsSync(join(folder, "catalog"));

if (!hasReference) {
  console.warn("Skipped: LINX_REFERENCE names no folder with the catalog.");
}

export function reference(path: string): string {
  return readFileSync(join(folder, path), "utf8");
}
