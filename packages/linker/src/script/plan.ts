/** Decides which output sections there are, what is in them, and in what order they are placed. */
import { type Diagnostic, groupBy } from "@linx/diagnostics";
import { ScriptError, script } from "@linx/parser";
import {
  type Chunk,
  type InputFile,
  newChunk,
  syntheticSection,
} from "../input/input.ts";
import {
  gatherByName,
  gatherSections,
  type OutputSection,
} from "../sections/outputs.ts";
import { checkContents, classify } from "./classify.ts";
import { insertOrphans, type Omitted } from "./orphans.ts";
import type { Script, Statement } from "./read.ts";
import {
  checkFileNames,
  type Selected,
  select,
  selectionsOf,
} from "./select.ts";
import type { DatumStep, OutputStep, Step } from "./steps.ts";

export interface Plan {
  readonly outputs: readonly OutputSection[];
  readonly steps: readonly Step[];
  /** What KEEP names. */
  readonly kept: readonly Chunk[];
  readonly diagnostics: readonly Diagnostic[];
}

export function planOutputs(
  { statements, hasLayout }: Script,
  chunks: readonly Chunk[],
  files: readonly InputFile[],
): Plan {
  const described = statements.filter((each) => each.kind === "output");
  const selections = described.flatMap(selectionsOf);
  const debug = files.flatMap(({ debugChunks }) => [...debugChunks.values()]);
  const selected = select(described, [...chunks, ...debug]);

  const discards = described.filter(isDiscard);
  const discarded = discards
    .flatMap(selectionsOf)
    .flatMap((each) => selected.chunksOf(each));
  const spared = discarded.filter(isGot);
  for (const chunk of discarded) if (!isGot(chunk)) chunk.removal = "discarded";

  const rest = [...spared, ...selected.chunksOf().filter(isAllocated)];
  const selectsAny = described.some(
    (each) => !isDiscard(each) && selectionsOf(each).length > 0,
  );
  const orphans = selectsAny ? gatherByName(rest) : gatherSections(rest);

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
      .flatMap((each) => selected.chunksOf(each))
      .filter(isAllocated),
    diagnostics: problems.map(({ diagnostic }) => diagnostic),
  };
}

function isDiscard({ name }: script.Output): boolean {
  return name.text === script.discard;
}

/** Code needs the GOT, so even `*(*)` does not discard it. */
function isGot({ file, section }: Chunk): boolean {
  return !file && section.name === ".got";
}

function isAllocated({ section }: Chunk): boolean {
  return section.flags.alloc;
}

function checkDiscard({ name, contents }: script.Output): ScriptError[] {
  const message = `\`${script.discard}\` has no address, so it holds only selections`;
  return contents.every(({ kind }) => kind === "selection")
    ? []
    : [new ScriptError("script", message, name.place)];
}

/** An orphan joins the script's section of its name, if there is one. */
function listSteps(
  statements: readonly Statement[],
  selected: Selected,
  orphans: readonly OutputSection[],
): Step[] {
  const sameName = groupBy(orphans, ({ name }) => name);
  const steps = statements.map((statement): Step | Omitted => {
    if (statement.kind !== "output") return statement;
    if (isDiscard(statement) || !selected.isActive(statement))
      return { kind: "omitted" };

    const adopted = sameName.get(statement.name.text) ?? [];
    sameName.delete(statement.name.text);
    return outputStep(statement, selected, adopted);
  });
  return insertOrphans(
    steps,
    orphans.filter(({ name }) => sameName.has(name)),
  );
}

function outputStep(
  statement: script.Output,
  selected: Selected,
  adopted: readonly OutputSection[],
): OutputStep {
  const own = statement.contents.map((item) => {
    if (item.kind === "datum") return datumStep(item, statement);
    if (item.kind !== "selection") return item;
    return selected.chunksOf(item).filter(isAllocated);
  });
  const contents = [...own, ...adopted.flatMap(({ runs }) => runs)];
  const runs = contents.flatMap((item) => {
    if (Array.isArray(item)) return [item];
    return item.kind === "datum" ? [[item.chunk]] : [];
  });
  return {
    kind: "output",
    section: classify(statement, runs),
    statement,
    contents,
  };
}

function datumStep(datum: script.Datum, { name }: script.Output): DatumStep {
  const flags = { alloc: true, write: false, execute: false };
  const section = syntheticSection(name.text, datum.size, { flags });
  return { ...datum, chunk: newChunk(section) };
}
