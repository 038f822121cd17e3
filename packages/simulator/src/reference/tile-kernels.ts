/** The two loops of tile operations, an element at a time. */
import { canonicalNaN, formats } from "@linx/numerics";
import { readElement, writeElement } from "../tiles/elements.ts";
import {
  type Mapping,
  type Multiplication,
  notOfElements,
  type TileKernels,
} from "../tiles/kernels.ts";
import { evaluate, type Scope } from "./evaluate.ts";

export class ReferenceKernels implements TileKernels {
  readonly #memory: DataView;

  constructor(buffer: ArrayBuffer) {
    this.#memory = new DataView(buffer);
  }

  map({ shape, meaning, sources, scalar = 0n, target }: Mapping): void {
    for (let i = 0; i < shape.rows; i++) {
      for (let j = 0; j < shape.columns; j++) {
        const elements = sources.map((source) =>
          readElement(this.#memory, source, i, j),
        );
        writeElement(
          this.#memory,
          target,
          i,
          j,
          evaluate(meaning, scopeOf(elements, scalar)),
        );
      }
    }
  }

  multiply({ isFloat, m, n, k, ...at }: Multiplication): void {
    const { buffer } = this.#memory;
    const Elements = isFloat ? Float32Array : Int32Array;
    const left = new Elements(buffer as ArrayBuffer, at.left, m * k);
    const right = new Elements(buffer as ArrayBuffer, at.right, k * n);
    const sums = new Elements(buffer as ArrayBuffer, at.sums, m * n);

    for (let i = 0; i < m; i++) {
      for (let j = 0; j < n; j++) {
        let sum = sums[i * n + j] as number;
        for (let p = 0; p < k; p++) {
          const [a, b] = [
            left[i * k + p] as number,
            right[p * n + j] as number,
          ];
          // A double has room to round a product or a sum of two floats correctly.
          sum = isFloat
            ? Math.fround(sum + Math.fround(a * b))
            : (sum + Math.imul(a, b)) | 0;
        }

        sums[i * n + j] = sum;
        if (Number.isNaN(sum))
          this.#memory.setUint32(at.sums + 4 * (i * n + j), quietNaN, true);
      }
    }
  }
}

const quietNaN = Number(canonicalNaN(formats.fp32));

function scopeOf(elements: readonly bigint[], scalar: bigint): Scope {
  return {
    read: (source) =>
      source.file === "inputTile"
        ? BigInt.asIntN(64, elements[source.index] as bigint)
        : scalar,
    load: notOfElements,
    fromLane: notOfElements,
    intrinsic: notOfElements,
  };
}
