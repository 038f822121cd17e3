/** How the host hands a kernel its arguments: a 64-bit scalar, and then 32-bit words. */
import { kernelArguments } from "../layout.ts";
import { type FunctionWriter, op, types } from "../wasm.ts";

const firstWord = kernelArguments + 8;
const wordCount = 7;

export class Arguments {
  readonly scalar: BigInt64Array;
  readonly words: Uint32Array;

  constructor(buffer: ArrayBuffer) {
    this.scalar = new BigInt64Array(buffer, kernelArguments, 1);
    this.words = new Uint32Array(buffer, firstWord, wordCount);
  }
}

/** A new i32 local that holds the n-th word. */
export function argument(code: FunctionWriter, index: number): number {
  const local = code.local(types.i32);
  code.i32(0).access(op.load32, firstWord + 4 * index);
  code.set(local);
  return local;
}

export function pushScalar(code: FunctionWriter): void {
  code.loadSlot(kernelArguments / 8);
}
