/**
 * Symbol resolution: decides which files take part, and which definition each global name gets.
 *
 * Every named input is entered first. Only then are library members loaded, for
 * the names still missing, so a member never displaces an input and the order
 * of the members matters only where two define the same name.
 */
import { type Diagnostic, getOrInsert } from "@linx/diagnostics";
import type { ElfSymbol } from "@linx/elf";
import {
  type Chunk,
  type Definition,
  type InputFile,
  type LibraryMember,
  type LinkInput,
  newChunk,
  notGlobal,
} from "../input/input.ts";
import {
  allocateCommon,
  type Candidate,
  clashes,
  duplicate,
  winnerOf,
  withWeakSizes,
} from "./candidates.ts";

export interface Resolution {
  /** The inputs, then the library members in the order that they were needed, fallbacks last. */
  readonly files: readonly InputFile[];
  readonly globals: Map<string, Definition>;
  /** The global names, as the files' `nameNumbers` count them. */
  readonly names: readonly string[];
  /** The storage of the common symbols. */
  readonly commons: readonly Chunk[];
  /** Whether a file or the link itself uses a name without defining it. */
  isReferenced(name: string): boolean;
  /** The referenced names that are not in `globals`, in the order of their first uses. */
  readonly undefinedNames: ReadonlySet<string>;
  /** Why members could not be loaded. Whatever else is wrong may follow from these. */
  readonly failures: readonly Diagnostic[];
  readonly diagnostics: readonly Diagnostic[];
}

/** What is known of a global name. A file looks each of its names up only once. */
interface Entry {
  readonly name: string;
  readonly number: number;
  /** The best so far. */
  candidate: Candidate | undefined;
  isReferenced: boolean;
  /** Whether it has a strong reference. */
  isWanted: boolean;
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
  resolver.defined.forEach(({ name, candidate }) => {
    if (!candidate || assigned.has(name)) return;

    const isCommon = candidate.symbol.section === "common";
    const definition = isCommon ? allocateCommon(candidate) : candidate;
    globals.set(name, definition);
    if (definition.chunk && isCommon) commons.push(definition.chunk);
  });

  const { files, entries, referenced, failures, diagnostics } = resolver;
  const undefinedNames = referenced.filter(
    ({ name, candidate }) => !candidate || assigned.has(name),
  );
  return {
    files,
    globals,
    names: [...entries.keys()],
    commons,
    isReferenced: (name) => entries.get(name)?.isReferenced === true,
    undefinedNames: new Set(undefinedNames.map(({ name }) => name)),
    failures,
    diagnostics,
  };
}

class Resolver {
  readonly files: InputFile[] = [];
  readonly entries = new Map<string, Entry>();
  /** In the order of their first definitions. */
  readonly defined: Entry[] = [];
  /** In the order of their first references. */
  readonly referenced: Entry[] = [];
  readonly failures: Diagnostic[] = [];
  readonly diagnostics: Diagnostic[] = [];
  /** In the order of their first strong references. */
  readonly #wanted: Entry[] = [];
  /** The file that supplies each COMDAT group. */
  readonly #groups = new Map<string, InputFile>();

  constructor(roots: readonly string[]) {
    for (const name of roots)
      this.#refer(getOrInsert(this.entries, name, this.#newEntry), true);
  }

  add(input: LinkInput, neededFor?: string): InputFile {
    const file: InputFile = {
      input,
      neededFor,
      chunks: new Map(),
      debugChunks: new Map(),
      locals: [],
      nameNumbers: [],
    };
    this.files.push(file);
    this.#keepSections(file);
    file.nameNumbers = withWeakSizes(input.object).map((symbol) =>
      this.#enter(file, symbol),
    );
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
    for (const { name, candidate } of this.#wanted) {
      const member = providers.get(name);
      if (!member || loaded.has(member)) continue;

      const earlier = candidate?.file;
      const isDefined =
        assigned.has(name) || (earlier && !fallbacks.has(earlier));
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

  /** Gives the number of the symbol's name. */
  #enter(file: InputFile, symbol: ElfSymbol): number {
    const { name, section, binding, type } = symbol;
    if (binding === "local") {
      if (name && type !== "section" && type !== "file")
        file.locals.push(symbol);
      return notGlobal;
    }

    const entry = getOrInsert(this.entries, name, this.#newEntry);
    const chunk =
      typeof section === "string" ? undefined : file.chunks.get(section);
    if (chunk || section === "absolute" || section === "common")
      this.#define(entry, { symbol, chunk, file });
    else this.#refer(entry, binding === "global");
    return entry.number;
  }

  readonly #newEntry = (name: string): Entry => ({
    name,
    number: this.entries.size,
    candidate: undefined,
    isReferenced: false,
    isWanted: false,
  });

  #refer(entry: Entry, isStrong: boolean): void {
    if (entry.isWanted) return;

    if (!entry.isReferenced) this.referenced.push(entry);
    entry.isReferenced = true;
    entry.isWanted = isStrong;
    if (isStrong) this.#wanted.push(entry);
  }

  #define(entry: Entry, candidate: Candidate): void {
    const earlier = entry.candidate;
    if (!earlier) this.defined.push(entry);
    else if (clashes(earlier, candidate))
      this.diagnostics.push(duplicate(earlier, candidate));

    entry.candidate = earlier ? winnerOf(earlier, candidate) : candidate;
  }
}
