/** The sections of the object, and which one is being added to. */
import type { Span } from "@linx/diagnostics";
import type { SectionType } from "@linx/elf";
import { nowhere, type Problem, Refusal } from "../problems.ts";
import { SectionBuilder, type SectionHeader } from "./builder.ts";

const mebibyte = 2 ** 20;
const maxSize = 256 * mebibyte;
const maxNobitsSize = 1024 * mebibyte;
const maxTotalSize = 1024 * mebibyte;

/** With their relocation and group tables, this many fit ELF's 16-bit index. */
const maxSections = 20_000;

/** What a name, alone or with a `.suffix`, implies. */
// biome-ignore format: a table
const wellKnown = new Map<string, [SectionType, flags: string]>([
  [".text",          ["progbits",      "ax"]],
  [".init",          ["progbits",      "ax"]],
  [".fini",          ["progbits",      "ax"]],
  [".rodata",        ["progbits",      "a"]],
  [".data",          ["progbits",      "aw"]],
  [".bss",           ["nobits",        "aw"]],
  [".tdata",         ["progbits",      "awT"]],
  [".tbss",          ["nobits",        "awT"]],
  [".init_array",    ["init_array",    "aw"]],
  [".fini_array",    ["fini_array",    "aw"]],
  [".preinit_array", ["preinit_array", "aw"]],
  [".ctors",         ["progbits",      "aw"]],
  [".dtors",         ["progbits",      "aw"]],
  [".note",          ["note",          ""]],
]);

export function flagsOf(letters: string): SectionHeader["flags"] {
  return {
    alloc: letters.includes("a"),
    write: letters.includes("w"),
    execute: letters.includes("x"),
    ...(letters.includes("M") && { merge: true }),
    ...(letters.includes("S") && { strings: true }),
    ...(letters.includes("T") && { tls: true }),
    // What `o` ties to another section must outlast `--gc-sections`, though nothing refers to it.
    ...(/[Ro]/.test(letters) && { retain: true }),
  };
}

export function defaultHeader(name: string): SectionHeader {
  const stem = /^\.[^.]*/.exec(name)?.[0] ?? "";
  const [type, letters] = wellKnown.get(stem) ?? ["progbits", ""];
  return { name, type, flags: flagsOf(letters) };
}

export interface Selection {
  readonly current: SectionBuilder;
  readonly previous?: SectionBuilder;
}

export class SectionTable {
  readonly #sections = new Map<string, SectionBuilder>();
  #charged = 0;

  selection: Selection = { current: this.obtain(defaultHeader(".text")) };
  /** What `.pushsection` has saved. */
  readonly stack: Selection[] = [];

  get current(): SectionBuilder {
    return this.selection.current;
  }

  all(): SectionBuilder[] {
    return [...this.#sections.values()];
  }

  /** The section of this name, group and variant, which is made if there is none. */
  obtain(
    header: SectionHeader,
    declaration?: Span,
    variant = "",
  ): SectionBuilder {
    const key = `${header.name}\0${header.group ?? ""}\0${variant}`;
    const known = this.#sections.get(key);
    if (known) return known;

    if (declaration && this.#sections.size >= maxSections) {
      const message = `an object may have at most ${maxSections} sections`;
      throw new Refusal({ code: "limit", message, span: declaration });
    }
    const section = new SectionBuilder(header, declaration);
    this.#sections.set(key, section);
    return section;
  }

  select(section: SectionBuilder): void {
    this.selection = { current: section, previous: this.current };
  }

  /** Counts `size` more bytes against the limits. Call it before the memory is taken. */
  charge(
    section: SectionBuilder,
    size: number,
    span: Span,
  ): Problem | undefined {
    const total = this.#charged + (section.hasBytes ? size : 0);
    const problem = excess(section, section.size + size, total, span);
    if (!problem) this.#charged = total;
    return problem;
  }

  /** The first limit that the sections pass as they are laid out. */
  excess(): Problem | undefined {
    let total = 0;
    for (const section of this.#sections.values()) {
      const { size, hasBytes, declaration } = section;
      if (hasBytes) total += size;
      const problem = excess(section, size, total, declaration ?? nowhere);
      if (problem) return problem;
    }
    return undefined;
  }
}

function excess(
  section: SectionBuilder,
  size: number,
  total: number,
  span: Span,
): Problem | undefined {
  const limit = section.hasBytes ? maxSize : maxNobitsSize;
  if (size <= limit && total <= maxTotalSize) return undefined;

  const message =
    size > limit
      ? `\`${section.header.name}\` would be larger than ${limit / mebibyte} MiB`
      : `the sections would hold more than ${maxTotalSize / mebibyte} MiB in all`;
  return { code: "limit", message, span };
}
