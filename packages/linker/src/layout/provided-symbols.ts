/** The symbols through which start-up code learns the layout. */

import { groupBy } from "@linx/diagnostics";
import { type Chunk, type Definition, defineAbsolute } from "../input/input.ts";
import {
  chunksOf,
  functionArrays,
  type OutputSection,
  type SectionKind,
} from "../sections/outputs.ts";
import { arrayBounds } from "./constructors.ts";
import type { Layout } from "./layout.ts";

/** Defines those that some file refers to and nothing defines. */
export function provideSymbols(
  undefinedNames: ReadonlySet<string>,
  globals: Map<string, Definition>,
  outputs: readonly OutputSection[],
  layout: Layout,
  got: Chunk,
): void {
  if (undefinedNames.size === 0) return;

  const addresses = providedAddresses(outputs, layout, got);
  for (const name of undefinedNames) {
    const address = addresses.get(name);
    if (address !== undefined && !globals.has(name))
      globals.set(name, defineAbsolute(name, BigInt(address)));
  }
}

function providedAddresses(
  outputs: readonly OutputSection[],
  { segments, programHeaders }: Layout,
  got: Chunk,
): Map<string, number | undefined> {
  const endOf = (...kinds: SectionKind[]): number =>
    outputs
      .filter(({ kind }) => kinds.includes(kind))
      .reduce((end, { address, size }) => Math.max(end, address + size), 0);
  const end = endOf("constants", "code", "data", "zeros");
  const bss = outputs.findLast(({ name }) => name === ".bss");

  const addresses = new Map([
    ["__ehdr_start", programHeaders && segments[0]?.address],
    ["__executable_start", segments[0]?.address],
    ["__etext", endOf("code")],
    ["_etext", endOf("code")],
    ["etext", endOf("code")],
    // There are no indirect functions, so this list is empty.
    ["__rela_iplt_start", got.address],
    ["__rela_iplt_end", got.address],
    ["_GLOBAL_OFFSET_TABLE_", got.address],
    ["_edata", endOf("data")],
    ["edata", endOf("data")],
    ["__bss_start", bss?.address],
    ["_end", end],
    ["end", end],
  ]);

  for (const array of functionArrays) {
    const { start, end } = arrayBounds(array, outputs);
    addresses.set(`__${array}_start`, start);
    addresses.set(`__${array}_end`, end);
  }
  for (const { name, address, size } of enclosable(outputs)) {
    addresses.set(`__start_${name}`, address);
    addresses.set(`__stop_${name}`, address + size);
  }
  return addresses;
}

/** What the program reaches through `__start_NAME` or `__stop_NAME`. */
export function enclosedChunks(
  outputs: readonly OutputSection[],
  isReferenced: (name: string) => boolean,
): Chunk[] {
  const isUsed = ({ name }: OutputSection): boolean =>
    isReferenced(`__start_${name}`) || isReferenced(`__stop_${name}`);
  return enclosable(outputs).filter(isUsed).flatMap(chunksOf);
}

/** The sections that get `__start_NAME` and `__stop_NAME`: the name must be a C identifier, and unique. */
function enclosable(outputs: readonly OutputSection[]): OutputSection[] {
  const named = outputs.filter(({ name }) => /^[a-z_]\w*$/i.test(name));
  return [...groupBy(named, ({ name }) => name).values()]
    .filter((sameName) => sameName.length === 1)
    .flat();
}
