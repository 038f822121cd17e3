/**
 * Detects Ctrl-C while the simulator blocks the main thread, where no signal handler can run.
 * A worker thread sleeps in a script with `breakOnSigint`, and sets a shared flag when SIGINT
 * ends that script. The default handler then applies again, so a second Ctrl-C kills the process.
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
const startTimeout = 5000;

export class Interrupts {
  #state: Int32Array | undefined;

  get isPending(): boolean {
    const state = this.#state;
    return state !== undefined && Atomics.load(state, 0) === states.interrupted;
  }

  listen(): Int32Array {
    if (this.#state) return this.#state;

    const { Worker } = process.getBuiltinModule("node:worker_threads");
    const workerData = new Int32Array(new SharedArrayBuffer(4));
    // `stdout` and `stderr` keep Node from piping the worker's streams into ours.
    new Worker(sleeper, { eval: true, workerData, stdout: true, stderr: true })
      .on("error", () => {})
      .unref();
    this.#state = workerData;
    return workerData;
  }

  /** Before work that must not be left half done. */
  waitUntilListening(): void {
    Atomics.wait(this.listen(), 0, states.starting, startTimeout);
  }
}
