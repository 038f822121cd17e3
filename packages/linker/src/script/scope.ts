/** What the names in a script mean, in one round of carrying it out. */
import { hex } from "@linx/diagnostics";
import { ScriptError, type script } from "@linx/parser";
import { addressOf, type Globals, isPresent } from "../input/input.ts";
import {
  address,
  evaluate,
  type Name,
  number,
  type ScriptValue,
  unsigned,
} from "./evaluate.ts";
import type { MemoryRegion } from "./memory.ts";
import { dot } from "./read.ts";

interface Extent {
  readonly address: number;
  readonly size: number;
}

/** What a round has computed. The next round reads its forward references here. */
export interface RoundValues {
  readonly symbols: Map<string, ScriptValue>;
  readonly regions: Map<string, MemoryRegion>;
  readonly sections: Map<string, Extent>;
}

export function noValues(): RoundValues {
  return { symbols: new Map(), regions: new Map(), sections: new Map() };
}

export class Scope {
  readonly found = noValues();
  /** The location counter. */
  dot = 0;
  /** Every value, in order. Two rounds with the same trace have the same outcome. */
  readonly trace: (bigint | number)[] = [];

  readonly #earlier: RoundValues;
  readonly #globals: Globals;
  readonly #headerSize: number;

  constructor(earlier: RoundValues, globals: Globals, headerSize: number) {
    this.#earlier = earlier;
    this.#globals = globals;
    this.#headerSize = headerSize;
  }

  evaluate(expression: script.Expression): ScriptValue {
    const result = evaluate(expression, (name) => this.#valueOf(name));
    this.trace.push(result.value);
    return result;
  }

  /** Evaluates what must be an address or a size. */
  measure(expression: script.Expression): number {
    return toAddress(this.evaluate(expression).value, expression.place);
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

  #valueOf(name: Name): ScriptValue {
    switch (name.kind) {
      case "headers":
        return number(this.#headerSize);
      case "symbol":
        return this.#symbol(name.name, name.place);
      case "property":
        return this.#property(name.property, name.owner, name.place);
    }
  }

  #symbol(name: string, place: script.Place): ScriptValue {
    if (name === dot) return address(this.dot);

    const assigned =
      this.found.symbols.get(name) ?? this.#earlier.symbols.get(name);
    if (assigned) return assigned;

    const definition = this.#globals.get(name);
    if (!definition) {
      const message = `the script uses \`${name}\`, which has no value`;
      throw new ScriptError("undefined-symbol", message, place);
    }
    if (definition.chunk && !isPresent(definition.chunk)) {
      const message = `\`${name}\` is in a section that the script discards`;
      throw new ScriptError("script", message, place);
    }
    return {
      value: addressOf(definition),
      isAddress: definition.chunk !== undefined,
    };
  }

  #property(
    property: script.Property,
    owner: string,
    place: script.Place,
  ): ScriptValue {
    switch (property) {
      case "ORIGIN":
        return address(this.region(owner, place).origin);
      case "LENGTH":
        return number(this.region(owner, place).length);
      case "ADDR":
        return address(this.#section(owner, place).address);
      case "SIZEOF":
        return number(this.#section(owner, place).size);
    }
  }

  #section(name: string, place: script.Place): Extent {
    const extent =
      this.found.sections.get(name) ?? this.#earlier.sections.get(name);
    if (extent) return extent;
    const message = `there is no output section \`${name}\``;
    throw new ScriptError("script", message, place);
  }
}

export function toAddress(value: bigint, place: script.Place): number {
  if (unsigned(value) <= Number.MAX_SAFE_INTEGER) return Number(value);

  const message = `${hex(unsigned(value))} is beyond the limit of 2^53 for addresses and sizes`;
  throw new ScriptError("limit", message, place);
}
