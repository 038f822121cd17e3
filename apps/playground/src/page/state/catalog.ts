/** The sources that can be opened. Each keeps its own edits, so to open one loses nothing of another. */
import type { Store } from "./store.ts";

export interface Entry {
  readonly id: string;
  readonly section: string;
  readonly title: string;
  readonly summary?: string;
  readonly original: string;
}

const linkPrefix = "link:";

export class Catalog {
  readonly #store: Store;
  readonly #first: Entry;
  readonly #entries = new Map<string, Entry>();

  constructor(examples: readonly [Entry, ...Entry[]], store: Store) {
    this.#store = store;
    this.#first = examples[0];
    for (const entry of examples) this.#entries.set(entry.id, entry);
    for (const key of store.keys.filter((each) => each.startsWith(linkPrefix)))
      this.#addLink(key, store.get(key) ?? "");
  }

  get entries(): Entry[] {
    return [...this.#entries.values()];
  }

  get lastOpened(): Entry {
    return this.#entries.get(this.#store.get("open") ?? "") ?? this.#first;
  }

  /** Gives the text as it was sent. A copy that has been edited stays beside it. */
  addLink(fingerprint: string, original: string): Entry {
    let id = linkPrefix + fingerprint;
    while (this.#editsOf({ id }) !== undefined) id += "+";
    return this.#addLink(id, original);
  }

  open(entry: Entry): string {
    this.#store.set("open", entry.id);
    return this.textOf(entry);
  }

  textOf(entry: Entry): string {
    return this.#editsOf(entry) ?? entry.original;
  }

  isEdited(entry: Entry): boolean {
    return this.#editsOf(entry) !== undefined;
  }

  /** A link stays on the catalog for as long as it has edits, or reverted ones. */
  save(entry: Entry, text: string): void {
    const { id, original } = entry;
    this.#store.set(`edits:${id}`, text === original ? undefined : text);

    const isKept = this.isEdited(entry) || this.canUndoRevert(entry);
    if (id.startsWith(linkPrefix))
      this.#store.set(id, isKept ? original : undefined);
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

  #addLink(id: string, original: string): Entry {
    const words = /[\p{L}\p{N}].{0,27}/u.exec(original)?.[0] ?? "empty";
    const entry = { id, section: "From links", title: `${words}…`, original };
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
