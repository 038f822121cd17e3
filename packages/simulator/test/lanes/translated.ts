/** Which bodies the JIT ran as WebAssembly. One that it left to the interpreter would say nothing of it. */
import { vi } from "vitest";
import { BodyRunner } from "../../src/jit/lanes/host/runner.ts";

/** Returns the addresses of the bodies that ran translated during `work`, to their end or to a trap. */
export function translatedBodies(work) {
  const spy = vi.spyOn(BodyRunner.prototype, "tryToRun");
  try {
    work();
    const { calls, results } = spy.mock;
    const ran = calls.filter((_, at) => results[at].value !== undefined);
    return new Set(ran.map(([launch]) => launch.body.address));
  } finally {
    spy.mockRestore();
  }
}
