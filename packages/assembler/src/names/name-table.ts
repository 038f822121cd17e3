/** What the named values and aliases have become, for listings, diagnostics, editors and debuggers. */
import {
  getOrInsert,
  lastAtOrBefore,
  type SourceLocation,
  type Span,
} from "@linx/diagnostics";
import type { NameRange } from "@linx/elf";
import { type NamedOperand, partialResult } from "@linx/encoder";
import {
  bindingWords,
  type Instruction,
  type QueueWord,
  queueFiles,
  spellQueueWord,
} from "@linx/isa";
import { offsetOf, type SectionBuilder } from "../sections/builder.ts";
import type { SourceTable } from "../sources/source-table.ts";
import type { AliasTable } from "../state/aliases.ts";
import { type Variable, variableOf } from "./liveness.ts";

/** An operand that is written as a name. */
export interface NameUse<Place = SourceLocation> {
  readonly place: Place;
  /** Such as `vt#2.reuse.fs` or `ri0.ud`. */
  readonly register: string;
  /** The assignments whose value it may be, or its `.req`. */
  readonly definitions: readonly Place[];
}

type Range = { -readonly [Key in keyof NameRange]: NameRange[Key] };

export class NameTable {
  readonly #sources: SourceTable;
  readonly #uses: NameUse<Span>[];
  #isSorted = false;
  readonly #live = new WeakMap<SectionBuilder, Range[]>();

  constructor(sources: SourceTable, aliases: AliasTable) {
    this.#sources = sources;
    this.#uses = aliases.uses.map(({ start, end, word, alias }) => ({
      place: { start, end },
      register: word,
      definitions: [alias.name],
    }));
  }

  addUse(
    { name, start, end }: NamedOperand,
    register: string,
    definitions: readonly Span[],
  ): void {
    if (name !== partialResult)
      this.#uses.push({ place: { start, end }, register, definitions });
  }

  /** A value is in this register as the instruction begins. */
  addLive(
    section: SectionBuilder,
    { address, form }: Instruction,
    variable: Variable,
    word: QueueWord,
    type: string,
  ): void {
    if (variable.name === partialResult) return;

    // A tile is told from a scalar by its capital, as in the manual.
    const name = variableOf(variable);
    const spelled = spellQueueWord(word);
    const register =
      word.file === queueFiles.tile ? spelled.toUpperCase() : spelled;
    const end = address + form.layout.size;

    const ranges = getOrInsert(this.#live, section, () => []);
    const last = ranges.at(-1);
    if (
      last?.end === address &&
      last.name === name &&
      last.register === register &&
      last.type === type
    )
      last.end = end;
    else ranges.push({ start: address, end, name, register, type });
  }

  rangesIn(section: SectionBuilder, aliases: AliasTable): NameRange[] {
    const aliased = aliases.all.map(
      ({ name: { name }, register, from, to }) => {
        const [first, last] = [
          from.get(section),
          to ? to.get(section) : section.here(),
        ];
        return {
          start: first ? offsetOf(first) : 0,
          end: last ? offsetOf(last) : 0,
          name,
          register: plainNameOf(register),
          type: "",
        };
      },
    );
    return [
      ...aliased.filter(({ start, end }) => start < end),
      ...(this.#live.get(section) ?? []),
    ];
  }

  uses(): NameUse[] {
    const locate = (span: Span): SourceLocation => this.#sources.locate(span);
    const located = new Map<readonly Span[], SourceLocation[]>();
    return this.#uses.map(({ place, register, definitions }) => ({
      place: locate(place),
      register,
      definitions: getOrInsert(located, definitions, () =>
        definitions.map(locate),
      ),
    }));
  }

  /** The text of a span with registers for its names, if it has any. */
  resolve({ start, end }: Span): string | undefined {
    const uses = this.#uses;
    if (!this.#isSorted) uses.sort((a, b) => a.place.start - b.place.start);
    this.#isSorted = true;

    let text = "";
    let done = start;
    const first =
      lastAtOrBefore(uses, start - 1, ({ place }) => place.start) + 1;
    for (
      let at = first, use = uses[at];
      use && use.place.end <= end;
      use = uses[++at]
    ) {
      text +=
        this.#sources.textOf({ start: done, end: use.place.start }) +
        use.register;
      done = use.place.end;
    }
    return text ? text + this.#sources.textOf({ start: done, end }) : undefined;
  }

  locate(span: Span): SourceLocation {
    const location = this.#sources.locate(span);
    const resolved = this.resolve(span)?.replace(/\s+/g, " ");
    return resolved ? { ...location, resolved } : location;
  }
}

/** `s0` for `FP`, and `ri0` for `ri0.ud`. */
function plainNameOf(register: string): string {
  const [stem = ""] = register.split(".");
  const { register: ggprs } = bindingWords;
  const fields = ggprs.read(stem);
  return (fields && ggprs.spell(fields)) ?? stem;
}
