/** Finds in an executable what a user names: a function, an address, or a symbol's data. */
import type { ElfSymbol, Executable } from "@linx/elf";
import { DataError } from "@linx/tensors";

export interface DataSymbol {
  readonly name: string;
  readonly address: number;
  readonly size: number;
  /** Whether the size is only the distance to what follows, for want of a `.size`. */
  readonly isSizeInferred: boolean;
}

/** A global symbol wins over local ones. */
export function findSymbol({ symbols }: Executable, name: string): ElfSymbol {
  const named = symbols.filter(
    (symbol) => symbol.name === name && symbol.section !== "undefined",
  );
  const global = named.find(({ binding }) => binding !== "local");
  const symbol = global ?? named[0];
  if (!symbol) throw new DataError("the program has no such symbol");
  if (global || named.length === 1) return symbol;

  throw new DataError(
    "several files have a local symbol of that name",
    `\`.globl ${name}\` in one of them chooses it`,
  );
}

export function findFunction(executable: Executable, name: string): number {
  const { section, value } = findSymbol(executable, name);
  if (typeof section === "string" || !section.flags.execute)
    throw new DataError("it is not code");
  return Number(value);
}

export function findData(executable: Executable, name: string): DataSymbol {
  const { section, value, size } = findSymbol(executable, name);
  if (
    typeof section === "string" ||
    section.flags.execute ||
    !section.flags.alloc
  )
    throw new DataError("it is not data");

  const address = Number(value);
  const next = executable.symbols
    .filter((other) => other.section === section && other.value > value)
    .reduce(
      (nearest, other) => Math.min(nearest, Number(other.value)),
      section.address + section.size,
    );
  const end = size ? address + size : next;

  const isLoaded = executable.segments.some(
    (segment) =>
      segment.address <= address &&
      address <= end &&
      end <= segment.address + segment.size,
  );
  if (!isLoaded) throw new DataError("it reaches beyond the program's data");
  return { name, address, size: end - address, isSizeInferred: size === 0 };
}
