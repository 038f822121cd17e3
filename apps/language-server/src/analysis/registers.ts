/** What a register stands for where it is written: the result of something earlier, or what a header binds. */
import { type Block, type Formal, formalsOf } from "@linx/blocks";
import type { SourceLocation } from "@linx/diagnostics";
import { bindingWords, effectsOf, sourceName, sourcesOf } from "@linx/isa";
import type { Analysis } from "./analysis.ts";
import type { Site } from "./code.ts";
import type { Origins, Reading } from "./producers.ts";
import { stemOf, type Word } from "./words.ts";

export function originsOf(analysis: Analysis, word: Word): Origins | undefined {
  const { code, producers, file } = analysis;
  const reading = readingOf(analysis, word);
  if (!reading || !code || !producers) return undefined;

  const place = file.locate(word.statement);
  const sites = code.sitesOf(place);
  if (sites.length > 0) {
    const readers = sites.filter((site) => reading.isTile || reads(site, word));
    return producers.before(readers, reading);
  }

  const isWrong = code.holes.some(
    (hole) => !hole.chain && hole.line === place.line,
  );
  const { before } = code.around(place.line);
  const isCall = analysis.words.at(word.statement.start)?.role === "macro";
  return isWrong && before && !isCall
    ? producers.after(before, reading)
    : undefined;
}

function readingOf({ words }: Analysis, word: Word): Reading | undefined {
  const { statement, role, start } = word;
  if (role !== "register") return undefined;

  const name = stemOf(word);
  const isTile = words.vocabularyOf(statement).hasDescriptors;
  if (isTile && bindingWords.accumulator.read(name)) {
    const isOutput = statement.rest.some(
      (each) => each.text === "->" && each.start < start,
    );
    return isOutput ? undefined : { queue: name, distance: 1, isTile };
  }

  const [, queue, distance] = /^(\w+)#([1-9]\d?)$/.exec(name) ?? [];
  if (!queue || (isTile && !bindingWords.inputTile.read(name)))
    return undefined;
  return { queue, distance: Number(distance), isTile };
}

function reads({ instruction }: Site, word: Word): boolean {
  const name = stemOf(word);
  return sourcesOf(effectsOf(instruction)).some(
    (source) => sourceName(source) === name,
  );
}

/** What one header makes of a formal. */
export interface Binding {
  readonly header: SourceLocation;
  /** Both are absent if it binds nothing to the formal. */
  readonly actual?: string;
  readonly descriptor?: SourceLocation;
}

const knownFormals = new WeakMap<Block, Map<string, Formal>>();

/** One for each header that runs the statement, or none if no header binds the word. */
export function bindingsOf({ code, file }: Analysis, word: Word): Binding[] {
  if (word.role !== "register" || !code) return [];

  const place = file.locate(word.statement);
  const sites = code.sitesOf(place);
  const isWrong = code.holes.some(({ line }) => line === place.line);
  const open =
    sites.length === 0 && isWrong ? code.hostOf(place.line) : undefined;
  const host = open?.block ? code.bodySiteAfter(place.line) : open;
  const headers = (host ? [host] : sites).flatMap((at) => code.headersOf(at));

  const name = stemOf(word);
  const bindings = [...new Set(headers)].flatMap((block) => {
    const formals = knownFormals.get(block) ?? formalsOf(block);
    knownFormals.set(block, formals);

    const formal = formals.get(name);
    const header = code.siteAt(block.address)?.place;
    const descriptor = formal && code.siteAt(formal.descriptor.address)?.place;
    return header ? { header, actual: formal?.actual, descriptor } : [];
  });
  return bindings.some(({ actual }) => actual) ? bindings : [];
}
