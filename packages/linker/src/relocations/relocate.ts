/**
 * Applies the relocations to the image. The formulas and bit positions belong to the ISA package.
 *
 * Nearly every relocation names a symbol in a section that is kept. Its address comes from a
 * table of numbers, with no allocation. NaN there means anything else, such as an undefined or
 * merged symbol, and `#targetOf` handles it.
 *
 * The symbol of a low part labels its `addtpc`, whose relocation has the real target. That is
 * usually the last high part seen. Any other low part is deferred until all are known.
 */
import { type Diagnostic, getOrInsert } from "@linx/diagnostics";
import type { ElfSymbol } from "@linx/elf";
import {
  applyRelocation,
  makeLui,
  type RelocationType,
  storedSize,
} from "@linx/isa";
import {
  addressOf,
  type Chunk,
  type Definition,
  defineIn,
  dialectOf,
  type Globals,
  globalNameOf,
  type InputFile,
  isKept,
  isPresent,
  isUnwindTable,
  lookUp,
  notGlobal,
  type Site,
} from "../input/input.ts";
import type { Resolution } from "../resolution/resolve.ts";
import type { Got } from "../sections/got.ts";
import {
  discarded,
  doesNotFit,
  leftOut,
  noSize,
  outside,
  unpaired,
  unsupported,
} from "./errors.ts";
import { rowsOf } from "./rows.ts";

export interface Outcome {
  /** The addresses of the instructions and data whose targets are unknown. */
  readonly unresolved: Set<number>;
  /** The references to each undefined symbol. */
  readonly missing: Map<string, Site[]>;
  /** The instructions that name an undefined weak symbol by an offset. */
  readonly absences: Site[];
  readonly diagnostics: Diagnostic[];
}

export function applyRelocations(resolution: Resolution, got: Got): Outcome {
  const relocator = new Relocator(resolution, got);
  for (const file of resolution.files) {
    for (const chunk of file.chunks.values()) {
      if (isKept(chunk)) relocator.relocate(file, chunk);
    }
  }
  relocator.finishLowParts();
  return relocator;
}

class Relocator implements Outcome {
  readonly unresolved = new Set<number>();
  readonly missing = new Map<string, Site[]>();
  readonly absences: Site[] = [];
  readonly diagnostics: Diagnostic[] = [];

  readonly #globals: Globals;
  readonly #got: Got;
  /** By the number of a name. */
  readonly #addresses: Float64Array;
  /** The places of the high parts so far, and their targets, which are NaN if unknown. */
  readonly #highPlaces: number[] = [];
  readonly #highTargets: number[] = [];
  /** The low parts that do not complete the high part just before them. */
  readonly #deferred: [Site, RelocationType][] = [];

  /** `globals` have their final addresses. */
  constructor({ names, globals }: Resolution, got: Got) {
    this.#globals = globals;
    this.#got = got;
    this.#addresses = new Float64Array(names.length);
    names.forEach((name, number) => {
      this.#addresses[number] = plainAddressOf(globals.get(name));
    });
  }

  relocate(file: InputFile, chunk: Chunk): void {
    if (chunk.section.relocations.length === 0) return;

    const types = dialectOf(file).relocations;
    const rows = rowsOf(file, chunk);
    const siteAt = (index: number): Site => ({
      file,
      chunk,
      relocation: rows.relocationAt(index),
    });
    const { bytes, address } = chunk;

    for (let index = 0; index < rows.length; index++) {
      const type = types.numbered(rows.typeAt(index));
      if (type?.formula === "none") continue;

      const offset = rows.offsetAt(index);
      if (!type || offset + type.size > bytes.length) {
        const site = siteAt(index);
        this.diagnostics.push(type ? outside(site) : unsupported(site));
        continue;
      }

      const { formula } = type;
      let place = address + offset;
      let target: number | bigint | undefined =
        this.#addressAt(file, rows.symbolIndexAt(index)) +
        rows.smallAddendAt(index);

      if (formula === "low") {
        place = target;
        target = this.#highTargets.at(-1);
        if (place !== this.#highPlaces.at(-1) || Number.isNaN(target)) {
          this.#deferred.push([siteAt(index), type]);
          continue;
        }
      } else if (
        !Number.isSafeInteger(target) ||
        type.throughGot ||
        formula === "sizeCode"
      ) {
        target = this.#targetOf(siteAt(index), type);
      }

      if (formula === "high") {
        this.#highPlaces.push(place);
        this.#highTargets.push(
          typeof target === "bigint"
            ? Number(BigInt.asIntN(64, target))
            : (target ?? Number.NaN),
        );
      }
      if (target === undefined) continue;

      const misfit = applyRelocation(type, bytes, offset, target, place);
      if (misfit !== undefined && !this.#countFromZero(siteAt(index), type))
        this.diagnostics.push(doesNotFit(siteAt(index), type, misfit));
    }
  }

  /** Once every high part is known. */
  finishLowParts(): void {
    if (this.#deferred.length === 0) return;

    const targets = new Map(
      this.#highPlaces.map((place, at) => [place, this.#highTargets[at]]),
    );
    for (const [site, type] of this.#deferred) {
      const { file, chunk, relocation } = site;
      const { symbol, addend, offset } = relocation;
      const label = symbol && defineIn(file, symbol);
      const place = plainAddressOf(label) + Number(addend);
      const target = targets.get(place);

      if (target === undefined) this.diagnostics.push(unpaired(site));
      else if (Number.isNaN(target))
        this.unresolved.add(chunk.address + offset);
      else applyRelocation(type, chunk.bytes, offset, target, place);
    }
  }

  /** An `addtpc` that is too high to reach an undefined weak symbol becomes `lui`. Tells whether it did. */
  #countFromZero(
    { file, chunk, relocation }: Site,
    type: RelocationType,
  ): boolean {
    const { symbol, addend, offset } = relocation;
    if (type.role !== "high20" || !symbol) return false;
    if (lookUp(file, symbol, this.#globals)) return false;
    if (applyRelocation(type, chunk.bytes, offset, addend, 0) !== undefined)
      return false;

    makeLui(chunk.bytes, offset);
    // Its low part subtracts the place from the target.
    if (type.formula === "high")
      this.#highTargets.splice(-1, 1, Number(addend) + chunk.address + offset);
    return true;
  }

  #addressAt(file: InputFile, index: number): number {
    const number = file.nameNumbers[index] ?? notGlobal;
    if (number !== notGlobal) return this.#addresses[number] ?? Number.NaN;

    const symbol = file.input.object.symbols[index];
    return plainAddressOf(symbol && defineIn(file, symbol));
  }

  /** Nothing if the field is to stay as it is. */
  #targetOf(site: Site, type: RelocationType): number | bigint | undefined {
    const { file, chunk, relocation } = site;
    const { symbol, addend } = relocation;
    const definition = symbol && lookUp(file, symbol, this.#globals);
    const home = definition?.chunk;

    const section = definition ? undefined : symbol?.section;
    const isGone = home ? !isPresent(home) : typeof section === "object";
    if (isGone && isUnwindTable(chunk)) return undefined;
    if (home?.removal === "discarded")
      return this.#refuse(discarded(site, home));
    if (typeof section === "object")
      return this.#refuse(leftOut(site, section));
    if (symbol && !definition && !this.#isNull(site, type, symbol))
      return undefined;

    if (type.formula === "sizeCode") {
      const offset = Number((definition?.symbol.value ?? 0n) + addend);
      return home && offset >= 0 && offset + 4 <= home.section.size
        ? storedSize(home.section.bytes, offset)
        : this.#refuse(noSize(site));
    }

    const sum = definition ? addressOf(definition, addend) : addend;
    return type.throughGot ? this.#got.fill(file, relocation, sum) : sum;
  }

  /** Whether an undefined symbol counts as zero. A strong one is noted as missing. */
  #isNull(
    site: Site,
    { formula, role }: RelocationType,
    symbol: ElfSymbol,
  ): boolean {
    if (symbol.binding !== "weak") {
      getOrInsert(this.missing, globalNameOf(site.file, symbol), () => []).push(
        site,
      );
      this.unresolved.add(site.chunk.address + site.relocation.offset);
      return false;
    }

    if (formula !== "relative" || role === "distance32")
      return formula !== "sizeCode";

    // A branch or an access seldom reaches address zero, so its field stays empty and it is marked.
    this.absences.push(site);
    return false;
  }

  #refuse(problem: Diagnostic): undefined {
    this.diagnostics.push(problem);
  }
}

/** NaN unless it is in a section that is kept, and a number holds it exactly. */
function plainAddressOf(definition: Definition | undefined): number {
  if (!definition?.chunk || !isKept(definition.chunk)) return Number.NaN;

  const address = definition.chunk.address + Number(definition.symbol.value);
  return Number.isSafeInteger(address) ? address : Number.NaN;
}
