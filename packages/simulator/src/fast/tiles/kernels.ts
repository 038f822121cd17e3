/** The two loops of tile operations in WebAssembly, each compiled once it has had enough work to pay for that. */
import type { Expression } from "@linx/isa";
import type {
  Mapping,
  Multiplication,
  TileKernels,
} from "../../tiles/kernels.ts";
import type { View } from "../../tiles/views.ts";
import type { Host, Translated } from "../host.ts";
import { Arguments } from "./arguments.ts";
import { stripOf, translateMapping } from "./map.ts";
import { translateMultiplication } from "./multiply.ts";
import { arranged } from "./order.ts";

/** Interpreting this many costs about as much as interpreting one scalar block. */
const elementsPerVisit = 20;
const productsPerVisit = 1000;

interface Kernel {
  /** The work that it was given, in visits. */
  heat: number;
  run?: Translated;
}

export class FastKernels implements TileKernels {
  readonly #host: Host;
  readonly #reference: TileKernels;
  readonly #hotAfter: number;
  readonly #arguments: Arguments;
  /** By all that is compiled into them. */
  readonly #kernels = new Map<string, Kernel>();

  /** `reference` does what is not compiled. */
  constructor(
    buffer: ArrayBuffer,
    host: Host,
    reference: TileKernels,
    hotAfter: number,
  ) {
    this.#host = host;
    this.#reference = reference;
    this.#hotAfter = hotAfter;
    this.#arguments = new Arguments(buffer);
  }

  map(given: Mapping): void {
    const mapping = arranged(given);
    const run =
      mapping &&
      this.#kernel(
        sortOf(mapping),
        (given.shape.rows * given.shape.columns) / elementsPerVisit,
        () => translateMapping(mapping, this.#host.delegate),
      );
    if (!run) {
      this.#reference.map(given);
      return;
    }

    const { shape, sources, scalar = 0n, target } = mapping;
    const bases = sources.map(({ base }) => base);
    this.#arguments.scalar[0] = scalar;
    this.#arguments.words.set([
      shape.rows,
      shape.columns,
      target.base,
      ...bases,
    ]);
    run(0);
  }

  multiply(multiplication: Multiplication): void {
    const { isFloat, m, n, k, left, right, sums } = multiplication;
    const run = this.#kernel(
      isFloat ? "float product" : "integer product",
      (m * n * k) / productsPerVisit,
      () => translateMultiplication(isFloat),
    );
    if (!run) {
      this.#reference.multiply(multiplication);
      return;
    }

    this.#arguments.words.set([m, n, k, left, right, sums]);
    run(0);
  }

  #kernel(
    sort: string,
    visits: number,
    translate: () => Uint8Array<ArrayBuffer>,
  ): Translated | undefined {
    const kernel = this.#kernels.get(sort) ?? { heat: 0 };
    this.#kernels.set(sort, kernel);
    kernel.heat += visits;

    if (kernel.heat >= this.#hotAfter)
      kernel.run ??= this.#host.instantiate(translate());
    return kernel.run;
  }
}

function sortOf(mapping: Mapping): string {
  const { meaning, sources, target } = mapping;
  return `${textOf(meaning)} ${stripOf(mapping)} ${[target, ...sources].map(formOf)}`;
}

function textOf(meaning: Expression): string {
  return JSON.stringify(meaning, (_, value) =>
    typeof value === "bigint" ? `${value}` : value,
  );
}

function formOf({ bits, row, column }: View): string {
  return `${bits} ${row.run} ${row.inner} ${row.outer} ${column.run} ${column.inner} ${column.outer}`;
}
