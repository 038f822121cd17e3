/** Reports what is missing: the symbols that relocations name, and the entry point. */
import type { Diagnostic } from "@linx/diagnostics";
import {
  type Definition,
  type InputFile,
  isKept,
  type Site,
} from "../input/input.ts";
import { error, placeOf } from "../input/report.ts";
import { chunksOf, type OutputSection } from "../sections/outputs.ts";

const maxPlaces = 3;
const maxFiles = 5;
const withoutMain =
  "a program starts at `main`; `linx run --call FUNCTION` runs one function without it";

export function reportUndefined(
  missing: ReadonlyMap<string, readonly Site[]>,
  files: readonly InputFile[],
  entry: Definition | undefined,
): Diagnostic[] {
  if (missing.size === 0) return [];

  const locals = findLocals(files);
  // If the program forgot to export `_start`, the runtime's is linked instead, and `main` is missing.
  const isOfEntry = ({ chunk }: Site): boolean => chunk === entry?.chunk;
  return Array.from(missing, ([name, sites]) => ({
    ...undefinedSymbol(name, sites),
    ...(entry &&
      sites.every(isOfEntry) && {
        ...(name === "main" && { help: withoutMain }),
        ...suggestExport(entry.symbol.name, locals),
      }),
    ...suggestExport(name, locals),
  }));
}

/** Finds the section of an entry point that a script gives as a bare address, as in `_start = .`. */
export function anchorEntry(
  definition: Definition | undefined,
  outputs: readonly OutputSection[],
): Definition | undefined {
  if (!definition || definition.chunk) return definition;

  const { symbol } = definition;
  const chunk = outputs
    .flatMap(chunksOf)
    .find(
      ({ address, section }) =>
        address <= symbol.value && symbol.value < address + section.size,
    );
  if (!chunk) return definition;
  return {
    chunk,
    symbol: { ...symbol, value: symbol.value - BigInt(chunk.address) },
  };
}

export function checkEntry(
  name: string,
  definition: Definition | undefined,
  files: readonly InputFile[],
): Diagnostic[] {
  if (!definition) {
    const problem = error(
      "undefined-symbol",
      `the entry point \`${name}\` is not defined`,
    );
    return [{ ...problem, ...suggestExport(name, findLocals(files)) }];
  }

  if (isInCode(definition)) return [];
  const file = definition.chunk?.file?.input.name;
  const complaint =
    definition.chunk?.removal === "discarded"
      ? "is in a section that the script discards"
      : "is not in code";

  const labels = file ? [{ location: { file, symbol: name } }] : [];
  return [
    error("entry", `the entry point \`${name}\` ${complaint}`, ...labels),
  ];
}

export function isInCode({ symbol, chunk }: Definition): boolean {
  if (!chunk || !isKept(chunk)) return false;
  return chunk.section.flags.execute && symbol.value <= chunk.section.size;
}

function undefinedSymbol(name: string, sites: readonly Site[]): Diagnostic {
  const users = [...new Set(sites.map(({ file }) => file.input.name))];
  const others = users.length - maxFiles;
  const list = users.slice(0, maxFiles).join(", ");
  const rest = others > 0 ? ` and ${others} more` : "";

  const labels = sites
    .slice(0, maxPlaces)
    .map(({ file, chunk, relocation }) => ({
      location: placeOf(file.input, chunk.section, relocation.offset),
      message: "referred to here",
    }));
  const problem = error(
    "undefined-symbol",
    `undefined symbol \`${name}\`, referred to by ${list}${rest}`,
    ...labels,
  );

  if (sites.length <= maxPlaces) return problem;
  return { ...problem, notes: [`there are ${sites.length} references in all`] };
}

/** For each name, a file that defines it and keeps it to itself. */
function findLocals(files: readonly InputFile[]): Map<string, string> {
  const locals = new Map<string, string>();
  for (const { input } of files.toReversed()) {
    for (const { name, binding, type, section } of input.object.symbols) {
      const isLabel = type !== "file" && type !== "section";
      if (binding === "local" && isLabel && section !== "undefined") {
        locals.set(name, input.name);
      }
    }
  }
  return locals;
}

function suggestExport(
  name: string,
  locals: ReadonlyMap<string, string>,
): Pick<Diagnostic, "help"> {
  const file = locals.get(name);
  if (file === undefined) return {};
  return {
    help: `${file} has a local \`${name}\`; \`.globl ${name}\` exports it`,
  };
}
