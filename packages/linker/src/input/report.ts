/** Words a problem, and names the place in an input that it concerns. */
import {
  type Diagnostic,
  type Label,
  type Location,
  lastAtOrBefore,
  symbolOffset,
} from "@linx/diagnostics";
import type { ElfSymbol, ObjectFile, Section } from "@linx/elf";
import { groupBy } from "./grouping.ts";
import type { LinkInput } from "./input.ts";
import { isLabel } from "./symbol-kinds.ts";

type Code =
  | "dialect"
  | "duplicate-symbol"
  | "entry"
  | "limit"
  | "no-input"
  | "relocation"
  | "script"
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

function offsetOf({ value }: ElfSymbol): number {
  return Number(value);
}

const landmarks = new WeakMap<
  ObjectFile,
  Map<ElfSymbol["section"], ElfSymbol[]>
>();

/** The labels, by section and in order. */
function landmarksOf(
  object: ObjectFile,
): Map<ElfSymbol["section"], ElfSymbol[]> {
  const known = landmarks.get(object);
  if (known) return known;

  const sorted = object.symbols
    .filter(isLabel)
    .sort((a, b) => offsetOf(a) - offsetOf(b));

  const bySection = groupBy(sorted, ({ section }) => section);
  landmarks.set(object, bySection);
  return bySection;
}
