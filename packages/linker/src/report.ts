/** Words a problem, and names the place in an input that it concerns. */
import {
  type Diagnostic,
  type Label,
  type Location,
  lastAtOrBefore,
  symbolOffset,
} from "@linx/diagnostics";
import {
  type ElfSymbol,
  mappingSymbols,
  type ObjectFile,
  type Section,
} from "@linx/elf";
import type { LinkInput } from "./input.ts";

type Code =
  | "dialect"
  | "duplicate-symbol"
  | "entry"
  | "limit"
  | "no-input"
  | "relocation"
  | "undefined-symbol"
  | "unsupported";

export function error(
  code: Code,
  message: string,
  ...labels: Label[]
): Diagnostic {
  return { severity: "error", code, message, labels };
}

/** The source line if the input knows it, or else the nearest symbol and an offset. */
export function placeOf(
  input: LinkInput,
  section: Section,
  offset: number,
): Location {
  const located = input.locate?.(section, offset);
  if (located) return located;

  const symbols = landmarksOf(input.object).get(section) ?? [];
  const nearest = symbols[lastAtOrBefore(symbols, offset, offsetOf)];
  const symbol = nearest
    ? symbolOffset(nearest.name, offset - offsetOf(nearest))
    : symbolOffset(section.name, offset);
  return { file: input.name, symbol };
}

export function placeOfSymbol(input: LinkInput, symbol: ElfSymbol): Location {
  const { section, name } = symbol;
  const located =
    typeof section === "object" && input.locate?.(section, offsetOf(symbol));
  return located || { file: input.name, symbol: name };
}

export function isMappingSymbol({ name }: ElfSymbol): boolean {
  return name === mappingSymbols.code || name === mappingSymbols.data;
}

function offsetOf({ value }: ElfSymbol): number {
  return Number(value);
}

const landmarks = new WeakMap<ObjectFile, Map<Section, ElfSymbol[]>>();

/** The symbols that a reader would recognise, by section and in order. */
function landmarksOf(object: ObjectFile): Map<Section, ElfSymbol[]> {
  const known = landmarks.get(object);
  if (known) return known;

  const sorted = object.symbols
    .filter((symbol) => symbol.type !== "section" && !isMappingSymbol(symbol))
    .filter(({ name }) => name !== "" && !name.startsWith(".L"))
    .sort((a, b) => offsetOf(a) - offsetOf(b));

  const bySection = new Map<Section, ElfSymbol[]>(
    object.sections.map((section) => [section, []]),
  );
  for (const symbol of sorted) {
    if (typeof symbol.section === "string") continue;
    bySection.get(symbol.section)?.push(symbol);
  }
  landmarks.set(object, bySection);
  return bySection;
}
