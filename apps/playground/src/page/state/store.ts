/** What the page remembers: in the browser's storage, or until it is closed where that is refused or full. */

const prefix = "linx-playground:";

export class Store {
  readonly #storage: () => Storage;
  readonly #unsaved = new Map<string, string>();

  /** A function, because merely reading `localStorage` may throw. */
  constructor(storage: () => Storage) {
    this.#storage = storage;
  }

  /** Whether it holds something that will not outlast the page. */
  get hasUnsaved(): boolean {
    return this.#unsaved.size > 0;
  }

  isUnsaved(key: string): boolean {
    return this.#unsaved.has(key);
  }

  get keys(): string[] {
    const saved = this.#attempt((storage) => Object.keys(storage)) ?? [];
    return saved
      .filter((key) => key.startsWith(prefix))
      .map((key) => key.slice(prefix.length));
  }

  /** It is read anew each time, as another tab may have written it. */
  get(key: string): string | undefined {
    return (
      this.#unsaved.get(key) ??
      this.#attempt((storage) => storage.getItem(prefix + key)) ??
      undefined
    );
  }

  set(key: string, value: string | undefined): void {
    this.#unsaved.delete(key);
    if (value === undefined) {
      this.#attempt((storage) => storage.removeItem(prefix + key));
      return;
    }

    try {
      this.#storage().setItem(prefix + key, value);
    } catch {
      this.#unsaved.set(key, value);
    }
  }

  #attempt<Result>(use: (storage: Storage) => Result): Result | undefined {
    try {
      return use(this.#storage());
    } catch {
      return undefined;
    }
  }
}
