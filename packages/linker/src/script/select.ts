/** Gives each input section to the first selection, such as `*(.text .text.*)`, that matches it. */

import { getOrInsert, groupBy } from "@linx/diagnostics";
import { ScriptError, type script } from "@linx/parser";
import type { Chunk, InputFile } from "../input/input.ts";
import { isGlob, type Matcher, matcherOf } from "./glob.ts";
import { type Match, sortMatches } from "./sort.ts";

type FileMatcher = (file: InputFile | undefined) => boolean;

/** One pattern of a selection. */
interface Rule {
  readonly output: script.Output;
  readonly selection: script.Selection;
  readonly pattern: script.Pattern;
  /** Among the rules of the whole script. */
  readonly rank: number;
  readonly takesFile: FileMatcher;
  readonly takesSection: Matcher;
}

export interface Selected {
  /** The chunks of a selection, in order. With no selection, those that none matches. */
  chunksOf(selection?: script.Selection): Chunk[];
  /** Whether its `ONLY_IF_RO` or `ONLY_IF_RW` holds. */
  isActive(output: script.Output): boolean;
}

export function selectionsOf({ contents }: script.Output): script.Selection[] {
  return contents.filter((item) => item.kind === "selection");
}

export function select(
  outputs: readonly script.Output[],
  chunks: readonly Chunk[],
): Selected {
  if (outputs.length === 0)
    return { chunksOf: () => [...chunks], isActive: () => true };

  const rulesFor = indexRules(outputs);
  const offeredWritable = new Set<script.Output>();
  const isActive = (output: script.Output): boolean =>
    !output.constraint ||
    offeredWritable.has(output) === (output.constraint === "ONLY_IF_RW");
  const ruleOf = ({ section, file }: Chunk): Rule | undefined =>
    rulesFor(section.name).find(({ output, takesFile }) => {
      if (!takesFile(file)) return false;
      if (section.flags.write) offeredWritable.add(output);
      return isActive(output);
    });

  // The writable sections decide the constraints, so they go first.
  if (outputs.some(({ constraint }) => constraint))
    for (const chunk of chunks) if (chunk.section.flags.write) ruleOf(chunk);

  const matches = new Map<script.Selection | undefined, Match[]>();
  for (const chunk of chunks) {
    const { selection, pattern } = ruleOf(chunk) ?? {};
    const list = getOrInsert(matches, selection, () => []);
    list.push({ chunk, pattern });

    // A pattern that sorts may give it an earlier place than one that does not.
    const sorting =
      pattern?.orders.length === 0 &&
      rulesFor(chunk.section.name).find(
        (rule) =>
          rule.selection === selection &&
          rule.pattern.orders.length > 0 &&
          rule.takesFile(chunk.file),
      );
    if (sorting) list.push({ chunk, pattern: sorting.pattern });
  }
  return {
    chunksOf: (selection) => [
      ...new Set(sortMatches(matches.get(selection) ?? [], selection)),
    ],
    isActive,
  };
}

/** A script may list thousands of sections by name, so only true patterns are tried in turn. */
function indexRules(
  outputs: readonly script.Output[],
): (name: string) => Rule[] {
  const rules: Rule[] = [];
  for (const output of outputs) {
    for (const selection of selectionsOf(output)) {
      const isNamed = anyFileOf([selection.file.text]);
      const isPassedOver = anyFileOf(selection.excluded);
      for (const pattern of selection.patterns) {
        const isExcluded = anyFileOf(pattern.excluded);
        rules.push({
          output,
          selection,
          pattern,
          rank: rules.length,
          takesFile: (file) =>
            isNamed(file) && !isPassedOver(file) && !isExcluded(file),
          takesSection: matcherOf(pattern.glob),
        });
      }
    }
  }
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

/** A file's sections come one after another, so the last answer is remembered. */
function anyFileOf(patterns: readonly string[]): FileMatcher {
  const matchers = patterns.map(fileMatcherOf);
  let last: { file?: InputFile; answer: boolean } | undefined;
  return (file) => {
    if (!last || last.file !== file)
      last = { file, answer: matchers.some((matches) => matches(file)) };
    return last.answer;
  };
}

/** `ARCHIVE:MEMBER` matches only members. With no MEMBER, it matches them all. */
function fileMatcherOf(pattern: string): FileMatcher {
  const matches = matcherOf(pattern.replace(/:$/, ":*"));
  return (file) => namesOf(file, pattern.includes(":")).some(matches);
}

/** The names that a file pattern may match. A synthetic section has the empty name, which `*` matches. */
function namesOf(file: InputFile | undefined, isQualified: boolean): string[] {
  const { name = "", origin } = file?.input ?? {};
  if (!origin) return [name];

  const { archive, member } = origin;
  return isQualified ? [`${archive}:${member}`] : [member, archive];
}

/** GNU ld would open a file that a script names. Here it must be in the link already. */
export function checkFileNames(
  selections: readonly script.Selection[],
  files: readonly InputFile[],
): ScriptError[] {
  const names = new Set(files.flatMap((file) => namesOf(file, false)));
  return selections
    .map(({ file }) => file)
    .filter(
      ({ text }) => !isGlob(text) && !text.includes(":") && !names.has(text),
    )
    .map(({ text, place }) => {
      const message = `\`${text}\` is neither a supported command nor a file of this link`;
      return new ScriptError("script", message, place);
    });
}
