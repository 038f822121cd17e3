/**
 * The two loops of tile operations in WebAssembly. Each kernel is compiled once it has had enough
 * work to pay for that.
 */
import { getOrInsert } from "@linx/diagnostics";
import type { Expression, Shape } from "@linx/isa";
import type {
  Mapping,
  Multiplication,
  Routine,
  TileKernels,
} from "../../execute/tiles/kernels.ts";
import { operandOfBase, type View } from "../../execute/tiles/views.ts";
import type { Host, Translated } from "../host.ts";
import { argumentsIn } from "./arguments.ts";
import { patchOf, translateCopy } from "./copy.ts";
import { MapWriter, stripOf } from "./map.ts";
import { ProductWriter } from "./multiply.ts";
import { orientedForSimd, sourcesAlias } from "./order.ts";

/** Interpreting this many costs about as much as interpreting one scalar block. */
const elementsPerVisit = 20;
const productsPerVisit = 1000;

interface Kernel {
  readonly translate: () => Uint8Array<ArrayBuffer>;
  /** The work that it was given before it was compiled, in the unit of `hotAfter`. */
  heat: number;
  run: Translated | undefined;
}

/** A kernel and its arguments, which are relocatable as the bases of views are. */
export interface KernelCall {
  readonly run: Translated;
  readonly values: readonly number[];
}

export class CompiledKernels implements TileKernels {
  readonly #host: Host;
  readonly #interpreted: TileKernels;
  readonly #hotAfter: number;
  readonly #arguments: Uint32Array;
  /** While it records: the calls so far, with undefined for work that was interpreted. */
  #calls: (KernelCall | undefined)[] | undefined;
  /** The kernels of mappings, by `cacheKeyOf`. */
  readonly #kernels = new Map<string, Kernel>();
  readonly #floatProduct = coldKernel(() =>
    new ProductWriter(true).codeSection(),
  );
  readonly #integerProduct = coldKernel(() =>
    new ProductWriter(false).codeSection(),
  );

  /** `interpreted` does what is not compiled. */
  constructor(host: Host, interpreted: TileKernels, hotAfter: number) {
    this.#host = host;
    this.#interpreted = interpreted;
    this.#hotAfter = hotAfter;
    this.#arguments = argumentsIn(host.memory.buffer);
  }

  map(given: Mapping): Routine {
    const interpreted = this.#interpreted.map(given);
    const mapping = !sourcesAlias(given) && orientedForSimd(given);
    if (!mapping) {
      return (bases) => {
        this.#calls?.push(undefined);
        interpreted(bases);
      };
    }

    const { shape, sources, scalar = 0, target } = mapping;
    const { rows, columns } = shape;
    const bases = [target, ...sources].map(({ base }) => base);
    return this.#routineOf(
      this.#kernelFor(mapping),
      [rows, columns, ...bases, scalar],
      (rows * columns) / elementsPerVisit,
      interpreted,
    );
  }

  multiply(multiplication: Multiplication): Routine {
    const { isFloat, m, n, k, left, right, sums, height } = multiplication;
    return this.#routineOf(
      isFloat ? this.#floatProduct : this.#integerProduct,
      [m, n, k, left, right, sums, height],
      (m * n * k) / productsPerVisit,
      this.#interpreted.multiply(multiplication),
    );
  }

  /** Returns the result of `work`, and the calls of kernels that it has made, unless one was interpreted. */
  record<Result>(work: () => Result): [Result, KernelCall[] | undefined] {
    const calls: (KernelCall | undefined)[] = [];
    this.#calls = calls;
    try {
      const result = work();
      return [result, calls.every((call) => !!call) ? calls : undefined];
    } finally {
      this.#calls = undefined;
    }
  }

  /** Every argument is relocated as a base is, which leaves a count as it is. */
  #routineOf(
    kernel: Kernel,
    values: readonly number[],
    visits: number,
    interpreted: Routine,
  ): Routine {
    const words = this.#arguments;
    const offsets = Uint32Array.from(values);
    const operands = Uint8Array.from(values, operandOfBase);
    return (bases) => {
      const run = kernel.run ?? this.#ifHot(kernel, visits);
      this.#calls?.push(run && { run, values });
      if (!run) {
        interpreted(bases);
        return;
      }

      for (let at = 0; at < offsets.length; at++)
        words[at] =
          (bases[operands[at] as number] as number) + (offsets[at] as number);
      run(0);
    };
  }

  #kernelFor(mapping: Mapping): Kernel {
    const patch = patchOf(mapping);
    return getOrInsert(this.#kernels, cacheKeyOf(mapping, patch), () =>
      coldKernel(() =>
        patch
          ? translateCopy(mapping, patch)
          : new MapWriter(mapping, this.#host.addHelper).codeSection(),
      ),
    );
  }

  #ifHot(kernel: Kernel, visits: number): Translated | undefined {
    kernel.heat += visits;
    if (kernel.heat >= this.#hotAfter || this.#calls)
      kernel.run = this.#host.instantiate(kernel.translate());
    return kernel.run;
  }
}

function coldKernel(translate: Kernel["translate"]): Kernel {
  return { translate, heat: 0, run: undefined };
}

/** All that is compiled into the kernel of a mapping. */
function cacheKeyOf(mapping: Mapping, patch: Shape | undefined): string {
  const { meaning, sources, target } = mapping;
  const pass = patch ? `${patch.rows}x${patch.columns}` : stripOf(mapping);
  return `${textOf(meaning)} ${pass} ${[target, ...sources].map(viewKeyOf)}`;
}

function textOf(meaning: Expression): string {
  return JSON.stringify(meaning, (_, value) =>
    typeof value === "bigint" ? `${value}` : value,
  );
}

function viewKeyOf({ bits, row, column }: View): string {
  return `${bits} ${row.run} ${row.inner} ${row.outer} ${column.run} ${column.inner} ${column.outer}`;
}
