/** The two loops of tile operations, an element at a time. */
import { formats } from "@linx/numerics";
import {
  type Mapping,
  type Multiplication,
  notOfElements,
  type Routine,
  type TileKernels,
} from "../execute/tiles/kernels.ts";
import {
  panelWidth,
  readElement,
  relocate,
  relocated,
  writeElement,
} from "../execute/tiles/views.ts";
import { evaluate, type Scope } from "./evaluate.ts";

export class InterpretedKernels implements TileKernels {
  readonly #memory: DataView;

  constructor(buffer: ArrayBuffer) {
    this.#memory = new DataView(buffer);
  }

  map(mapping: Mapping): Routine {
    return (bases) =>
      this.#map({
        ...mapping,
        sources: mapping.sources.map((source) => relocated(source, bases)),
        target: relocated(mapping.target, bases),
      });
  }

  multiply(multiplication: Multiplication): Routine {
    const { left, right, sums } = multiplication;
    return (bases) =>
      this.#multiply({
        ...multiplication,
        left: relocate(left, bases),
        right: relocate(right, bases),
        sums: relocate(sums, bases),
      });
  }

  #map({ shape, meaning, sources, scalar: at = 0, target }: Mapping): void {
    const scalar = this.#memory.getBigInt64(at, true);
    for (let i = 0; i < shape.rows; i++) {
      for (let j = 0; j < shape.columns; j++) {
        const elements = sources.map((source) =>
          readElement(this.#memory, source, i, j),
        );
        const value = evaluate(meaning, scopeOf(elements, scalar));
        writeElement(this.#memory, target, i, j, value);
      }
    }
  }

  #multiply({ isFloat, m, n, k, height, ...at }: Multiplication): void {
    const { buffer } = this.#memory;
    const Elements = isFloat ? Float32Array : Int32Array;
    const left = new Elements(buffer as ArrayBuffer, at.left, m * k);
    const right = new Elements(buffer as ArrayBuffer, at.right, k * n);
    const sums = new Elements(buffer as ArrayBuffer, at.sums, height * n);

    for (let i = 0; i < m; i++) {
      for (let j = 0; j < n; j++) {
        const place = inPanels(height, i, j);
        const column = inPanels(k, 0, j);
        let sum = sums[place] as number;
        for (let p = 0; p < k; p++) {
          const a = left[i * k + p] as number;
          const b = right[column + p * panelWidth] as number;
          // Rounding a product or a sum of two FP32 to FP64 first does not change its rounding to FP32.
          sum = isFloat
            ? Math.fround(sum + Math.fround(a * b))
            : (sum + Math.imul(a, b)) | 0;
        }

        sums[place] = sum;
        if (Number.isNaN(sum))
          this.#memory.setUint32(at.sums + 4 * place, quietNaN, true);
      }
    }
  }
}

/** The index of element (i, j), where each panel has so many `rows`. */
function inPanels(rows: number, i: number, j: number): number {
  const within = j % panelWidth;
  return (j - within) * rows + i * panelWidth + within;
}

const quietNaN = Number(formats.fp32.quietNaN);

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
