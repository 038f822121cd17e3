/** Finds in an executable what a user names: a function, an address, or a symbol's data. */
import { isNameOf } from "@linx/diagnostics";
import type { ElfSymbol, Executable } from "@linx/elf";
import { DataError } from "@linx/tensors";

export interface DataSymbol {
  readonly name: string;
  readonly address: number;
  readonly size: number;
  /** Whether the size is only the distance to what follows, for want of a `.size`. */
  readonly isSizeInferred: boolean;
}

/** By its raw name, or failing that by a C++ name, which several symbols may share. */
export function symbolsNamed(
  symbols: readonly ElfSymbol[],
  name: string,
): ElfSymbol[] {
  const defined = symbols.filter(({ section }) => section !== "undefined");
  const exact = defined.filter((symbol) => symbol.name === name);
  return exact.length > 0
    ? exact
    : defined.filter((symbol) => isNameOf(symbol.name, name));
}

/** A global symbol wins over local ones. */
export function findSymbol({ symbols }: Executable, name: string): ElfSymbol {
  const named = symbolsNamed(symbols, name);
  const { size: count } = new Set(named.map((symbol) => symbol.name));
  if (count > 1) {
    throw new DataError(
      `${count} C++ symbols have that name`,
      "give the whole name or the raw one, which `linx objdump -d` shows",
    );
  }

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
