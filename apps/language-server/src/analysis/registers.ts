/** What a relative register stands for where it is written. */
import { descriptorsOf } from "@linx/blocks";
import type { SourceLocation } from "@linx/diagnostics";
import {
  bindingWords,
  effectsOf,
  sourceName,
  sourcesOf,
  tileName,
} from "@linx/isa";
import type { Analysis } from "./analysis.ts";
import type { Code, Site } from "./code.ts";
import type { Origins, QueueRead } from "./producers.ts";
import { type SourceWord, stemOf } from "./words.ts";

export function originsOf(
  analysis: Analysis,
  word: SourceWord,
): Origins | undefined {
  const { code, producers, file, words } = analysis;
  if (word.role !== "register" || !code || !producers) return undefined;

  const place = file.locate(word.statement);
  if (words.at(word.statement.start)?.role === "macro") {
    const readers = readersOfArgument(code, place, word);
    const isTile = readers.some((site) => readsTile(site, word));
    const reading = readers.length > 0 ? queueReadOf(word, isTile) : undefined;
    return reading && producers.before(readers, reading);
  }

  const { hasDescriptors } = words.vocabularyOf(word.statement);
  const reading = queueReadOf(word, hasDescriptors);
  if (!reading) return undefined;

  const sites = code.sitesOf(place);
  if (sites.length > 0) {
    const readers = sites.filter((site) => reading.isTile || reads(site, word));
    return producers.before(readers, reading);
  }

  const isWrong = code.badStatements.some(
    (bad) => !bad.chain && bad.line === place.line,
  );
  const { before } = code.around(place.line);
  return isWrong && before ? producers.after(before, reading) : undefined;
}

function queueReadOf(word: SourceWord, isTile: boolean): QueueRead | undefined {
  const name = stemOf(word);
  if (isTile && bindingWords.accumulator.read(name)) {
    const isOutput = word.statement.rest.some(
      ({ text, start }) => text === "->" && start < word.start,
    );
    return isOutput ? undefined : { queue: name, distance: 1, isTile };
  }

  const [, queue, distance] = /^(\w+)#([1-9]\d?)$/.exec(name) ?? [];
  if (!queue || (isTile && !bindingWords.inputTile.read(name)))
    return undefined;
  return { queue, distance: Number(distance), isTile };
}

/** A relative register passed to a macro counts from the lines that use it, not from the call. */
function readersOfArgument(
  code: Code,
  call: SourceLocation,
  word: SourceWord,
): Site[] {
  return code
    .sitesFrom(call)
    .filter(({ place }) => place.excerpt.includes("\\"))
    .filter((site) => reads(site, word) || readsTile(site, word));
}

function reads({ instruction }: Site, word: SourceWord): boolean {
  const name = stemOf(word);
  return sourcesOf(effectsOf(instruction)).some(
    (source) => sourceName(source) === name,
  );
}

function readsTile({ block, instruction }: Site, word: SourceWord): boolean {
  return (block ? descriptorsOf(block, "tiles") : [])
    .filter((descriptor) => descriptor.instruction === instruction)
    .flatMap(({ inputs }) => inputs)
    .some((input) => tileName(input) === stemOf(word));
}
