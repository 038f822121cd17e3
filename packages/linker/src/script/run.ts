/**
 * Gives a script's sections their addresses, and its symbols their values, by fixed-point iteration.
 *
 * A script may use a value before it is known, as in `size = end - start; ... end = .;`, or the
 * size of the headers, which depends on the segments. So it runs in rounds, in which a forward
 * reference reads the value of the round before. Only the last round's errors count.
 */
import { type Diagnostic, groupBy } from "@linx/diagnostics";
import { headerRoom } from "@linx/elf";
import type { DialectName } from "@linx/isa";
import type { ScriptError } from "@linx/parser";
import { type Chunk, type Definition, defineAbsolute } from "../input/input.ts";
import { error } from "../input/report.ts";
import { headerCountOf, type Layout } from "../layout/layout.ts";
import { chunksOf, type OutputSection } from "../sections/outputs.ts";
import { checkLayout } from "./check-layout.ts";
import { resolved, unsigned } from "./evaluate.ts";
import type { MemoryRegion } from "./memory.ts";
import { Round } from "./round.ts";
import { noValues, Scope, type Surroundings } from "./scope.ts";
import { formSegments } from "./segments.ts";
import type { Step } from "./steps.ts";

const maxRounds = 16;
/** In all rounds together. Each forward reference fails in every round until its value is known. */
const maxFailures = 100_000;
const maxProblems = 100;

export interface ScriptContext {
  readonly outputs: readonly OutputSection[];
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
  { outputs, globals, undefinedNames, assigned, dialect }: ScriptContext,
): ScriptLayout {
  const placed = steps.filter((step) => step.kind === "output");
  const surroundings = survey(outputs, globals);
  const isNeeded = (name: string): boolean =>
    undefinedNames.has(name) && !globals.has(name) && !assigned.has(name);

  let values = noValues();
  let headerSize = 0;
  let lastTrace: string | undefined;
  let count = 0;
  for (
    let failures = 0;
    count < maxRounds && failures <= maxFailures;
    count++
  ) {
    const scope = new Scope(values, surroundings, headerSize);
    const round = new Round(scope, isNeeded);
    for (const step of steps) round.take(step);

    // It only grows, or a script could oscillate between two numbers of segments.
    const { problems: misfits, ...layout } = formSegments(
      placed,
      round.segments,
      dialect,
    );
    const headerCount = headerCountOf(layout.segments);
    headerSize = Math.max(headerSize, headerRoom(0, headerCount, dialect).size);
    values = scope.found;
    failures += round.problems.length;

    const trace = `${headerSize} ${round.problems.length} ${scope.trace}`;
    if (trace !== lastTrace) {
      lastTrace = trace;
      continue;
    }

    defineSymbols(round, scope, globals);
    const problems = round.problems.length > 0 ? round.problems : misfits;
    const isChecked = problems.length === 0 && placed.length > 0;
    return {
      ...layout,
      regions: [...values.regions.values()],
      diagnostics: isChecked
        ? checkLayout(layout.segments, placed)
        : withoutRepeats(problems),
    };
  }
  const message = `the script's addresses have not settled after ${count} rounds`;
  const help =
    "look for an address or a size that depends on itself, or a long chain of forward references";
  const diagnostics = [{ ...error("script", message), help }];
  return { segments: [], regions: [], diagnostics };
}

/** Each orphan would repeat the mistake of its neighbour. */
function withoutRepeats(problems: readonly ScriptError[]): Diagnostic[] {
  return [
    ...groupBy(
      problems.slice(0, maxProblems),
      ({ message }) => message,
    ).values(),
  ].flatMap(([first]) => first?.diagnostic ?? []);
}

function survey(
  outputs: readonly OutputSection[],
  globals: Map<string, Definition>,
): Surroundings {
  let homes: Map<Chunk, OutputSection> | undefined;
  return {
    globals,
    sections: new Map(outputs.toReversed().map((each) => [each.name, each])),
    homeOf(chunk) {
      homes ??= new Map(
        outputs.flatMap((home) => chunksOf(home).map((each) => [each, home])),
      );
      return homes.get(chunk);
    },
  };
}

/** A second name for a file's symbol is in the same section. All else is absolute. */
function defineSymbols(
  round: Round,
  scope: Scope,
  globals: Map<string, Definition>,
): void {
  for (const [name, result] of scope.found.symbols) {
    const { symbol, chunk } =
      result.alias ?? defineAbsolute(name, unsigned(resolved(result)));
    const visibility = round.hidden.has(name) ? "hidden" : "default";
    globals.set(name, {
      chunk,
      symbol: { ...symbol, name, binding: "global", visibility },
    });
  }
}
