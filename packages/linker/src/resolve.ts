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
import { commonName } from "./output-sections.ts";
import { error, placeOfSymbol } from "./report.ts";

export interface Resolution {
  /** The inputs, then the library members in the order that they were needed, fallbacks last. */
  readonly files: readonly InputFile[];
  readonly globals: Map<string, Definition>;
  /** The storage of the common symbols. */
  readonly commons: readonly Chunk[];
  /** The names that a file or the link itself uses without defining them. */
  readonly referenced: ReadonlySet<string>;
  /** Why members could not be loaded. Whatever else is wrong may follow from these. */
  readonly failures: readonly Diagnostic[];
  readonly diagnostics: readonly Diagnostic[];
}

/** A file's bid for a name. */
interface Claim {
  readonly file: InputFile;
  readonly symbol: ElfSymbol;
}

/** `roots` are needed whatever the files say. A script defines `assigned`, and overrules the files. */
export function resolveSymbols(
  inputs: readonly LinkInput[],
  library: readonly LibraryMember[],
  roots: readonly string[],
  assigned: ReadonlySet<string>,
): Resolution {
  const resolver = new Resolver(roots);
  for (const input of inputs) resolver.add(input);
  resolver.search(library, assigned);

  const globals = new Map<string, Definition>();
  const commons: Chunk[] = [];
  for (const claim of resolver.claims.values()) {
    const { name } = claim.symbol;
    if (assigned.has(name)) continue;

    const isCommon = claim.symbol.section === "common";
    const definition = isCommon
      ? allocateCommon(claim)
      : defineIn(claim.file, claim.symbol);

    if (definition) globals.set(name, definition);
    if (definition?.chunk && isCommon) commons.push(definition.chunk);
  }

  const { files, referenced, failures, diagnostics } = resolver;
  return { files, globals, commons, referenced, failures, diagnostics };
}

class Resolver {
  readonly files: InputFile[] = [];
  readonly claims = new Map<string, Claim>();
  readonly referenced: Set<string>;
  readonly failures: Diagnostic[] = [];
  readonly diagnostics: Diagnostic[] = [];
  /** The names with a strong reference. */
  readonly #wanted: Set<string>;
  /** The file that supplies each COMDAT group. */
  readonly #groups = new Map<string, InputFile>();

  constructor(roots: readonly string[]) {
    this.#wanted = new Set(roots);
    this.referenced = new Set(roots);
  }

  add(input: LinkInput, neededFor?: string): InputFile {
    const file = {
      input,
      neededFor,
      chunks: new Map(),
      debugChunks: new Map(),
    };
    this.files.push(file);
    this.#keepSections(file);

    for (const symbol of input.object.symbols) {
      if (symbol.binding === "local") continue;

      const { name, section, binding } = symbol;
      if (section === "common" || defineIn(file, symbol)) {
        this.#claim({ file, symbol });
      } else if (!this.#wanted.has(name)) {
        this.referenced.add(name);
        if (binding === "global") this.#wanted.add(name);
      }
    }
    return file;
  }

  search(
    library: readonly LibraryMember[],
    assigned: ReadonlySet<string>,
  ): void {
    const providers = new Map<string, LibraryMember>();
    for (const member of library.toReversed()) {
      for (const name of member.defines) providers.set(name, member);
    }

    // The loop also visits the names that the members add as they are loaded.
    const loaded = new Set<LibraryMember>();
    const fallbacks = new Set<InputFile>();
    for (const name of this.#wanted) {
      const member = providers.get(name);
      if (!member || loaded.has(member)) continue;

      const holder = this.claims.get(name)?.file;
      const isDefined =
        assigned.has(name) || (holder && !fallbacks.has(holder));
      if (isDefined) continue;

      loaded.add(member);
      const input = member.load();
      if ("severity" in input) {
        this.failures.push(input);
        continue;
      }
      const file = this.add(input, name);
      if (member.isFallback) fallbacks.add(file);
    }

    const rankOf = (file: InputFile): number => Number(fallbacks.has(file));
    this.files.sort((a, b) => rankOf(a) - rankOf(b));
  }

  #keepSections(file: InputFile): void {
    for (const section of file.input.object.sections) {
      const { name, flags, group } = section;
      if (group !== undefined) {
        if ((this.#groups.get(group) ?? file) !== file) continue;
        this.#groups.set(group, file);
      }

      if (flags.alloc) file.chunks.set(section, newChunk(section, file));
      else if (name.startsWith(".debug_"))
        file.debugChunks.set(section, newChunk(section, file));
    }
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
    name: commonName,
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
    chunk: newChunk(section, file),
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
