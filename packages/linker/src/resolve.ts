/**
 * Decides which files take part, and which definition each global name gets.
 *
 * Every named input is entered first. Only then are library members loaded, for
 * the names still missing, so a member never displaces an input and the order
 * of the members matters only where two define the same name.
 */
import type { Diagnostic } from "@linx/diagnostics";
import type { ElfSymbol, Section } from "@linx/elf";
import {
  type Chunk,
  type Definition,
  defineIn,
  type InputFile,
  type LibraryMember,
  type LinkInput,
  newChunk,
} from "./input.ts";
import { error, placeOfSymbol } from "./report.ts";

export interface Resolution {
  /** The inputs, then the library members in the order that they were needed. */
  readonly files: readonly InputFile[];
  readonly globals: Map<string, Definition>;
  /** The storage of the common symbols. */
  readonly commons: readonly Chunk[];
  readonly diagnostics: readonly Diagnostic[];
}

/** A file's bid for a name. */
interface Claim {
  readonly file: InputFile;
  readonly symbol: ElfSymbol;
}

export function resolveSymbols(
  inputs: readonly LinkInput[],
  library: readonly LibraryMember[],
  entry: string,
): Resolution {
  const resolver = new Resolver(entry);
  for (const input of inputs) resolver.add(input);
  resolver.search(library);

  const globals = new Map<string, Definition>();
  const commons: Chunk[] = [];
  for (const [name, claim] of resolver.claims) {
    const isCommon = claim.symbol.section === "common";
    const definition = isCommon
      ? allocateCommon(claim)
      : defineIn(claim.file, claim.symbol);

    if (definition) globals.set(name, definition);
    if (definition?.chunk && isCommon) commons.push(definition.chunk);
  }

  const { files, diagnostics } = resolver;
  return { files, globals, commons, diagnostics };
}

class Resolver {
  readonly files: InputFile[] = [];
  readonly claims = new Map<string, Claim>();
  readonly diagnostics: Diagnostic[] = [];
  /** The names with a strong reference. */
  readonly #wanted: Set<string>;
  readonly #groups = new Set<string>();

  constructor(entry: string) {
    this.#wanted = new Set([entry]);
  }

  add(input: LinkInput): void {
    const file = { input, chunks: this.#keepSections(input) };
    this.files.push(file);

    for (const symbol of input.object.symbols) {
      if (symbol.binding === "local") continue;

      if (symbol.section === "common" || defineIn(file, symbol)) {
        this.#claim({ file, symbol });
      } else if (symbol.binding === "global") {
        this.#wanted.add(symbol.name);
      }
    }
  }

  search(library: readonly LibraryMember[]): void {
    const providers = new Map<string, LibraryMember>();
    for (const member of library.toReversed()) {
      for (const name of member.defines) providers.set(name, member);
    }

    // The loop also visits the names that the members add as they are loaded.
    const loaded = new Set<LibraryMember>();
    for (const name of this.#wanted) {
      const member = providers.get(name);
      if (!member || loaded.has(member) || this.claims.has(name)) continue;

      loaded.add(member);
      this.add(member.load());
    }
  }

  /** The allocated sections, less the COMDAT groups that an earlier file supplied. */
  #keepSections(input: LinkInput): Map<Section, Chunk> {
    const kept = input.object.sections
      .filter(({ flags }) => flags.alloc)
      .filter(({ group }) => group === undefined || !this.#groups.has(group));

    for (const { group } of kept) {
      if (group !== undefined) this.#groups.add(group);
    }
    return new Map(kept.map((section) => [section, newChunk(section, input)]));
  }

  #claim(claim: Claim): void {
    const { name } = claim.symbol;
    const holder = this.claims.get(name);
    const strength = strengthOf(claim.symbol);

    if (!holder || strength > strengthOf(holder.symbol)) {
      this.claims.set(name, claim);
    } else if (strength === strengths.strong) {
      this.diagnostics.push(duplicate(holder, claim));
    } else if (
      holder.symbol.section === "common" &&
      strength > strengths.weak
    ) {
      this.claims.set(name, mergeCommons(holder, claim));
    }
  }
}

const strengths = { weak: 0, common: 1, strong: 2 };

function strengthOf({ section, binding }: ElfSymbol): number {
  if (section === "common") return strengths.common;
  return binding === "weak" ? strengths.weak : strengths.strong;
}

/** The larger of two common symbols, with the stricter alignment. */
function mergeCommons(a: Claim, b: Claim): Claim {
  const { file, symbol } = b.symbol.size > a.symbol.size ? b : a;
  const { value } = b.symbol.value > a.symbol.value ? b.symbol : a.symbol;
  return { file, symbol: { ...symbol, value } };
}

function allocateCommon({ file, symbol }: Claim): Definition {
  const section: Section = {
    name: `.bss.${symbol.name}`,
    type: "nobits",
    flags: { alloc: true, write: true, execute: false },
    address: 0,
    alignment: Math.max(1, Number(symbol.value)),
    size: symbol.size,
    bytes: new Uint8Array(),
    relocations: [],
  };
  return {
    symbol: { ...symbol, section, value: 0n },
    chunk: newChunk(section, file.input),
  };
}

function duplicate(first: Claim, second: Claim): Diagnostic {
  return error(
    "duplicate-symbol",
    `\`${first.symbol.name}\` is defined in both ${first.file.input.name} and ${second.file.input.name}`,
    {
      location: placeOfSymbol(second.file.input, second.symbol),
      message: "defined again here",
    },
    {
      location: placeOfSymbol(first.file.input, first.symbol),
      message: "first defined here",
    },
  );
}
