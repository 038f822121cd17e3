/**
 * Where a program's functions start, and where their calls return to. Symbols alone do not say, as
 * most are only labels.
 */
import { type Block, type Image, recover, returnPointOf } from "@linx/blocks";
import { lastAtOrBefore } from "@linx/diagnostics";
import type { Executable } from "@linx/elf";
import { frameOf } from "@linx/isa";

interface FunctionIndex {
  /** In order. */
  readonly entries: readonly number[];
  /** The headers of calls, by where they return to. */
  readonly calls: ReadonlyMap<number | undefined, number>;
}

export class Functions {
  readonly #executable: Executable;
  readonly #image: Image;
  #index: FunctionIndex | undefined;

  constructor(executable: Executable, image: Image) {
    this.#executable = executable;
    this.#image = image;
  }

  /** The last start at or before `address`, or failing that the start of its section. */
  entryOf(address: number): number {
    const { entries } = this.#indexed;
    return entries[lastAtOrBefore(entries, address, (at) => at)] ?? address;
  }

  callReturningTo(address: number): number | undefined {
    return this.#indexed.calls.get(address);
  }

  /** Made when it is first asked for, as most runs never ask. */
  get #indexed(): FunctionIndex {
    if (this.#index) return this.#index;

    const image = this.#image;
    const { blocks } = recover(image);
    const entries = entriesOf(this.#executable, image, blocks);
    const calls = new Map(
      blocks.map((at) => [returnPointOf(image, at)?.address, at.address]),
    );
    this.#index = { entries, calls };
    return this.#index;
  }
}

function entriesOf(
  { entry, symbols }: Executable,
  image: Image,
  blocks: readonly Block[],
): number[] {
  const labels = new Set(image.symbols.map(({ address }) => address));

  const declared = symbols
    .filter(({ type, binding }) => type === "function" || binding !== "local")
    .map(({ value }) => Number(value));
  const called = blocks.flatMap(({ branch, target }) =>
    branch === "CALL" ? (target ?? []) : [],
  );
  // A compiler may open a frame halfway through a function, where it puts no symbol.
  const framed = blocks
    .filter(({ header }) => header && frameOf(header))
    .map(({ address }) => address)
    .filter((address) => labels.size === 0 || labels.has(address));
  const sections = image.sections.map(({ address }) => address);

  return [...new Set([entry, ...declared, ...called, ...framed, ...sections])]
    .filter((address) => image.sectionAt(address))
    .sort((a, b) => a - b);
}
