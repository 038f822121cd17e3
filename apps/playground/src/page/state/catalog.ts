/** The sources that can be opened. Each keeps its own edits, so to open one loses nothing of another. */
import type { Store } from "./store.ts";

export interface Entry {
  readonly id: string;
  readonly section: string;
  readonly title: string;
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
      this.addLink(key.slice(linkPrefix.length), store.get(key) ?? "");
  }

  get entries(): Entry[] {
    return [...this.#entries.values()];
  }

  get lastOpened(): Entry {
    return this.#entries.get(this.#store.get("open") ?? "") ?? this.#first;
  }

  addLink(fingerprint: string, original: string): Entry {
    const words = /\w.{0,27}/.exec(original)?.[0] ?? "empty";
    const id = linkPrefix + fingerprint;
    const entry = { id, section: "From links", title: `${words}…`, original };
    this.#entries.set(id, entry);
    return entry;
  }

  open(entry: Entry): string {
    this.#store.set("open", entry.id);
    return this.#editsOf(entry) ?? entry.original;
  }

  isEdited(entry: Entry): boolean {
    return this.#editsOf(entry) !== undefined;
  }

  /** A link stays on the catalog for as long as it has edits. */
  save({ id, original }: Entry, text: string): void {
    const isEdited = text !== original;
    this.#store.set(`edits:${id}`, isEdited ? text : undefined);
    if (id.startsWith(linkPrefix))
      this.#store.set(id, isEdited ? original : undefined);
  }

  #editsOf({ id }: Entry): string | undefined {
    return this.#store.get(`edits:${id}`);
  }
}
