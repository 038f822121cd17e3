import { type Archive, readArchive } from "@linx/elf";
import type { BuildOptions } from "../options.ts";

/** The members of a thin archive come from `include`, by their paths from where the archive's own name starts. */
export function openArchive(
  name: string,
  bytes: Uint8Array,
  { include }: Pick<BuildOptions, "include">,
): { archive: Archive } | { error: string } {
  const folder = name.slice(
    0,
    Math.max(name.lastIndexOf("/"), name.lastIndexOf("\\")) + 1,
  );
  return readArchive(bytes, (member) => {
    const path = /^(?:[a-z]:)?[/\\]/i.test(member) ? member : folder + member;
    const contents = include?.(path, name)?.contents;
    return typeof contents === "string"
      ? new TextEncoder().encode(contents)
      : contents;
  });
}
