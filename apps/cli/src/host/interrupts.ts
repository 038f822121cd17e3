/**
 * Hearing Ctrl-C while the simulator keeps the main thread busy, where no signal
 * handler would ever run. A second thread sleeps in a script that Node breaks on
 * SIGINT, and then sets a shared flag. After that Ctrl-C is fatal again, so a second
 * one ends a command that is stuck elsewhere.
 */

const states = { starting: 0, listening: 1, interrupted: 2 } as const;

const sleeper = `
  const { workerData: state } = require("node:worker_threads");
  globalThis.sleep = () => {
    Atomics.store(state, 0, ${states.listening});
    Atomics.notify(state, 0);
    Atomics.wait(state, 0, ${states.listening});
  };
  try {
    require("node:vm").runInThisContext("sleep()", { breakOnSigint: true });
  } catch {
    Atomics.store(state, 0, ${states.interrupted});
  }`;

/** In milliseconds. Where no thread can start, Ctrl-C simply stays fatal. */
const longestStart = 5000;

export class Interrupts {
  #state: Int32Array | undefined;

  get hasCome(): boolean {
    const state = this.#state;
    return state !== undefined && Atomics.load(state, 0) === states.interrupted;
  }

  listen(): Int32Array {
    if (this.#state) return this.#state;

    const { Worker } = process.getBuiltinModule("node:worker_threads");
    const workerData = new Int32Array(new SharedArrayBuffer(4));
    // With streams of its own, it leaves ours as they are.
    new Worker(sleeper, { eval: true, workerData, stdout: true, stderr: true })
      .on("error", () => {})
      .unref();
    this.#state = workerData;
    return workerData;
  }

  /** Before work that must not be left half done. */
  waitUntilListening(): void {
    Atomics.wait(this.listen(), 0, states.starting, longestStart);
  }
}
