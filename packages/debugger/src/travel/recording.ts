/**
 * Records the host's answers to a run, in order. A replay asks the same things in the same order,
 * so it is given the recorded answers, and no output or change to a file is made twice.
 */
import type { FileSystem, HostFile, ProcessHost } from "@linx/simulator";

type Answer = { readonly value: unknown } | { readonly error: unknown };

/** Wraps a function of the host, so that it is called only past the end of the recording. */
type Once = <Parameters extends unknown[], Result>(
  ask: (...parameters: Parameters) => Result,
) => (...parameters: Parameters) => Result;

/** Most calls are output, which has no result, and they share this answer. */
const silence: Answer = { value: undefined };

export class Recording {
  readonly #host: ProcessHost;
  readonly #answers: Answer[] = [];
  readonly #openFiles = new Set<HostFile>();

  constructor(host: ProcessHost) {
    this.#host = host;
  }

  /** The host for a run from the start. */
  rewind(): ProcessHost {
    const { output, environment = {} } = this.#host;
    const { input, warn, fileSystem } = environment;
    const once = this.#fromStart();
    return {
      output: once(output),
      environment: {
        ...environment,
        input: input && once(input),
        warn: warn && once(warn),
        fileSystem: fileSystem && this.#recordFileSystem(fileSystem, once),
      },
    };
  }

  /** Closes what the program has left open. */
  close(): void {
    for (const file of this.#openFiles) file.close();
    this.#openFiles.clear();
  }

  #fromStart(): Once {
    const answers = this.#answers;
    let next = 0;
    return (ask) =>
      (...parameters) => {
        const answer = answers[next] ?? answerOf(() => ask(...parameters));
        answers[next++] = answer;
        if ("error" in answer) throw answer.error;
        return answer.value as ReturnType<typeof ask>;
      };
  }

  #recordFileSystem(files: FileSystem, once: Once): FileSystem {
    return {
      entry: once((path) => files.entry(path)),
      list: once((path) => files.list(path)),
      rename: once((from, to) => files.rename(from, to)),
      remove: once((path) => files.remove(path)),
      makeDirectory: once((path) => files.makeDirectory(path)),
      removeDirectory: once((path) => files.removeDirectory(path)),
      open: (path, mode) => {
        const open = once(() => {
          const file = files.open(path, mode);
          this.#openFiles.add(file);
          return file;
        });
        return this.#recordFile(open(), once);
      },
    };
  }

  #recordFile(file: HostFile, once: Once): HostFile {
    return {
      read: once((position, limit) => file.read(position, limit)),
      write: once((position, bytes) => file.write(position, bytes)),
      size: once(() => file.size()),
      resize: once((size) => file.resize(size)),
      close: once(() => {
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
