/**
 * Symbol resolution: decides which files take part, and which definition each global name gets.
 *
 * Every named input is entered first. Only then are library members loaded, for
 * the names still missing, so a member never displaces an input and the order
 * of the members matters only where two define the same name.
 */
import { type Diagnostic, getOrInsert } from "@linx/diagnostics";
import type { ElfSymbol } from "@linx/elf";
import { memoize } from "@linx/isa";
import { flowOf } from "../input/flow.ts";
import {
  type Chunk,
  type Definition,
  defineAbsolute,
  globalNameOf,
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
  isWeakTemplate,
  strongSymbolsOf,
  winnerOf,
  withWeakSizes,
} from "./candidates.ts";

export interface ResolutionOptions {
  readonly library?: readonly LibraryMember[];
  /** Is told of each member that the link takes, or fails to load. */
  readonly onExtract?: (member: LibraryMember) => void;
  /** Absolute symbols, which overrule the files' definitions. */
  readonly symbols?: ReadonlyMap<string, bigint>;
  /** For each of these, an undefined `NAME` means `__wrap_NAME`, and an undefined `__real_NAME` means `NAME`. */
  readonly wrap?: readonly string[];
}

export interface Demands {
  /** These are needed whatever the files say. */
  readonly roots?: readonly string[];
  /** A script defines these, and overrules the files. */
  readonly overruled?: ReadonlySet<string>;
}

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

export function resolveSymbols(
  inputs: readonly LinkInput[],
  options: ResolutionOptions & Demands,
): Resolution {
  const { roots = [], overruled = [], wrap = [] } = options;
  const { symbols = new Map<string, bigint>() } = options;
  const assigned = new Set([...symbols.keys(), ...overruled]);
  const resolver = new Resolver(roots, renamesFor(wrap));
  for (const input of inputs) resolver.add(input);
  resolver.search(options, assigned);

  const globals = new Map<string, Definition>();
  const commons: Chunk[] = [];
  resolver.defined.forEach(({ name, candidate }) => {
    if (!candidate || assigned.has(name)) return;

    const isCommon = candidate.symbol.section === "common";
    const definition = isCommon ? allocateCommon(candidate) : candidate;
    globals.set(name, definition);
    if (definition.chunk && isCommon) commons.push(definition.chunk);
  });

  for (const [name, value] of symbols)
    globals.set(name, defineAbsolute(name, BigInt.asUintN(64, value)));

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

function renamesFor(wrapped: readonly string[]): InputFile["renames"] {
  if (wrapped.length === 0) return undefined;
  return new Map(
    wrapped.flatMap((name) => [
      [name, `__wrap_${name}`],
      [`__real_${name}`, name],
    ]),
  );
}

const strongOf = memoize(strongSymbolsOf);

class Resolver {
  readonly files: InputFile[] = [];
  readonly entries = new Map<string, Entry>();
  /** In the order of their first definitions. */
  readonly defined: Entry[] = [];
  /** In the order of their first references. */
  readonly referenced: Entry[] = [];
  readonly failures: Diagnostic[] = [];
  readonly diagnostics: Diagnostic[] = [];
  /** In the order of their first strong references, and again if they get a definition that a member may replace. */
  readonly #wanted: Entry[] = [];
  readonly #renames: InputFile["renames"];
  /** The file that supplies each COMDAT group. */
  readonly #groups = new Map<string, InputFile>();

  constructor(roots: readonly string[], renames: InputFile["renames"]) {
    this.#renames = renames;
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
      renames: this.#renames,
    };
    this.files.push(file);
    this.#keepSections(file);
    file.nameNumbers = withWeakSizes(input.object).map((symbol) =>
      this.#enter(file, symbol),
    );
    return file;
  }

  search(
    { library = [], onExtract }: ResolutionOptions,
    assigned: ReadonlySet<string>,
  ): void {
    const providers = new Map<string, LibraryMember[]>();
    for (const member of library) {
      for (const name of member.defines)
        getOrInsert(providers, name, () => []).push(member);
    }

    // The loop also visits the names that the members add as they are loaded.
    const loaded = new Set<LibraryMember>();
    const fallbacks = new Set<InputFile>();
    for (const { name, candidate } of this.#wanted) {
      const members = providers.get(name);
      if (!members || assigned.has(name)) continue;

      const member =
        !candidate || fallbacks.has(candidate.file)
          ? members[0]
          : members.find((each) => replaces(each, candidate));
      if (!member || loaded.has(member)) continue;

      loaded.add(member);
      onExtract?.(member);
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

    const entry = getOrInsert(
      this.entries,
      globalNameOf(file, symbol),
      this.#newEntry,
    );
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
    const { section } = candidate.symbol;
    if (
      (section === "common" && earlier?.symbol.section !== "common") ||
      (!earlier && isWeakTemplate(candidate))
    )
      this.#wanted.push(entry);
  }
}

/**
 * Whether a member is linked for a name that has a definition: its data replaces a common symbol,
 * and its body a compiled one. A member that cannot be read is taken, so that its error is reported.
 */
function replaces(member: LibraryMember, candidate: Candidate): boolean {
  const { symbol, chunk } = candidate;
  const isBody = chunk && isWeakTemplate(candidate) && !flowOf(chunk).hasBlocks;
  if (member.isFallback || !(isBody || symbol.section === "common"))
    return false;

  const input = member.load();
  if ("severity" in input) return true;

  const own = strongOf(input.object).get(symbol.name);
  return own !== undefined && (isBody || own.type !== "function");
}
