/** What the headers that run a body bind to a formal of it. */
import { type Block, formalsOf } from "@linx/blocks";
import type { SourceLocation, Span } from "@linx/diagnostics";
import { memoize } from "@linx/isa";
import type { Analysis } from "./analysis.ts";
import type { Code, Site } from "./code.ts";
import { registersOf, type SourceWord, stemOf } from "./words.ts";

/** What one header makes of a formal. */
export interface Binding {
  readonly header: SourceLocation;
  /** Both are absent if it binds nothing to the formal. */
  readonly actual?: string;
  readonly descriptor?: SourceLocation;
}

/**
 * One for each header that runs the statement, or none if no header binds the word.
 * Those of other sources count if they include this file, or name a body that it exports.
 */
export function bindingsOf(
  { code, file, others }: Analysis,
  word: SourceWord,
): Binding[] {
  if (word.role !== "register" || !code) return [];

  const name = stemOf(word);
  const place = file.locate(word.statement);
  const sites = sitesFor(code, place);
  const isInBlock = ({ block, bodies }: Site): boolean =>
    block?.header !== undefined && bodies.length === 0;
  if (sites.length > 0 && sites.every(isInBlock)) return [];

  const own = sites.flatMap((site) => code.headersOf(site));
  const bindings = bindingsBy(code, own, name);

  for (const { code: other } of others()) {
    if (!other) continue;
    const including = other.sitesOf(place).flatMap((at) => other.headersOf(at));
    const importing = sites
      .flatMap((site) => code.exportsOf(site))
      .flatMap((symbol) => other.headersImporting(symbol));
    const foreign = bindingsBy(other, [...including, ...importing], name);
    bindings.push(...foreign.filter(({ header }) => header.file !== file.name));
  }
  return bindings.some(({ actual }) => actual) ? bindings : [];
}

/** A wrong statement has made nothing, so a neighbour in its body stands in for it. */
function sitesFor(code: Code, place: SourceLocation): Site[] {
  const sites = code.sitesOf(place);
  if (
    sites.length > 0 ||
    !code.badStatements.some(({ line }) => line === place.line)
  )
    return sites;

  const open = code.enclosingSite(place.line);
  const host = open?.block ? code.bodySiteAfter(place.line) : open;
  return host ? [host] : [];
}

const knownFormalsOf = memoize(formalsOf);

function bindingsBy(
  code: Code,
  headers: readonly Block[],
  name: string,
): Binding[] {
  return [...new Set(headers)].flatMap((block) => {
    const formal = knownFormalsOf(block).get(name);
    const header = code.siteAt(block.address)?.place;
    const descriptor = formal && code.siteAt(formal.descriptor.address)?.place;
    return header ? { header, actual: formal?.actual, descriptor } : [];
  });
}

/** What a name has become, and what a formal is bound to, shown after it. */
export interface Hint {
  readonly offset: number;
  /** `= vt#2`, `= s0` or `= ri0 = s0`. Where headers or macro calls differ, `= s0 | a3`. */
  readonly text: string;
}

const maxShown = 3;

export function hintsIn(analysis: Analysis, { start, end }: Span): Hint[] {
  return analysis.words.main
    .filter((word) => start <= word.end && word.end <= end)
    .flatMap((word) => {
      const actuals = bindingsOf(analysis, word).map(
        (at) => at.actual ?? "unbound",
      );
      const text = [registersOf(word), [...new Set(actuals)]]
        .filter((choices) => choices.length > 0)
        .map((choices) => `= ${abridged(choices).join(" | ")}`)
        .join(" ");
      return text ? { offset: word.end, text } : [];
    });
}

function abridged(choices: readonly string[]): readonly string[] {
  const more = choices.length - maxShown;
  return more > 0 ? [...choices.slice(0, maxShown), `${more} more`] : choices;
}
