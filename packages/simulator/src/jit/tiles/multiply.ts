/**
 * The matrix product, as a register-blocked GEMM microkernel. A patch of sums, two rows of one
 * panel, stays in registers for the whole of K, so each loaded element serves several sums. Lanes
 * are columns, so each sum still goes by ascending k. All rows go by one panel of the right factor
 * before the next, which keeps it in the L1 cache.
 */
import { formats } from "@linx/numerics";
import { panelWidth } from "../../execute/tiles/views.ts";
import { chunk, elementwise, simd, words } from "../simd/graph.ts";
import { FunctionWriter, op, types } from "../wasm.ts";
import { argument } from "./arguments.ts";

/**
 * The heights of patches. The taller, with its factors, fills the host's registers. The other is
 * for an odd row.
 */
const heights = [2, 1];

const elementBytes = 4;
const vectorBytes = chunk * elementBytes;
const lineBytes = panelWidth * elementBytes;

/** Its function takes the arguments m, n, k, left, right, sums and height. */
export class ProductWriter {
  readonly #code = new FunctionWriter();
  readonly #isFloat: boolean;

  readonly #m = argument(this.#code, 0);
  readonly #n = argument(this.#code, 1);
  readonly #k = argument(this.#code, 2);
  readonly #left = argument(this.#code, 3);
  readonly #right = argument(this.#code, 4);
  readonly #sums = argument(this.#code, 5);
  readonly #height = argument(this.#code, 6);
  /** The first row and column of the patch. */
  readonly #i = this.#code.local(types.i32);
  readonly #j = this.#code.local(types.i32);

  constructor(isFloat: boolean) {
    this.#isFloat = isFloat;
  }

  codeSection(): Uint8Array<ArrayBuffer> {
    const code = this.#code;
    code.count(this.#j, panelWidth, this.#n, () => {
      code.i32(0).set(this.#i);
      for (const height of heights)
        code.count(this.#i, height, this.#m, () => this.#patch(height));
    });
    return code.codeSection();
  }

  #patch(height: number): void {
    const code = this.#code;
    const results = this.#address(this.#sums, this.#height, this.#j);
    code.get(this.#i).i32(lineBytes).emit(op.mul32);
    code.get(results).emit(op.add32).set(results);

    const rows = Array.from({ length: height }, (_, row) =>
      this.#loadLine(results, row),
    );
    this.#addProducts(rows);

    rows.flat().forEach((sums, at) => {
      code.get(results).get(sums);
      if (this.#isFloat) this.#makeCanonical(sums);
      code.simd(simd.v128.store, at * vectorBytes);
    });
  }

  /** The loop over K. Each row is the locals that hold its sums. */
  #addProducts(rows: readonly (readonly number[])[]): void {
    const code = this.#code;
    const { add, mul } = this.#isFloat ? simd.fp32 : simd.i32;
    const line = this.#address(this.#right, this.#k, this.#j);
    const factors = this.#address(this.#left, this.#k, this.#i);
    const [end, a] = [code.local(types.i32), code.local(types.v128)];
    this.#inBytes(this.#k).get(factors).emit(op.add32).set(end);

    code.count(factors, elementBytes, end, () => {
      const b = this.#loadLine(line, 0);
      rows.forEach((sums, row) => {
        this.#inBytes(this.#k).i32(row).emit(op.mul32);
        code.get(factors).emit(op.add32);
        code.simd(elementwise[32].splat, 0).set(a);
        sums.forEach((sum, at) => {
          code.get(sum).get(a);
          code.get(b[at] as number).simd(mul);
          code.simd(add).set(sum);
        });
      });
      code.get(line).i32(lineBytes).emit(op.add32).set(line);
    });
  }

  /** New locals with a row of a panel, `row` rows after the one at `address`. */
  #loadLine(address: number, row: number): number[] {
    const code = this.#code;
    return Array.from({ length: panelWidth / chunk }, (_, at) => {
      const local = code.local(types.v128);
      const offset = row * lineBytes + at * vectorBytes;
      code.get(address).simd(simd.v128.load, offset).set(local);
      return local;
    });
  }

  /** A new local with the address that is `count` times `length` elements into a matrix. */
  #address(matrix: number, length: number, count: number): number {
    const code = this.#code;
    const address = code.local(types.i32);
    this.#inBytes(length).get(count).emit(op.mul32);
    code.get(matrix).emit(op.add32).set(address);
    return address;
  }

  #inBytes(elements: number): FunctionWriter {
    return this.#code.get(elements).i32(elementBytes).emit(op.mul32);
  }

  /** With the sums on the stack. Once a NaN, a sum stays one, so this can wait until the end. */
  #makeCanonical(sums: number): void {
    const code = this.#code;
    words(Number(formats.fp32.quietNaN)).write(code);
    code.get(sums).get(sums).simd(simd.fp32.eq).simd(simd.v128.select);
  }
}
