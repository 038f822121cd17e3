import type { Assembly } from "./assembly.ts";
import { Padding } from "./padding.ts";
import { nowhere } from "./problems.ts";
import { defaultHeader } from "./section-table.ts";
import { labelAt } from "./symbol-table.ts";

/** A common symbol that is local has no linker to place it, so it goes in `.bss`. */
export function allocateLocalCommons({
  symbols,
  sections,
  problems,
}: Assembly): void {
  for (const symbol of symbols.commons) {
    const { definition, binding } = symbol;
    if (definition?.kind !== "common" || binding !== "local") continue;

    const bss = sections.obtain(defaultHeader(".bss"));
    const problem = sections.claim(
      bss,
      definition.size,
      symbol.definedAt ?? nowhere,
    );
    if (problem) {
      problems.add(problem);
      continue;
    }

    bss.alignment = Math.max(bss.alignment, definition.alignment);
    bss.addStretch(new Padding(bss.here(), definition.alignment), false);
    symbol.definition = labelAt(bss.here());
    bss.reserve(definition.size);
  }
}
