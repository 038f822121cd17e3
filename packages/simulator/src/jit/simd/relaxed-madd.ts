/**
 * Whether the `madd` of relaxed SIMD rounds once. The standard lets it round twice, but demands
 * that a host always does the same, so one trial tells. It fuses wherever the processor can.
 */
import { FunctionWriter, op, preamble } from "../wasm.ts";
import { Floats } from "./floats.ts";
import { GraphWriter, simd, words } from "./graph.ts";

/** The little of Node's `process` that is needed. A browser has none. */
interface NodeGlobals {
  readonly process?: {
    getBuiltinModule?(id: "node:v8"): { setFlagsFromString(to: string): void };
  };
}

let fuses: boolean | undefined;

export function hasFusedMultiplyAdd(): boolean {
  fuses ??= passesTrial();
  return fuses;
}

function passesTrial(): boolean {
  const memory = new WebAssembly.Memory({ initial: 1, maximum: 1 });
  const isShared = !(memory.buffer instanceof ArrayBuffer);
  const bytes = new Uint8Array([...preamble(isShared), ...trial()]);
  if (!WebAssembly.validate(bytes)) {
    // Node 20 has relaxed SIMD, but behind a flag.
    const v8 = (globalThis as NodeGlobals).process?.getBuiltinModule?.(
      "node:v8",
    );
    v8?.setFlagsFromString("--experimental-wasm-relaxed-simd");
    if (!WebAssembly.validate(bytes)) return false;
  }

  const table = new WebAssembly.Table({ element: "anyfunc", initial: 1 });
  const host = { compute: () => 0n, serve: () => 0, table, memory };
  const module = new WebAssembly.Module(bytes);
  (new WebAssembly.Instance(module, { host }).exports.run as () => void)();
  return new Uint8Array(memory.buffer)[0] === 0b1111;
}

/** Stores a bit for each lane in which (n + 1)(n − 1) − n² is −1 in both precisions. Rounded twice, it is 0. */
function trial(): Uint8Array {
  const passes = (type: "fp32" | "fp64", n: number): Floats =>
    Floats.ofWords(type, words(n + 1), true)
      .compute("relaxedMadd", n - 1, -n * n)
      .is("eq", -1);
  const inDoubles = new Floats("fp32", [passes("fp64", 2 ** 30).low]);

  const code = new FunctionWriter();
  const mask = passes("fp32", 2 ** 15).and(inDoubles);
  const local = new GraphWriter(code).compute(mask.low);
  code.i32(0).get(local).simd(simd.i32.bitmask).emit(op.extendU).store(1);
  return code.codeSection();
}
