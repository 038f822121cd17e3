/**
 * In a quick run, a simulation in the test's own process gets a shared WebAssembly memory.
 *
 * V8 counts an ordinary memory as 256 MiB in use, and starts a full garbage collection that takes
 * longer than most tests do. It does not count a shared one. The product must not do this, or a
 * loop of large runs could exhaust the host. The long run, and each test that starts the `linx`
 * command, use ordinary memory.
 */
import { sized } from "./sizes.ts";

// Vitest runs this before each test file, in the same process.
const { Memory } = WebAssembly;
if (sized(true, false) && Memory.name === "Memory") {
  WebAssembly.Memory = class SharedMemory extends Memory {
    constructor(limits) {
      super({ ...limits, shared: true });
    }
  };
}
