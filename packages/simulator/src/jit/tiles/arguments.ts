/** How the host hands a kernel its arguments, which are 32-bit words. */
import { kernelArguments } from "../layout.ts";
import { type FunctionWriter, op, types } from "../wasm.ts";

/** A product takes the most. */
const wordCount = 7;

export function argumentsIn(buffer: ArrayBuffer): Uint32Array {
  return new Uint32Array(buffer, kernelArguments, wordCount);
}

/** A new i32 local that holds the n-th word. */
export function argument(code: FunctionWriter, index: number): number {
  const local = code.local(types.i32);
  code.i32(0).access(op.load32, kernelArguments + 4 * index);
  code.set(local);
  return local;
}
