/**
 * The objects that a program's symbols stand for. A symbol with a size says so itself. A plain
 * label reaches as far as the next symbol, unless it names a group of them:
 *
 *     table:  first: .word 1      # shares its address, so it reaches the next end marker
 *     list_start:                 # reaches list_end, whatever lies between
 *
 * Where in doubt an object is taken to be larger, which can miss an overrun but invents none.
 */
import { groupBy } from "@linx/diagnostics";
import type { ElfSymbol, Section } from "@linx/elf";
import type { MemoryObject } from "./objects.ts";

const endMarker = /(^|[_.])(end|stop)($|[_.])|[a-z]End$|^_+(edata|ebss)$/;
const startMarker = /(^|[_.])(start|begin)($|[_.])|[a-z](Start|Begin)$/;

/** `list`, for `list_start` and `listEnd` alike. */
const stemOf = (name: string): string =>
  name.replace(/start|begin|end|stop|[_.]/gi, "");

interface DataSymbol {
  readonly name: string;
  readonly address: number;
  readonly size: number;
  readonly isEnd: boolean;
}

export interface SymbolObjects {
  /** In order, and no two overlap. */
  readonly objects: readonly MemoryObject[];
  /** Whether these bytes lie exactly between two markers, as `__bss_start` and `_end`. */
  isRegion(start: number, end: number): boolean;
}

export function objectsOf(symbols: readonly ElfSymbol[]): SymbolObjects {
  const data = symbols.filter(isData);
  const markers = (pattern: RegExp): Set<number> =>
    new Set(
      data
        .filter(({ name, size }) => size === 0 && pattern.test(name))
        .map(({ value }) => Number(value)),
    );
  const [starts, ends] = [markers(startMarker), markers(endMarker)];

  const sections = groupBy(data, ({ section }) => section as Section);
  return {
    objects: [...sections]
      .flatMap(([section, own]) =>
        withMargins(section, merged(objectsIn(section, own))),
      )
      .sort((a, b) => a.start - b.start),
    isRegion: (start, end) => starts.has(start) && ends.has(end),
  };
}

function isData({ name, type, section }: ElfSymbol): boolean {
  return (
    (type === "object" || type === "none") &&
    typeof section !== "string" &&
    section.flags.alloc &&
    (!section.flags.execute || type === "object") &&
    !/^($|\$|\.L)/.test(name)
  );
}

function objectsIn(
  section: Section,
  symbols: readonly ElfSymbol[],
): MemoryObject[] {
  const sorted = symbols
    .map(({ name, value, size }): DataSymbol => {
      const isEnd = size === 0 && endMarker.test(name);
      return { name, address: Number(value), size, isEnd };
    })
    .sort((a, b) => a.address - b.address);
  const places = [...groupBy(sorted, ({ address }) => address)];
  const ends = sorted.filter(({ isEnd }) => isEnd);
  const endsByStem = groupBy(ends, ({ name }) => stemOf(name));
  const last = section.address + section.size;

  let sizedEnd = 0;
  return places.flatMap(([start, here], index): MemoryObject[] => {
    const sized = here.filter(({ size }) => size > 0);
    sizedEnd = Math.max(sizedEnd, ...sized.map(({ size }) => start + size));
    if (start < sizedEnd) {
      return sized.map(({ name, size }) => ({
        name: `\`${name}\``,
        start,
        end: start + size,
      }));
    }

    // A linker's own markers, as `__bss_start`, fall on whatever comes first.
    const labels = here.filter(
      ({ name, isEnd }) =>
        !isEnd && !(name.startsWith("_") && startMarker.test(name)),
    );
    const [label] = labels;
    if (!label || section.flags.execute) return [];

    const firstAfter = (list: readonly DataSymbol[] = []): number | undefined =>
      list.find(({ address }) => address > start)?.address;
    const isGroup = labels.length > 1 || startMarker.test(label.name);
    const end =
      firstAfter(
        labels.flatMap(({ name }) => endsByStem.get(stemOf(name)) ?? []),
      ) ??
      (isGroup ? firstAfter(ends) : places[index + 1]?.[0]) ??
      last;
    return [{ name: `\`${label.name}\``, start, end, isSizeInferred: true }];
  });
}

function withMargins(
  section: Section,
  objects: MemoryObject[],
): MemoryObject[] {
  objects.forEach((object, at) => {
    if (object.isSizeInferred)
      object.margin = object.start - (objects[at - 1]?.end ?? section.address);
  });
  return objects;
}

/** Objects that overlap become one, with the name of the outermost. */
function merged(objects: MemoryObject[]): MemoryObject[] {
  const result: MemoryObject[] = [];
  objects.sort((a, b) => a.start - b.start || b.end - a.end);
  for (const object of objects) {
    const last = result.at(-1);
    if (!last || object.start >= last.end) {
      if (object.start < object.end) result.push(object);
    } else if (object.end > last.end) {
      result[result.length - 1] = { ...last, end: object.end };
    }
  }
  return result;
}
