/**
 * The rules that `.allow` lifts for one block or one body. A finding belongs to
 * the block or body that holds its culprit. One in a body also belongs to the
 * headers that it marks, or if it marks none, to all that share the body: each
 * of them must allow it, so that one header does not excuse another's mistake.
 */
import {
  type Block,
  type BlockTable,
  bodyAddressOf,
  type Image,
  noRow,
  recover,
} from "@linx/blocks";
import type { Finding } from "./diagnostic.ts";

export function isAllowedInPlace(
  image: Image,
  { code, marks }: Finding,
): boolean {
  const starts = image.allowances.get(code);
  if (!starts) return false;

  const owners = ownersIn(image);
  const [[culprit]] = marks;
  const block = owners.blockAt(culprit);
  if (block) return starts.has(block.address);

  const bodies = owners.bodiesAt(culprit);
  if (bodies.some((body) => starts.has(body))) return true;

  const marked = marks
    .flatMap(([address]) => owners.blockAt(address) ?? [])
    .filter(({ kind }) => kind.model === "lanes");
  const headers =
    marked.length > 0
      ? marked
      : bodies.flatMap((body) => owners.headersOf(body));
  // Code that only `jr` reaches is known to be a body's by way of its header.
  const allows = (header: Block): boolean =>
    starts.has(header.address) ||
    starts.has(bodyAddressOf(image, header) ?? header.address);
  return headers.length > 0 && headers.every(allows);
}

/** Each `.allow` that stands where no block and no body starts. */
export function misplacedAllowances(image: Image): Finding<"directive">[] {
  const starts = [...image.allowances.values()].flatMap((each) => [...each]);
  return [...new Set(starts)]
    .filter((address) => !ownersIn(image).startsAt(address))
    .sort((a, b) => a - b)
    .map((address) => ({
      code: "directive",
      message:
        "`.allow` stands before this instruction, which starts no block and no body",
      marks: [[address]],
      help: "move it up, to before the header or the first instruction of the body",
    }));
}

/** Only an image with an `.allow` pays for this. */
const known = new WeakMap<Image, Owners>();

function ownersIn(image: Image): Owners {
  const owners = known.get(image) ?? new Owners(image);
  known.set(image, owners);
  return owners;
}

/** What each address is part of. A body goes by its first address. */
class Owners {
  readonly #table: BlockTable;
  readonly #bodies = new Map<number, number[]>();
  readonly #headers = new Map<number, Block[]>();

  constructor(image: Image) {
    const { table, bodies } = recover(image);
    this.#table = table;

    for (const { address, steps } of bodies) {
      for (const step of steps.keys()) append(this.#bodies, step, address);
    }
    for (let row = 0; row < table.length; row++) {
      if (table.isPredecoded(row)) continue;

      const block = table.block(row);
      const body = bodyAddressOf(image, block);
      if (body !== undefined) append(this.#headers, body, block);
    }
  }

  blockAt(address: number): Block | undefined {
    const row = this.#table.rowBefore(address);
    const block = row === noRow ? undefined : this.#table.block(row);
    // The bits that cut a block short lie at its end.
    return block && address < block.end + Number(block.isCutShort)
      ? block
      : undefined;
  }

  bodiesAt(address: number): readonly number[] {
    return this.#bodies.get(address) ?? [];
  }

  headersOf(body: number): readonly Block[] {
    return this.#headers.get(body) ?? [];
  }

  startsAt(address: number): boolean {
    return (
      this.blockAt(address)?.address === address ||
      this.bodiesAt(address).includes(address)
    );
  }
}

function append<Item>(
  lists: Map<number, Item[]>,
  key: number,
  item: Item,
): void {
  const list = lists.get(key) ?? [];
  list.push(item);
  lists.set(key, list);
}
