/** Definitions, references and renaming. */
import type { SourceLocation } from "@linx/diagnostics";
import { isLaneRegisterName, isRegisterName } from "@linx/isa";
import type { Analysis } from "./analysis.ts";
import { bindingsOf } from "./formals.ts";
import { originsOf } from "./registers.ts";
import { keyOf, placeOf, type SourceWord } from "./words.ts";

export function definitionsAt(
  analysis: Analysis,
  offset: number,
): SourceLocation[] {
  const word = analysis.words.at(offset);
  if (!word) return [];

  if (word.uses) return placesDefining(analysis, word);
  return distinct([
    ...(originsOf(analysis, word)?.producers ?? []),
    ...bindingsOf(analysis, word).flatMap(({ descriptor }) => descriptor ?? []),
    ...placesDefining(analysis, word),
  ]);
}

/** Where a symbol, a macro, a parameter, an alias or a named value is defined. */
export function placesDefining(
  analysis: Analysis,
  word: SourceWord,
): SourceLocation[] {
  if (word.uses)
    return distinct(word.uses.flatMap(({ definitions }) => definitions));
  return distinct(
    occurrencesOf(analysis, word)
      .filter(({ isDefinition }) => isDefinition)
      .map(placeOf),
  );
}

export function referencesAt(
  analysis: Analysis,
  offset: number,
  withDefinitions: boolean,
): SourceLocation[] {
  const word = analysis.words.at(offset);
  return distinct(
    (word ? occurrencesOf(analysis, word) : [])
      .filter(({ isDefinition }) => withDefinitions || !isDefinition)
      .map(placeOf),
  );
}

export type Renaming =
  | { readonly word: SourceWord; readonly places: readonly SourceLocation[] }
  | { readonly refusal: string };

/** With no `name`, it tells only whether the word can be renamed. */
export function renamingAt(
  analysis: Analysis,
  offset: number,
  name?: string,
): Renaming {
  const word = analysis.words.at(offset);
  if (!word?.key || /^\d/.test(word.text))
    return { refusal: "only a symbol, a macro or a parameter can be renamed" };

  const occurrences = occurrencesOf(analysis, word);
  if (!occurrences.some(({ isDefinition }) => isDefinition))
    return { refusal: `\`${word.text}\` is defined in no open file` };

  const refusal =
    name !== undefined &&
    name !== word.text &&
    objectionTo(name, word, sourcesSharing(analysis, word));
  return refusal
    ? { refusal }
    : { word, places: distinct(occurrences.map(placeOf)) };
}

function objectionTo(
  name: string,
  { role, start, file }: SourceWord,
  sources: readonly Analysis[],
): string | undefined {
  if (!/^(?:[a-z_$]|\.(?=.))[\w.$]*$/i.test(name))
    return `\`${name}\` is not a name`;

  const isSymbol = role === "label" || role === "constant";
  if (isSymbol && (isRegisterName(name) || isLaneRegisterName(name)))
    return `\`${name}\` is a register`;

  const isTaken = sources.some(({ words }) => {
    if (isSymbol) return words.named(name).length > 0;
    if (role === "macro")
      return words.named(`macro ${name.toLowerCase()}`).length > 0;
    return words.scans
      .filter((scan) => scan.file === file)
      .flatMap(({ definitions }) => definitions)
      .filter(({ extent }) => extent.start <= start && start < extent.end)
      .some((each) => each.kind === role && each.name.text === name);
  });
  return isTaken ? `\`${name}\` is already in use` : undefined;
}

function occurrencesOf(analysis: Analysis, word: SourceWord): SourceWord[] {
  const { key } = word;
  if (!key) return [];
  return sourcesSharing(analysis, word).flatMap(({ words }) =>
    words.named(key),
  );
}

/** The sources in which a word's name means the same: by way of the linker, or of a file that both read. */
function sourcesSharing(
  analysis: Analysis,
  { key = "" }: SourceWord,
): Analysis[] {
  const filesOf = ({ words }: Analysis): string[] =>
    words.named(key).map(({ file }) => file.name);
  const files = new Set(filesOf(analysis));
  const isShared = analysis.words.isShared(key);
  return [
    analysis,
    ...analysis
      .others()
      .filter(
        (other) =>
          (isShared && other.words.isShared(key)) ||
          filesOf(other).some((file) => files.has(file)),
      ),
  ];
}

function distinct(places: readonly SourceLocation[]): SourceLocation[] {
  return [...new Map(places.map((place) => [keyOf(place), place])).values()];
}
