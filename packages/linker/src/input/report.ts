/** Makes diagnostics, and names the place in an input that they concern. */

import {
  type Diagnostic,
  type DiagnosticCode,
  groupBy,
  type Label,
  type Location,
  lastAtOrBefore,
  symbolOffset,
} from "@linx/diagnostics";
import type { ElfSymbol, ObjectFile, Section } from "@linx/elf";
import { memoize } from "@linx/isa";
import type { LinkInput } from "./input.ts";
import { isLabel } from "./symbol-kinds.ts";

export function error(
  code: DiagnosticCode,
  message: string,
  ...labels: Label[]
): Diagnostic {
  return { severity: "error", code, message, labels };
}

export function warning(...parts: Parameters<typeof error>): Diagnostic {
  return { ...error(...parts), severity: "warning" };
}

/** The source line if the input knows it, or else the nearest symbol and an offset. */
export function placeOf(
  input: LinkInput,
  section: Section,
  offset: number,
): Location {
  const located = input.locate?.(section, offset);
  if (located) return located;

  const symbols = labelsOf(input.object).get(section) ?? [];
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

/** The labels, by section and in order. */
const labelsOf = memoize(({ symbols }: ObjectFile) => {
  const sorted = symbols
    .filter(isLabel)
    .sort((a, b) => offsetOf(a) - offsetOf(b));
  return groupBy(sorted, ({ section }) => section);
});
