/** Gives each input section to the first selection, such as `*(.text .text.*)`, that matches it. */

import { getOrInsert, groupBy } from "@linx/diagnostics";
import { ScriptError, type script } from "@linx/parser";
import type { Chunk, InputFile } from "../input/input.ts";
import { byName, byPriority } from "../sections/outputs.ts";
import { isGlob, type Matcher, matcherOf } from "./glob.ts";

/** One pattern of a selection. */
interface Rule {
  readonly selection: script.Selection;
  readonly pattern: script.Pattern;
  /** Among the rules of the whole script. */
  readonly rank: number;
  readonly takesFile: Matcher;
  readonly takesSection: Matcher;
}

/** The chunks of a selection, in order. With no selection, those that none matches. */
export type Selected = (selection?: script.Selection) => Chunk[];

export function select(
  selections: readonly script.Selection[],
  chunks: readonly Chunk[],
): Selected {
  if (selections.length === 0) return () => [...chunks];

  const rulesFor = indexRules(selections);
  const matches = chunks.map((chunk) => ({
    chunk,
    rule: rulesFor(chunk.section.name).find(({ takesFile }) =>
      namesOf(chunk.file).some(takesFile),
    ),
  }));

  const bySelection = groupBy(matches, ({ rule }) => rule?.selection);
  for (const [selection, found] of bySelection) {
    // Patterns that sort alike are intermingled. Others follow one another.
    const orders = new Set(selection?.patterns.map(({ order }) => order));
    const rankOf = (rule?: Rule): number =>
      orders.size > 1 && rule ? rule.rank : 0;
    found.sort(
      (a, b) =>
        rankOf(a.rule) - rankOf(b.rule) ||
        compare(a.rule?.pattern.order, a.chunk, b.chunk),
    );
  }
  return (selection) =>
    (bySelection.get(selection) ?? []).map(({ chunk }) => chunk);
}

/** A script may list thousands of sections by name, so only true patterns are tried in turn. */
function indexRules(
  selections: readonly script.Selection[],
): (name: string) => Rule[] {
  const rules = selections
    .flatMap((selection) => {
      const takesFile = matcherOf(selection.file.text);
      return selection.patterns.map((pattern) => ({
        selection,
        pattern,
        takesFile,
      }));
    })
    .map((rule, rank) => ({
      ...rule,
      rank,
      takesSection: matcherOf(rule.pattern.glob),
    }));
  const byName = groupBy(rules, ({ pattern: { glob } }) =>
    isGlob(glob) ? undefined : glob,
  );

  const known = new Map<string, Rule[]>();
  return (name) =>
    getOrInsert(known, name, () => {
      const globs = byName.get(undefined) ?? [];
      return (byName.get(name) ?? [])
        .concat(globs.filter(({ takesSection }) => takesSection(name)))
        .sort((a, b) => a.rank - b.rank);
    });
}

/** The names that a file pattern may match. A synthetic section has the empty name, which `*` matches. */
function namesOf(file: InputFile | undefined): string[] {
  const { name = "", origin } = file?.input ?? {};
  return origin ? [origin.member, origin.archive] : [name];
}

function compare(order: script.Pattern["order"], a: Chunk, b: Chunk): number {
  switch (order) {
    case undefined:
      return 0;
    case "priority":
      return byPriority(a, b);
    case "name":
      return byName(a, b);
  }
}

/** GNU ld would open a file that a script names. Here it must be in the link already. */
export function checkFileNames(
  selections: readonly script.Selection[],
  files: readonly InputFile[],
): ScriptError[] {
  const names = new Set(files.flatMap(namesOf));
  return selections
    .map(({ file }) => file)
    .filter(({ text }) => !isGlob(text) && !names.has(text))
    .map(({ text, place }) => {
      const message = `\`${text}\` is neither a supported command nor a file of this link`;
      return new ScriptError("script", message, place);
    });
}
