/**
 * Records the host's answers to a run, in order. A replay asks the same things in the same order,
 * so it is given the recorded answers, and no output or change to a file is made twice.
 */
import type { FileSystem, HostFile, ProcessHost } from "@linx/simulator";

type Answer = { readonly value: unknown } | { readonly error: unknown };

/** Most calls are output, which has no result, and they share this answer. */
const silence: Answer = { value: undefined };

export class Recording {
  /** The host for every replay. */
  readonly host: ProcessHost;
  /** The number of the next answer. A replay sets it before it runs. */
  position = 0;

  readonly #answers: Answer[] = [];
  readonly #openFiles = new Set<HostFile>();
  /** The position just after the last change to a file. */
  #lastChange = 0;
  /** What has been read of standard input, by the number of its answer. */
  readonly #reads = new Map<number, Uint8Array>();
  /** Input whose reading has been forgotten, and which is therefore read again. */
  #unread: Uint8Array[] = [];

  constructor({ output, environment = {} }: ProcessHost) {
    const { input, warn, fileSystem } = environment;
    this.host = {
      output: this.#once(output),
      environment: {
        ...environment,
        input: input && this.#once((limit) => this.#read(input, limit)),
        warn: warn && this.#once(warn),
        fileSystem: fileSystem && this.#recordFileSystem(fileSystem),
      },
    };
  }

  canForget(from: number): boolean {
    return from >= this.#lastChange;
  }

  /** From this answer on, the host will be asked anew. */
  forget(from: number): void {
    const later = [...this.#reads].filter(([number]) => number >= from);
    for (const [number] of later) this.#reads.delete(number);
    this.#unread = [...later.map(([, bytes]) => bytes), ...this.#unread];
    this.#answers.length = from;
  }

  /** Closes what the program has left open. */
  close(): void {
    for (const file of this.#openFiles) file.close();
    this.#openFiles.clear();
  }

  /** Wraps a function of the host, so that it is called only past the end of the recording. */
  #once<Parameters extends unknown[], Result>(
    ask: (...parameters: Parameters) => Result,
  ): (...parameters: Parameters) => Result {
    return (...parameters) => {
      const answer =
        this.#answers[this.position] ?? answerOf(() => ask(...parameters));
      this.#answers[this.position++] = answer;
      if ("error" in answer) throw answer.error;
      return answer.value as Result;
    };
  }

  /** As `#once`, for a call that cannot be taken back. */
  #change<Parameters extends unknown[], Result>(
    ask: (...parameters: Parameters) => Result,
  ): (...parameters: Parameters) => Result {
    return this.#once((...parameters) => {
      this.#lastChange = this.position + 1;
      return ask(...parameters);
    });
  }

  #read(input: (limit: number) => Uint8Array, limit: number): Uint8Array {
    const waiting = this.#unread.shift() ?? input(limit);
    if (waiting.length > limit) this.#unread.unshift(waiting.subarray(limit));

    const bytes = waiting.subarray(0, limit);
    if (bytes.length > 0) this.#reads.set(this.position, bytes);
    return bytes;
  }

  #recordFileSystem(files: FileSystem): FileSystem {
    const open: FileSystem["open"] = (path, mode) => {
      const file = files.open(path, mode);
      this.#openFiles.add(file);
      return this.#recordFile(file);
    };
    return {
      entry: this.#once((path) => files.entry(path)),
      list: this.#once((path) => files.list(path)),
      rename: this.#change((from, to) => files.rename(from, to)),
      remove: this.#change((path) => files.remove(path)),
      makeDirectory: this.#change((path) => files.makeDirectory(path)),
      removeDirectory: this.#change((path) => files.removeDirectory(path)),
      open: (path, mode) =>
        mode.creates || mode.truncates
          ? this.#change(open)(path, mode)
          : this.#once(open)(path, mode),
    };
  }

  #recordFile(file: HostFile): HostFile {
    return {
      read: this.#once((position, limit) => file.read(position, limit)),
      write: this.#change((position, bytes) => file.write(position, bytes)),
      size: this.#once(() => file.size()),
      resize: this.#change((size) => file.resize(size)),
      close: this.#change(() => {
        this.#openFiles.delete(file);
        file.close();
      }),
    };
  }
}

function answerOf(ask: () => unknown): Answer {
  try {
    const value = ask();
    return value === undefined ? silence : { value };
  } catch (error) {
    return { error };
  }
}
