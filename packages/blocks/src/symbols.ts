/** What the symbols of a file say about its code. */
import {
  absencePrefix,
  allowancePrefix,
  type ElfFile,
  type ElfSymbol,
  isRuleMark,
  mappingSymbols,
  runsOnceMark,
} from "@linx/elf";

export interface CodeSymbol {
  readonly name: string;
  readonly address: number;
  readonly isGlobal: boolean;
}

/** A mapping symbol: from its address on there is data, or code again. */
export interface Mapping {
  readonly address: number;
  readonly isData: boolean;
}

/** The address of a symbol, if it has one in the image. */
export type SymbolResolver = (symbol: ElfSymbol) => number | undefined;

/** The symbols that every check needs: globals, data marks and the marks of rules. */
export interface Marks {
  readonly globals: number[];
  /** In order of address. */
  readonly mappings: Mapping[];
  readonly allowances: Map<string, Set<number>>;
  readonly misnamed: Set<number>;
  readonly absences: Map<number, string>;
}

export const byAddress = (
  a: { address: number },
  b: { address: number },
): number => a.address - b.address;

function isMapping({ name }: ElfSymbol): boolean {
  return name === mappingSymbols.data || name === mappingSymbols.code;
}

/** A compiler's own labels say less than the function that they are in. */
function isNamed({ name, type }: ElfSymbol): boolean {
  return type !== "section" && name !== "" && !name.startsWith(".L");
}

/** In order of address, and at one address the global ones last. */
export function namesOf(file: ElfFile, place: SymbolResolver): CodeSymbol[] {
  const names: CodeSymbol[] = [];
  for (const symbol of file.symbols) {
    const { name, binding } = symbol;
    const address =
      isNamed(symbol) && !isMapping(symbol) ? place(symbol) : undefined;
    if (address !== undefined)
      names.push({ name, address, isGlobal: binding !== "local" });
  }
  return names.sort(
    (a, b) => byAddress(a, b) || Number(a.isGlobal) - Number(b.isGlobal),
  );
}

export function marksOf(file: ElfFile, place: SymbolResolver): Marks {
  const globals: number[] = [];
  const mappings: Mapping[] = [];
  const allowances = new Map<string, Set<number>>();
  const misnamed = new Set<number>();
  const absences = new Map<number, string>();

  for (const symbol of file.symbols) {
    const { name, binding } = symbol;
    const isMark =
      isRuleMark(name) ||
      (isNamed(symbol) && (binding !== "local" || isMapping(symbol)));
    const address = isMark ? place(symbol) : undefined;
    if (address === undefined) continue;

    if (name === runsOnceMark) {
      misnamed.add(address);
    } else if (name.startsWith(absencePrefix)) {
      absences.set(address, name.slice(absencePrefix.length));
    } else if (isRuleMark(name)) {
      const rule = name.slice(allowancePrefix.length);
      allowances.set(rule, (allowances.get(rule) ?? new Set()).add(address));
    } else if (isMapping(symbol)) {
      mappings.push({ address, isData: name === mappingSymbols.data });
    } else {
      globals.push(address);
    }
  }

  const marked =
    mappings.length > 0 ? mappings : mappingsOfObjects(file, place);
  return {
    globals,
    mappings: marked.sort(byAddress),
    allowances,
    misnamed,
    absences,
  };
}

/** Other tools do not mark data, but may give its symbol a type and a size. */
function mappingsOfObjects(file: ElfFile, place: SymbolResolver): Mapping[] {
  const extents = file.symbols
    .filter(({ type, size }) => type === "object" && size > 0)
    .flatMap((symbol) => {
      const start = place(symbol);
      return start === undefined ? [] : { start, end: start + symbol.size };
    });
  // Where one ends and the next starts, the start comes last and counts.
  return [
    ...extents.map(({ end }) => ({ address: end, isData: false })),
    ...extents.map(({ start }) => ({ address: start, isData: true })),
  ];
}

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
