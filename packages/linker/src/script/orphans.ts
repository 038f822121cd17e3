/**
 * Places the sections that a script does not mention, by GNU ld's rules. The first orphan of each
 * sort finds a neighbour, and the others of that sort follow it. It goes after the assignments
 * that follow its neighbour, as those mark the neighbour's end, but before an assignment to `.`
 * that prepares for the next section.
 */
import { groupBy } from "@linx/diagnostics";
import type { script } from "@linx/parser";
import type { OutputSection, SectionKind } from "../sections/outputs.ts";
import { dot } from "./read.ts";
import type { OutputStep, Step } from "./steps.ts";

/** Where the script has a section that makes no output, such as `/DISCARD/`. */
export interface Omitted {
  readonly kind: "omitted";
}

type Slot = Step | Omitted;
type Sort = SectionKind | "notes";

/** The section that an orphan follows if there is one. Failing that and one of its own sort, it follows these. */
// biome-ignore format: a table
const neighbours: Readonly<Record<Sort, [name: string, ...SectionKind[]]>> = {
  notes:     [".interp", "code", "constants"],
  code:      [".text"],
  constants: [".rodata", "code", "constants"],
  data:      [".data",   "code", "constants", "data"],
  zeros:     [".bss",    "code", "constants", "data"],
};

function sortOf({ kind, type }: OutputSection): Sort {
  return type === "note" ? "notes" : kind;
}

export function insertOrphans(
  steps: readonly Slot[],
  orphans: readonly OutputSection[],
): Step[] {
  const all = [...steps];
  const firsts = new Map<Step, OutputStep[]>();
  for (const [sort, sections] of groupBy(orphans, sortOf)) {
    const after = neighbourOf(sort, all);
    const neighbour = after?.statement ?? after?.neighbour;
    const added = sections.map((section) => stepOf(section, neighbour));
    const [first] = added as [OutputStep];
    firsts.set(first, added);
    all.splice(positionAfter(after, all), 0, first);
  }
  return all.flatMap((step) =>
    step.kind === "omitted" ? [] : (firsts.get(step) ?? step),
  );
}

function stepOf(section: OutputSection, neighbour?: script.Output): OutputStep {
  return { kind: "output", section, neighbour, contents: section.runs };
}

function neighbourOf(
  sort: Sort,
  steps: readonly Slot[],
): OutputStep | undefined {
  const [name, ...kinds] = neighbours[sort];
  const outputs = steps.filter((step) => step.kind === "output");
  const known = outputs.filter(hasSort);
  return (
    outputs.find(({ statement }) => statement?.name.text === name) ??
    known.findLast(({ section }) => sortOf(section) === sort) ??
    known.findLast(({ section }) => kinds.includes(section.kind))
  );
}

/** A section that only reserves room, such as a stack, is of no sort. */
function hasSort({ section, statement }: OutputStep): boolean {
  return (
    !statement ||
    section.runs.some((run) => run.length > 0) ||
    Object.values(neighbours).some(([name]) => name === statement.name.text)
  );
}

/** With no neighbour, an orphan comes first, though after the assignment that gives the start address. */
function positionAfter(
  neighbour: OutputStep | undefined,
  steps: readonly Slot[],
): number {
  const moves: number[] = [];
  const start = neighbour ? steps.indexOf(neighbour) + 1 : 0;
  for (const [at, step] of steps.entries()) {
    if (at < start) continue;
    if (step.kind === "output" || step.kind === "omitted")
      return moves[neighbour ? 0 : 1] ?? at;
    if (step.kind === "assignment" && step.target.text === dot) moves.push(at);
  }
  return steps.length;
}
