/**
 * Memoises the planner. A loop meets one tile block many times, and unrolled code has
 * many blocks with the same bytes. A result with no finding names no address, so all
 * such blocks share it. One with a finding is kept for its own block.
 */
import { type Block, endOf, type Finding, type Image } from "@linx/blocks";
import { memoize } from "@linx/isa";
import {
  matrixText,
  type StoredMatrix,
  type TileContext,
  type TileFacts,
} from "./facts.ts";
import { checkTileBlock, type PlanResult, planTileBlock } from "./plan.ts";

/** These bound the memory for a program that never repeats itself. */
const mostEntries = 32;
const mostHeaders = 4096;
const mostMatrices = 65536;

interface Entry {
  readonly context: TileContext;
  readonly result: PlanResult;
}

/** What is cached for all the blocks that have the same bytes. */
interface Shared {
  readonly entries: Entry[];
  isHeaderClean: boolean;
}

const headersOf = memoize((_: Image) => new Map<string, Shared>());
/** Equal matrices are interned, so that contexts are compared by identity. */
const matricesOf = memoize((_: Image) => new Map<string, StoredMatrix>());

export class PlanCache {
  readonly #block: Block;
  readonly #matrices: Map<string, StoredMatrix>;
  readonly #shared: Shared;
  readonly #own: Entry[] = [];

  constructor(image: Image, block: Block) {
    const key = keyOf(image, block);
    const fresh = { entries: [], isHeaderClean: false };
    this.#block = block;
    this.#matrices = matricesOf(image);
    this.#shared = interned(headersOf(image), key, fresh, mostHeaders);
  }

  /** What the header shows by itself. */
  checkHeader(): Finding[] {
    const findings = this.#shared.isHeaderClean
      ? []
      : checkTileBlock(this.#block);
    this.#shared.isHeaderClean = findings.length === 0;
    return findings;
  }

  plan(context: TileContext): PlanResult {
    const known =
      lookUp(this.#shared.entries, context, holdAlike) ??
      lookUp(this.#own, context, areSame);
    if (known) return known;

    const result = planTileBlock(this.#block, context, (matrix) => {
      const key = `${matrixText(matrix)} ${matrix.isPadded}`;
      return interned(this.#matrices, key, matrix, mostMatrices);
    });
    const isClean = result.findings.length === 0 && !result.fatal;
    const entries = isClean ? this.#shared.entries : this.#own;
    if (entries.unshift({ context, result }) > mostEntries) entries.pop();
    return result;
  }
}

function interned<Value>(
  table: Map<string, Value>,
  key: string,
  value: Value,
  capacity: number,
): Value {
  const known = table.get(key);
  if (known) return known;

  if (table.size === capacity) table.clear();
  table.set(key, value);
  return value;
}

function lookUp(
  entries: readonly Entry[],
  wanted: TileContext,
  areEqual: typeof holdAlike,
): PlanResult | undefined {
  return entries.find(
    ({ context: { bounds, sources, accumulator } }) =>
      bounds.every((bound, at) => bound === wanted.bounds[at]) &&
      sources.every((tile, at) => areEqual(tile, wanted.sources[at])) &&
      areEqual(accumulator, wanted.accumulator),
  )?.result;
}

/** Whether two tiles differ at most in the block that made them. */
export function holdAlike(a?: TileFacts, b?: TileFacts): boolean {
  return (
    a?.size === b?.size &&
    a?.holds === b?.holds &&
    a?.storedBits === b?.storedBits
  );
}

export function areSame(a?: TileFacts, b?: TileFacts): boolean {
  return holdAlike(a, b) && a?.producer === b?.producer;
}

/** The bytes of the header and its descriptors, with a character for each two. */
function keyOf(
  image: Image,
  { address, descriptors, header, tileFunction }: Block,
): string {
  const code = image.sectionAt(address);
  const last = descriptors.at(-1)?.instruction ?? header;
  if (!code || !last) return `at ${address}`;

  // The same bytes count pairs in one dialect, and elements in another.
  let key = tileFunction?.unit.pairOf ? "p" : "e";
  const { bytes } = code;
  const end = endOf(last) - code.address;
  for (let at = address - code.address; at < end; at += 2)
    key += String.fromCharCode((bytes[at] ?? 0) | ((bytes[at + 1] ?? 0) << 8));
  return key;
}
