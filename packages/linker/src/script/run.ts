/**
 * Gives a script's sections their addresses, and its symbols their values.
 *
 * A script may use a value before it has one: a later symbol, a later section's
 * size, or the size of the headers, which depends on the segments. So it is
 * carried out in rounds. Each takes what it needs too early from the round
 * before, and the last is the one that changes nothing. Only its errors count.
 */
import type { Diagnostic } from "@linx/diagnostics";
import { headerRoom } from "@linx/elf";
import type { DialectName } from "@linx/isa";
import { type Definition, defineAbsolute } from "../input/input.ts";
import { error } from "../input/report.ts";
import type { Layout } from "../layout/layout.ts";
import { unsigned } from "./evaluate.ts";
import type { Area } from "./memory.ts";
import type { Step } from "./plan.ts";
import { Round } from "./round.ts";
import { noFindings, Scope } from "./scope.ts";
import { checkSegments, formSegments } from "./segments.ts";

const maxRounds = 16;

export interface Surroundings {
  /** The script's symbols are added. */
  readonly globals: Map<string, Definition>;
  /** The names that are used, and that no file gives a value. */
  readonly open: ReadonlySet<string>;
  /** What the script assigns outright, which a PROVIDE leaves alone. */
  readonly assigned: ReadonlySet<string>;
  readonly dialect: DialectName;
}

export interface ScriptLayout extends Layout {
  readonly areas: readonly Area[];
}

export function runScript(
  steps: readonly Step[],
  { globals, open, assigned, dialect }: Surroundings,
): ScriptLayout {
  const outputs = steps.filter((step) => step.kind === "output");
  const isNeeded = (name: string): boolean =>
    open.has(name) && !globals.has(name) && !assigned.has(name);

  let findings = noFindings();
  let headerSize = 0;
  let lastTrace: string | undefined;
  for (let count = 0; count < maxRounds; count++) {
    const scope = new Scope(findings, globals, headerSize);
    const round = new Round(scope, isNeeded);
    for (const step of steps) round.take(step);

    // It only grows, or a script could sway between two numbers of segments.
    const segments = formSegments(outputs);
    headerSize = Math.max(
      headerSize,
      headerRoom(0, segments.length, dialect).size,
    );
    findings = scope.found;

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
      areas: [...findings.areas.values()],
      diagnostics: isChecked ? checkSegments(segments, outputs) : problems,
    };
  }
  return { segments: [], areas: [], diagnostics: [unsettled()] };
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
    globals.set(
      name,
      original?.chunk
        ? {
            ...original,
            symbol: { ...original.symbol, name, binding: "global" },
          }
        : defineAbsolute(name, unsigned(value)),
    );
  }
}

function unsettled(): Diagnostic {
  return {
    ...error(
      "script",
      `the script's addresses have not settled after ${maxRounds} rounds`,
    ),
    help: "look for an address or a size that depends on itself",
  };
}
