/** The map: why each library member was linked, what was left out, and where the rest went. */
import { groupBy, hex } from "@linx/diagnostics";
import {
  addressOf,
  type Chunk,
  type Definition,
  type Globals,
  type InputFile,
} from "../input/input.ts";
import { isLabel } from "../input/symbol-kinds.ts";
import type { MemoryRegion } from "../script/memory.ts";
import { chunksOf, type OutputSection } from "../sections/outputs.ts";
import { localsOf } from "./symbol-table.ts";

export interface Mapped {
  readonly files: readonly InputFile[];
  readonly chunks: readonly Chunk[];
  readonly outputs: readonly OutputSection[];
  readonly globals: Globals;
  readonly regions: readonly MemoryRegion[];
}

export function writeMap({
  files,
  chunks,
  outputs,
  globals,
  regions,
}: Mapped): string {
  const labels = [...files.flatMap(localsOf), ...globals.values()].filter(
    ({ symbol }) => isLabel(symbol),
  );
  const byChunk = groupBy(
    labels,
    ({ chunk }) => chunk?.replacement?.chunk ?? chunk,
  );
  const absolute = byChunk
    .get(undefined)
    ?.filter(({ symbol }) => symbol.binding !== "local");

  const parts = {
    "Library members": files.flatMap(({ input, neededFor }) =>
      neededFor === undefined ? [] : `${input.name}, for ${neededFor}`,
    ),
    "Sections left out": [
      ...files.flatMap(lostCopiesOf),
      ...chunks.flatMap(describeRemoval),
    ],
    "Memory regions": regions.map(
      ({ name, origin, length, next }) =>
        `${row(origin, length, "")} ${name}, ${next - origin} bytes used`,
    ),
    Layout: [
      `${"Address".padEnd(18)} ${"Size".padStart(10)} ${"Align".padStart(6)} Section, input or symbol`,
      ...outputs
        .filter(({ size }) => size > 0)
        .sort((a, b) => a.address - b.address)
        .flatMap((output) => describeOutput(output, byChunk)),
    ],
    "Absolute symbols": describeSymbols(absolute, ""),
  };

  return Object.entries(parts)
    .filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) => `${title}\n\n${lines.join("\n")}\n`)
    .join("\n");
}

function row(
  address: number | bigint,
  size: number,
  alignment: number | "",
): string {
  const digits = BigInt.asUintN(64, BigInt(address)).toString(16);
  return `0x${digits.padStart(16, "0")} ${hex(size).padStart(10)} ${`${alignment}`.padStart(6)}`;
}

function nameOf({ file, section }: Chunk): string {
  return `${file?.input.name ?? "<linker>"}:(${section.name})`;
}

function lostCopiesOf({ input, chunks }: InputFile): string[] {
  return input.object.sections
    .filter((section) => section.flags.alloc && !chunks.has(section))
    .map(
      ({ name, size, group }) =>
        `${input.name}:(${name}), ${size} bytes: another copy of the COMDAT group ${group}`,
    );
}

function describeRemoval(chunk: Chunk): string[] {
  const { removal, replacement, section } = chunk;
  if (!removal || section.size === 0) return [];

  const into = replacement ? ` into ${nameOf(replacement.chunk)}` : "";
  return [`${nameOf(chunk)}, ${section.size} bytes: ${removal}${into}`];
}

function describeOutput(
  output: OutputSection,
  labels: ReadonlyMap<Chunk | undefined, Definition[]>,
): string[] {
  const inputs = chunksOf(output)
    .filter((chunk) => chunk.section.size > 0 || labels.has(chunk))
    .flatMap((chunk) => [
      `${row(chunk.address, chunk.section.size, chunk.section.alignment)}     ${nameOf(chunk)}`,
      ...describeSymbols(labels.get(chunk), " ".repeat(8)),
    ]);

  const { address, size, alignment, name } = output;
  return [`${row(address, size, alignment)} ${name}`, ...inputs];
}

function describeSymbols(
  definitions: readonly Definition[] = [],
  indent: string,
): string[] {
  return definitions
    .map((definition) => ({
      ...definition.symbol,
      value: addressOf(definition),
    }))
    .sort((a, b) => Number(a.value - b.value))
    .map(({ name, value, size }) => `${row(value, size, "")} ${indent}${name}`);
}
