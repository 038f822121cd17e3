/** What the names in a script mean, in one round of carrying it out. */
import { hex } from "@linx/diagnostics";
import { pageSize } from "@linx/elf";
import { ScriptError, type script } from "@linx/parser";
import {
  addressOf,
  type Chunk,
  type Globals,
  isPresent,
} from "../input/input.ts";
import type { OutputSection } from "../sections/outputs.ts";
import {
  absolute,
  type Base,
  type Context,
  evaluate,
  literal,
  type Name,
  number,
  resolved,
  type ScriptValue,
  unsigned,
  within,
} from "./evaluate.ts";
import type { MemoryRegion } from "./memory.ts";
import { dot } from "./read.ts";

/** What the link knows before any round. The sections keep their addresses from one round to the next. */
export interface Surroundings {
  readonly globals: Globals;
  readonly sections: ReadonlyMap<string, OutputSection>;
  homeOf(chunk: Chunk): OutputSection | undefined;
}

/** What a round has computed. The next round reads its forward references here. */
export interface RoundValues {
  readonly symbols: Map<string, ScriptValue>;
  readonly regions: Map<string, MemoryRegion>;
}

export function noValues(): RoundValues {
  return { symbols: new Map(), regions: new Map() };
}

export class Scope {
  readonly found = noValues();
  /** The location counter. */
  dot = 0;
  /** Every value, in order. Two rounds with the same trace have the same outcome. */
  readonly trace: (bigint | number)[] = [];

  readonly #earlier: RoundValues;
  readonly #link: Surroundings;
  readonly #headerSize: number;

  constructor(earlier: RoundValues, link: Surroundings, headerSize: number) {
    this.#earlier = earlier;
    this.#link = link;
    this.#headerSize = headerSize;
  }

  /** In an assignment to `target`, that name is never a forward reference. */
  evaluate(
    expression: script.Expression,
    base: Base = absolute,
    target?: string,
  ): ScriptValue {
    const context: Context = {
      base,
      dot: this.dot,
      valueOfName: (name) => this.#valueOf(name, context, target),
    };
    const result = evaluate(expression, context);
    this.trace.push(resolved(result));
    return result;
  }

  /** Evaluates what must be an address or a size. */
  measure(expression: script.Expression): number {
    return toAddress(resolved(this.evaluate(expression)), expression.place);
  }

  /** The regions, in the order of their declarations. */
  regions(): MemoryRegion[] {
    return [...this.#earlier.regions.keys()].flatMap(
      (name) => this.#findRegion(name) ?? [],
    );
  }

  region(name: string, place: script.Place): MemoryRegion {
    const region = this.#findRegion(name);
    if (region) return region;
    const message = `there is no memory region \`${name}\``;
    throw new ScriptError("script", message, place);
  }

  /** MEMORY may come after its uses. */
  #findRegion(name: string): MemoryRegion | undefined {
    const { regions } = this.found;
    const earlier = this.#earlier.regions.get(name);
    if (earlier && !regions.has(name))
      regions.set(name, { ...earlier, next: earlier.origin });
    return regions.get(name);
  }

  #valueOf(name: Name, context: Context, target?: string): ScriptValue {
    switch (name.kind) {
      case "headers":
        return number(this.#headerSize);
      case "symbol": {
        if (name.name === dot) return within(context.base, this.dot);
        const result = this.#symbol(name.name, name.place, target);
        return result.base === absolute
          ? { ...literal(result.value, context), alias: result.alias }
          : result;
      }
      case "property":
        return this.#property(name.property, name.owner, name.place, context);
    }
  }

  #symbol(name: string, place: script.Place, target?: string): ScriptValue {
    const assigned =
      this.found.symbols.get(name) ??
      (name === target ? undefined : this.#earlier.symbols.get(name));
    if (assigned) return assigned;

    const definition = this.#link.globals.get(name);
    if (!definition) {
      const message = `the script uses \`${name}\`, which has no value`;
      throw new ScriptError("undefined-symbol", message, place);
    }
    const { chunk } = definition;
    if (!chunk) return within(absolute, addressOf(definition));
    if (!isPresent(chunk)) {
      const message = `\`${name}\` is in a section that the script discards`;
      throw new ScriptError("script", message, place);
    }

    const home = this.#link.homeOf(chunk.replacement?.chunk ?? chunk);
    return {
      ...within(home ?? absolute, addressOf(definition)),
      alias: definition,
    };
  }

  #property(
    property: script.Property,
    owner: string,
    place: script.Place,
    { base }: Context,
  ): ScriptValue {
    switch (property) {
      case "ORIGIN":
        return within(base, this.region(owner, place).origin);
      case "LENGTH":
        return number(this.region(owner, place).length);
      case "ADDR":
        return { value: 0n, base: this.#section(owner, place) };
      case "LOADADDR": {
        const { address, loadAddress = address } = this.#section(owner, place);
        return within(absolute, loadAddress);
      }
      case "SIZEOF":
        return number(this.#section(owner, place).size);
      case "ALIGNOF":
        return number(this.#section(owner, place).alignment);
      case "DEFINED":
        return number(
          Number(
            this.found.symbols.has(owner) || this.#link.globals.has(owner),
          ),
        );
      case "CONSTANT": {
        if (/^(?:MAX|COMMON)PAGESIZE$/.test(owner)) return number(pageSize);
        const message = "the constants are `MAXPAGESIZE` and `COMMONPAGESIZE`";
        throw new ScriptError("script", message, place);
      }
    }
  }

  #section(name: string, place: script.Place): OutputSection {
    const section = this.#link.sections.get(name);
    if (section) return section;
    const message = `there is no output section \`${name}\``;
    throw new ScriptError("script", message, place);
  }
}

export function toAddress(value: bigint, place: script.Place): number {
  if (unsigned(value) <= Number.MAX_SAFE_INTEGER) return Number(value);

  const message = `${hex(unsigned(value))} is beyond the limit of 2^53 for addresses and sizes`;
  throw new ScriptError("limit", message, place);
}
