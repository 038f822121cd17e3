/** The symbols through which start-up code learns the layout. */
import type { Definition, InputFile } from "./input.ts";
import { imageBase, type Layout } from "./layout.ts";
import type { Outputs } from "./output-sections.ts";

/** Defines those that some file refers to and none defines. */
export function provideSymbols(
  files: readonly InputFile[],
  globals: Map<string, Definition>,
  outputs: Outputs,
  layout: Layout,
): void {
  const addresses = providedAddresses(outputs, layout);

  for (const { input } of files) {
    for (const symbol of input.object.symbols) {
      if (symbol.section !== "undefined" || symbol.binding === "local")
        continue;

      const address = addresses.get(symbol.name);
      if (address === undefined || globals.has(symbol.name)) continue;

      const value = BigInt(address);
      globals.set(symbol.name, {
        symbol: { ...symbol, binding: "global", section: "absolute", value },
      });
    }
  }
}

function providedAddresses(
  { standard }: Outputs,
  { code, writable }: Layout,
): Map<string, number> {
  const addresses = new Map([
    ["__ehdr_start", imageBase],
    ["_etext", code.end],
    ["_GLOBAL_OFFSET_TABLE_", standard[".got"].address],
    ["_edata", writable.dataEnd],
    ["__bss_start", Math.max(standard[".bss"].address, writable.dataEnd)],
    ["_end", writable.end],
    ["end", writable.end],
  ]);

  for (const stage of ["preinit", "init", "fini"] as const) {
    const { address, size } = standard[`.${stage}_array`];
    addresses.set(`__${stage}_array_start`, address);
    addresses.set(`__${stage}_array_end`, address + size);
  }
  return addresses;
}
