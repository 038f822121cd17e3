/** The sources that can be opened. Each keeps its own edits, so to open one loses nothing of another. */
import type { ExecutableFile } from "../../protocol/messages.ts";
import type { Store } from "./store.ts";

export interface Entry {
  readonly id: string;
  readonly section: string;
  readonly title: string;
  readonly summary?: string;
  readonly original: string;
  /** Set if the text is the listing of this, and so cannot be edited. */
  readonly executable?: ExecutableFile;
}

const linkPrefix = "link:";
const filePrefix = "file:";
const filesSection = "From files";

/** Whether its original came from a link or a file, and so has to be stored with its edits. */
const isBrought = (id: string): boolean =>
  id.startsWith(linkPrefix) || id.startsWith(filePrefix);

export class Catalog {
  readonly #store: Store;
  readonly #first: Entry;
  readonly #entries = new Map<string, Entry>();
  /** Files that share a name are not one source, so each tab has its own. */
  readonly #tab = Math.random().toString(36).slice(2);

  constructor(examples: readonly [Entry, ...Entry[]], store: Store) {
    this.#store = store;
    this.#first = examples[0];
    for (const entry of examples) this.#entries.set(entry.id, entry);
    for (const key of store.keys.filter(isBrought))
      this.#add(key, store.get(key) ?? "");
  }

  get entries(): Entry[] {
    return [...this.#entries.values()];
  }

  get lastOpened(): Entry {
    return this.#entries.get(this.#store.get("open") ?? "") ?? this.#first;
  }

  /** Whether closing the page would lose text of the user's. */
  get hasUnsavedText(): boolean {
    return this.entries
      .flatMap(({ id }) => [id, `edits:${id}`, `reverted:${id}`])
      .some((key) => this.#store.isUnsaved(key));
  }

  addLink(fingerprint: string, original: string): Entry {
    return this.#add(this.#uneditedId(linkPrefix + fingerprint), original);
  }

  addFile(name: string, original: string): Entry {
    const id = `${filePrefix}${name}/${this.#tab}`;
    return this.#add(this.#uneditedId(id), original);
  }

  /** It takes the place of an earlier build, and lasts until the page is closed. */
  addExecutable(executable: ExecutableFile, listing: string): Entry {
    for (const { id, executable: earlier } of this.entries)
      if (earlier?.name === executable.name) this.#entries.delete(id);

    const id = `executable:${executable.id}`;
    const title = executable.name;
    const entry = {
      id,
      section: filesSection,
      title,
      original: listing,
      executable,
    };
    this.#entries.set(id, entry);
    return entry;
  }

  open(entry: Entry): string {
    if (!entry.executable) this.#store.set("open", entry.id);
    return this.textOf(entry);
  }

  textOf(entry: Entry): string {
    return this.#editsOf(entry) ?? entry.original;
  }

  isEdited(entry: Entry): boolean {
    return this.#editsOf(entry) !== undefined;
  }

  /** A link or a file stays on the catalog for as long as it has edits, or reverted ones. */
  save(entry: Entry, text: string): void {
    const { id, original } = entry;
    this.#store.set(`edits:${id}`, text === original ? undefined : text);

    const isKept = this.isEdited(entry) || this.canUndoRevert(entry);
    if (isBrought(id)) this.#store.set(id, isKept ? original : undefined);
  }

  revert(entry: Entry): void {
    this.#replace(entry, entry.original);
  }

  canUndoRevert(entry: Entry): boolean {
    const reverted = this.#revertedOf(entry);
    return reverted !== undefined && reverted !== this.textOf(entry);
  }

  /** Any edits since the revert are set aside in their turn. */
  undoRevert(entry: Entry): void {
    this.#replace(entry, this.#revertedOf(entry) ?? this.textOf(entry));
  }

  #replace(entry: Entry, text: string): void {
    this.#store.set(`reverted:${entry.id}`, this.#editsOf(entry));
    this.save(entry, text);
  }

  /** A link or a file opens as it was given. A copy that has been edited stays beside it. */
  #uneditedId(id: string): string {
    return this.#editsOf({ id }) === undefined
      ? id
      : this.#uneditedId(`${id}/`);
  }

  #add(id: string, original: string): Entry {
    const words = /[\p{L}\p{N}].{0,27}/u.exec(original)?.[0] ?? "empty";
    const [name = ""] = id.slice(filePrefix.length).split("/");
    const entry = id.startsWith(filePrefix)
      ? { id, section: filesSection, title: name, original }
      : { id, section: "From links", title: `${words}…`, original };
    this.#entries.set(id, entry);
    return entry;
  }

  #editsOf({ id }: Pick<Entry, "id">): string | undefined {
    return this.#store.get(`edits:${id}`);
  }

  #revertedOf({ id }: Entry): string | undefined {
    return this.#store.get(`reverted:${id}`);
  }
}
