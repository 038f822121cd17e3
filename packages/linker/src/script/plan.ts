/**
 * Decides which output sections there are, what is in them, and in what order
 * they are placed. Sections that the script does not mention are orphans. They
 * are gathered as if there were no script, and then join the output section of
 * their name, or else follow the last one of their kind.
 */
import { type Diagnostic, groupBy } from "@linx/diagnostics";
import { ScriptError, script } from "@linx/parser";
import type { Chunk, InputFile } from "../input/input.ts";
import {
  chunksOf,
  gatherSections,
  type OutputSection,
  type SectionKind,
  standardSections,
} from "../sections/outputs.ts";
import { checkContents, classify } from "./classify.ts";
import type { Script, Statement } from "./read.ts";
import { checkFileNames, type Selected, select } from "./select.ts";

export interface OutputStep {
  readonly kind: "output";
  readonly section: OutputSection;
  /** Absent from an orphan. */
  readonly statement?: script.Output;
  /** The section's runs of chunks, and the assignments between them. */
  readonly contents: readonly (script.Assignment | Chunk[])[];
}

export type Step = script.Memory | script.Assignment | OutputStep;

export interface Plan {
  readonly outputs: readonly OutputSection[];
  readonly steps: readonly Step[];
  /** What KEEP names. */
  readonly kept: readonly Chunk[];
  readonly diagnostics: readonly Diagnostic[];
}

/** In the order in which orphans follow one another. */
const orphanOrder: readonly SectionKind[] = [
  "code",
  "constants",
  "data",
  "zeros",
];

export function planOutputs(
  { statements, hasLayout }: Script,
  chunks: readonly Chunk[],
  files: readonly InputFile[],
): Plan {
  const described = statements.filter((each) => each.kind === "output");
  const selections = described.flatMap(selectionsOf);
  const debug = files.flatMap(({ debugChunks }) => [...debugChunks.values()]);
  const selected = select(selections, [...chunks, ...debug]);

  const discards = described.filter(isDiscard);
  const discarded = discards
    .flatMap(selectionsOf)
    .flatMap((each) => selected(each));
  for (const chunk of discarded.filter(isFromInput))
    chunk.removal = "discarded";

  // Code needs the GOT, so even `*(*)` does not discard it.
  const spared = discarded.filter((chunk) => !isFromInput(chunk));
  const orphans = gatherSections([
    ...spared,
    ...selected().filter(isAllocated),
  ]);

  const steps = listSteps(statements, selected, hasLayout ? orphans : []);
  const placed = steps.filter((step) => step.kind === "output");
  const problems = [
    ...checkFileNames(selections, files),
    ...discards.flatMap(checkDiscard),
    ...placed.flatMap(checkContents),
  ];
  return {
    outputs: hasLayout ? placed.map(({ section }) => section) : orphans,
    steps,
    kept: selections
      .filter(({ isKept }) => isKept)
      .flatMap((each) => selected(each))
      .filter(isAllocated),
    diagnostics: problems.map(({ diagnostic }) => diagnostic),
  };
}

function selectionsOf({ contents }: script.Output): script.Selection[] {
  return contents.filter((item) => item.kind === "selection");
}

function isDiscard({ name }: script.Output): boolean {
  return name.text === script.discard;
}

function isFromInput({ file }: Chunk): boolean {
  return file !== undefined;
}

function isAllocated({ section }: Chunk): boolean {
  return section.flags.alloc;
}

function checkDiscard({ contents }: script.Output): ScriptError[] {
  const message = `\`${script.discard}\` has no address, so it cannot hold an assignment`;
  return contents
    .filter((item) => item.kind === "assignment")
    .map(({ target }) => new ScriptError("script", message, target.place));
}

function listSteps(
  statements: readonly Statement[],
  selected: Selected,
  orphans: readonly OutputSection[],
): Step[] {
  const sameName = groupBy(orphans, ({ name }) => name);
  const steps = statements.flatMap((statement): Step | [] => {
    if (statement.kind !== "output") return statement;
    if (isDiscard(statement)) return [];

    const adopted = sameName.get(statement.name.text) ?? [];
    sameName.delete(statement.name.text);
    const contents = [
      ...statement.contents.map((item) =>
        item.kind === "selection" ? selected(item).filter(isAllocated) : item,
      ),
      ...adopted.flatMap(({ runs }) => runs),
    ];
    const section = classify(
      statement,
      contents.filter((item) => Array.isArray(item)),
    );
    return { kind: "output", section, statement, contents };
  });

  const rest = orphans.filter(({ name }) => sameName.has(name));
  return orphanOrder.reduce(
    (all, kind) => insertOrphans(all, rest, kind),
    steps,
  );
}

function insertOrphans(
  steps: readonly Step[],
  orphans: readonly OutputSection[],
  kind: SectionKind,
): Step[] {
  const lastOf = (wanted: readonly SectionKind[]): number =>
    steps.findLastIndex((step) => wanted.some((each) => isOfKind(step, each)));
  const anchor = [
    [kind],
    orphanOrder.slice(0, orphanOrder.indexOf(kind)),
    orphanOrder,
  ]
    .map(lastOf)
    .find((index) => index >= 0);

  const added = orphans
    .filter((orphan) => orphan.kind === kind)
    .map(
      (section): Step => ({ kind: "output", section, contents: section.runs }),
    );
  const at = anchor === undefined ? steps.length : anchor + 1;
  return [...steps.slice(0, at), ...added, ...steps.slice(at)];
}

/** A section that only reserves room, such as a stack, is of no kind. */
function isOfKind(step: Step, kind: SectionKind): boolean {
  if (step.kind !== "output" || step.section.kind !== kind) return false;
  return (
    standardSections.has(step.section.name) || chunksOf(step.section).length > 0
  );
}
