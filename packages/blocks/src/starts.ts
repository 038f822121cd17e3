import type { ElfFile } from "@linx/elf";
import type { SymbolResolver } from "./symbols.ts";

/**
 * The addresses at which a program's own code begins: its entry point, and `main`
 * unless the program has constructors or start-up code of its own. The runtime's
 * `_start` is weak, and so can be told from a program's.
 */
export function startsOf(file: ElfFile, place: SymbolResolver): number[] {
  const [start, main] = ["_start", "main"].map((wanted) =>
    file.symbols.find(
      ({ name, binding }) => name === wanted && binding !== "local",
    ),
  );
  const startAddress = start && place(start);
  // An executable that was linked only to be checked may have no entry point.
  const entry =
    file.kind === "executable" && file.entry !== 0 ? file.entry : startAddress;

  const isRuntime = start?.binding === "weak" && entry === startAddress;
  const hasConstructors = file.sections.some(
    ({ name, size }) => /^\.(pre)?init_array\b/.test(name) && size > 0,
  );
  const isMainFirst = (entry === undefined || isRuntime) && !hasConstructors;

  return [entry, main && isMainFirst ? place(main) : undefined].filter(
    (address) => address !== undefined,
  );
}
