/**
 * Gives a script's sections their addresses, and its symbols their values, by fixed-point iteration.
 *
 * A script may use a value before it is known, as in `size = end - start; ... end = .;`, or the
 * size of the headers, which depends on the segments. So it runs in rounds, in which a forward
 * reference reads the value of the round before. Only the last round's errors count.
 */
import { headerRoom } from "@linx/elf";
import type { DialectName } from "@linx/isa";
import { type Definition, defineAbsolute } from "../input/input.ts";
import { error } from "../input/report.ts";
import type { Layout } from "../layout/layout.ts";
import { unsigned } from "./evaluate.ts";
import type { MemoryRegion } from "./memory.ts";
import type { Step } from "./plan.ts";
import { Round } from "./round.ts";
import { noValues, Scope } from "./scope.ts";
import { checkSegments, formSegments } from "./segments.ts";

const maxRounds = 16;

export interface ScriptContext {
  /** The script's symbols are added. */
  readonly globals: Map<string, Definition>;
  /** The names that are used, and that no file gives a value. */
  readonly undefinedNames: ReadonlySet<string>;
  /** What the script assigns outright, which a PROVIDE leaves alone. */
  readonly assigned: ReadonlySet<string>;
  readonly dialect: DialectName;
}

export interface ScriptLayout extends Layout {
  readonly regions: readonly MemoryRegion[];
}

export function runScript(
  steps: readonly Step[],
  { globals, undefinedNames, assigned, dialect }: ScriptContext,
): ScriptLayout {
  const outputs = steps.filter((step) => step.kind === "output");
  const isNeeded = (name: string): boolean =>
    undefinedNames.has(name) && !globals.has(name) && !assigned.has(name);

  let values = noValues();
  let headerSize = 0;
  let lastTrace: string | undefined;
  for (let count = 0; count < maxRounds; count++) {
    const scope = new Scope(values, globals, headerSize);
    const round = new Round(scope, isNeeded);
    for (const step of steps) round.take(step);

    // It only grows, or a script could oscillate between two numbers of segments.
    const segments = formSegments(outputs);
    headerSize = Math.max(
      headerSize,
      headerRoom(0, segments.length, dialect).size,
    );
    values = scope.found;

    const trace = `${headerSize} ${round.problems.length} ${scope.trace}`;
    if (trace !== lastTrace) {
      lastTrace = trace;
      continue;
    }

    defineSymbols(round, scope, globals);
    const problems = round.problems.map(({ diagnostic }) => diagnostic);
    const isChecked = problems.length === 0 && outputs.length > 0;
    return {
      segments,
      regions: [...values.regions.values()],
      diagnostics: isChecked ? checkSegments(segments, outputs) : problems,
    };
  }
  const message = `the script's addresses have not settled after ${maxRounds} rounds`;
  const help = "look for an address or a size that depends on itself";
  const diagnostics = [{ ...error("script", message), help }];
  return { segments: [], regions: [], diagnostics };
}

/** A second name for a file's symbol is in the same section. All else is absolute. */
function defineSymbols(
  round: Round,
  scope: Scope,
  globals: Map<string, Definition>,
): void {
  for (const [name, { value }] of scope.found.symbols) {
    const given = round.assignments.get(name)?.value;
    const original =
      given?.kind === "symbol" ? globals.get(given.name) : undefined;
    const alias = original?.chunk && {
      ...original,
      symbol: { ...original.symbol, name, binding: "global" as const },
    };
    globals.set(name, alias ?? defineAbsolute(name, unsigned(value)));
  }
}
