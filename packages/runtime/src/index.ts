import type { DialectName } from "@linx/isa";
import type { LibraryMember } from "@linx/linker";

export function runtimeLibrary(_: DialectName): LibraryMember[] {
  return [];
}
