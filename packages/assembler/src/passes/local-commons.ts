import { labelAt } from "../expressions/symbols.ts";
import { nowhere } from "../problems.ts";
import { paddingTo } from "../sections/builder.ts";
import { defaultHeader } from "../sections/table.ts";
import type { Assembly } from "../state/assembly.ts";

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
    const span = symbol.definedAt ?? nowhere;
    const problem = sections.charge(bss, definition.size, span);
    if (problem) {
      problems.add(problem);
      continue;
    }

    bss.alignment = Math.max(bss.alignment, definition.alignment);
    bss.addFragment(paddingTo(definition.alignment), false);
    symbol.definition = labelAt(bss.here());
    bss.noteSource(span);
    bss.reserve(definition.size);
  }
}
