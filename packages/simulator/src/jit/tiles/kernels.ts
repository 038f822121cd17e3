/**
 * The two loops of tile operations in WebAssembly. Each kernel is compiled once it has had enough
 * work to pay for that.
 */
import { getOrInsert } from "@linx/diagnostics";
import { type Expression, memoize, type Shape } from "@linx/isa";
import type {
  Mapping,
  Multiplication,
  TileKernels,
} from "../../execute/tiles/kernels.ts";
import { isAlike, type View } from "../../execute/tiles/views.ts";
import type { Host, Translated } from "../host.ts";
import { Arguments } from "./arguments.ts";
import { isCopyOfSquares, translateCopy } from "./copy.ts";
import { MapWriter, stripOf } from "./map.ts";
import { ProductWriter } from "./multiply.ts";
import { orientedForSimd, sourcesAlias } from "./order.ts";

/** Interpreting this many costs about as much as interpreting one scalar block. */
const elementsPerVisit = 20;
const productsPerVisit = 1000;

const maxRecentJobs = 64;

interface Kernel {
  readonly translate: () => Uint8Array<ArrayBuffer>;
  /** The work that it was given before it was compiled, in the unit of `hotAfter`. */
  heat: number;
  run: Translated | undefined;
}

/** How a mapping is done. The shape is the one that its kernel sees, which may be transposed. */
interface Job {
  readonly given: Mapping;
  readonly shape: Shape;
  readonly kernel: Kernel | undefined;
}

export class CompiledKernels implements TileKernels {
  readonly #host: Host;
  readonly #interpreted: TileKernels;
  readonly #hotAfter: number;
  readonly #arguments: Arguments;
  /**
   * The latest jobs of each meaning. A block in a loop repeats its mapping, but for the bases
   * and the scalar, and making the key of its kernel would take longer than running it.
   */
  readonly #recentJobs = memoize((_meaning: Expression): Job[] => []);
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
    this.#arguments = new Arguments(host.memory.buffer);
  }

  map(mapping: Mapping): void {
    const job = this.#jobFor(mapping);
    const { rows, columns } = job.shape;
    const run = sourcesAlias(mapping)
      ? undefined
      : this.#ifHot(job.kernel, (rows * columns) / elementsPerVisit);
    if (!run) {
      this.#interpreted.map(mapping);
      return;
    }

    const { sources, scalar = 0n, target } = mapping;
    const { words } = this.#arguments;
    this.#arguments.scalar[0] = scalar;
    words[0] = rows;
    words[1] = columns;
    words[2] = target.base;
    sources.forEach(({ base }, at) => {
      words[3 + at] = base;
    });
    run(0);
  }

  multiply(multiplication: Multiplication): void {
    const { isFloat, m, n, k, left, right, sums, height } = multiplication;
    const kernel = isFloat ? this.#floatProduct : this.#integerProduct;
    const run = this.#ifHot(kernel, (m * n * k) / productsPerVisit);
    if (!run) {
      this.#interpreted.multiply(multiplication);
      return;
    }

    this.#arguments.words.set([m, n, k, left, right, sums, height]);
    run(0);
  }

  #jobFor(given: Mapping): Job {
    const recent = this.#recentJobs(given.meaning);
    const known = recent.find((job) => isRepeat(job.given, given));
    if (known) return known;

    const mapping = orientedForSimd(given);
    const kernel = mapping && this.#kernelFor(mapping);
    const job = { given, shape: (mapping ?? given).shape, kernel };
    if (recent.unshift(job) > maxRecentJobs) recent.pop();
    return job;
  }

  #kernelFor(mapping: Mapping): Kernel {
    return getOrInsert(this.#kernels, cacheKeyOf(mapping), () =>
      coldKernel(() =>
        isCopyOfSquares(mapping)
          ? translateCopy(mapping)
          : new MapWriter(mapping, this.#host.addHelper).codeSection(),
      ),
    );
  }

  #ifHot(kernel: Kernel | undefined, visits: number): Translated | undefined {
    if (!kernel || kernel.run) return kernel?.run;

    kernel.heat += visits;
    if (kernel.heat >= this.#hotAfter)
      kernel.run = this.#host.instantiate(kernel.translate());
    return kernel.run;
  }
}

function coldKernel(translate: Kernel["translate"]): Kernel {
  return { translate, heat: 0, run: undefined };
}

/** All that is compiled into the kernel of a mapping. */
function cacheKeyOf(mapping: Mapping): string {
  const { meaning, sources, target } = mapping;
  const pass = isCopyOfSquares(mapping) ? "square" : stripOf(mapping);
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

function isRepeat(a: Mapping, b: Mapping): boolean {
  return (
    a.shape.rows === b.shape.rows &&
    a.shape.columns === b.shape.columns &&
    isAlike(a.target, b.target) &&
    a.sources.length === b.sources.length &&
    a.sources.every((source, at) => isAlike(source, b.sources[at] as View))
  );
}
