/**
 * The product of dense matrices. A patch of sums stays in registers for the whole of
 * K, so each element that is loaded serves several of them, and nothing is stored
 * until the end. Lanes are columns, so every sum still goes by ascending k.
 */
import { canonicalNaN, formats } from "@linx/numerics";
import { simd, words } from "../lanes/simd.ts";
import { FunctionWriter, op, types } from "../wasm.ts";
import { argument } from "./arguments.ts";
import { elementwise } from "./opcodes.ts";

/** The largest patch, with its factors, fills sixteen registers. The others are for the edges. */
const heights = [2, 1];
const widths = [16, 4, 1];

const elementBytes = 4;
const vectorBytes = 16;

/** It takes the arguments m, n, k, left, right and sums. */
export function translateMultiplication(
  isFloat: boolean,
): Uint8Array<ArrayBuffer> {
  return new ProductWriter(isFloat).module();
}

class ProductWriter {
  readonly #code = new FunctionWriter();
  readonly #isFloat: boolean;

  readonly #m = argument(this.#code, 0);
  readonly #n = argument(this.#code, 1);
  readonly #k = argument(this.#code, 2);
  readonly #left = argument(this.#code, 3);
  readonly #right = argument(this.#code, 4);
  readonly #sums = argument(this.#code, 5);
  /** The first row and column of the patch. */
  readonly #i = this.#code.local(types.i32);
  readonly #j = this.#code.local(types.i32);

  constructor(isFloat: boolean) {
    this.#isFloat = isFloat;
  }

  module(): Uint8Array<ArrayBuffer> {
    const code = this.#code;
    for (const height of heights) {
      code.count(this.#i, height, this.#m, () => {
        code.i32(0).set(this.#j);
        for (const width of widths)
          code.count(this.#j, width, this.#n, () => this.#patch(height, width));
      });
    }
    return code.module();
  }

  #patch(height: number, width: number): void {
    const code = this.#code;
    const { add, mul } = this.#isFloat ? simd.fp32 : simd.i32;
    const vectors = (): number[] =>
      Array.from({ length: Math.ceil(width / 4) }, () =>
        code.local(types.v128),
      );
    const load = (locals: readonly number[], address: number): void => {
      const opcode = width === 1 ? elementwise[32].splat : simd.v128.load;
      locals.forEach((local, at) => {
        code.get(address).simd(opcode, at * vectorBytes);
        code.set(local);
      });
    };

    const rows = Array.from({ length: height }, (_, row) => ({
      factors: this.#address(this.#left, this.#k, row),
      results: this.#address(this.#sums, this.#n, row, this.#j),
      sums: vectors(),
    }));
    for (const { sums, results } of rows) load(sums, results);

    const [p, line] = [code.local(types.i32), code.local(types.i32)];
    const [a, b] = [code.local(types.v128), vectors()];
    code.i32(0).set(p);
    this.#inBytes(this.#j).get(this.#right).emit(op.add32).set(line);
    code.count(p, 1, this.#k, () => {
      load(b, line);
      for (const { factors, sums } of rows) {
        this.#inBytes(p).get(factors).emit(op.add32);
        code.simd(elementwise[32].splat, 0).set(a);
        sums.forEach((sum, at) => {
          code.get(sum).get(a);
          code.get(b[at] as number).simd(mul);
          code.simd(add).set(sum);
        });
      }
      this.#inBytes(this.#n).get(line).emit(op.add32).set(line);
    });

    for (const { sums, results } of rows) {
      sums.forEach((sum, at) => {
        code.get(results).get(sum);
        if (this.#isFloat) this.#makeCanonical(sum);
        if (width === 1) code.simd(elementwise[32].storeLane, 0).emit(0);
        else code.simd(simd.v128.store, at * vectorBytes);
      });
    }
  }

  /** A local with the address of an element in a row of the patch, in a matrix of so many `columns`. */
  #address(
    matrix: number,
    columns: number,
    row: number,
    column?: number,
  ): number {
    const code = this.#code;
    const address = code.local(types.i32);
    this.#inBytes(columns).get(this.#i).i32(row).emit(op.add32, op.mul32);
    if (column !== undefined) this.#inBytes(column).emit(op.add32);
    code.get(matrix).emit(op.add32).set(address);
    return address;
  }

  #inBytes(elements: number): FunctionWriter {
    return this.#code.get(elements).i32(elementBytes).emit(op.mul32);
  }

  /** With the sums on the stack. Once a NaN, a sum stays one, so this can wait until the end. */
  #makeCanonical(sums: number): void {
    const code = this.#code;
    words(Number(canonicalNaN(formats.fp32))).write(code);
    code.get(sums).get(sums).simd(simd.fp32.eq).simd(simd.v128.select);
  }
}
