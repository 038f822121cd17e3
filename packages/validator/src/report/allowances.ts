/**
 * `.allow`, which lifts a rule for one block or one body.
 *
 * A finding is allowed by the block or body that holds its culprit. One in a body is also allowed
 * by the headers that it marks or, if it marks none, by those that share the body. All of them
 * must allow it, so that one header does not excuse another's mistake.
 */
import {
  type Block,
  type BlockTable,
  bodyAddressOf,
  type Finding,
  type Image,
  noRow,
  recover,
} from "@linx/blocks";
import { getOrInsert } from "@linx/diagnostics";
import { memoize } from "@linx/isa";

export function isAllowedInPlace(
  image: Image,
  { code, marks }: Finding,
): boolean {
  const starts = image.allowances.get(code);
  if (!starts) return false;

  const owners = ownersIn(image);
  const [[culprit]] = marks;
  const block = blockAt(owners, culprit);
  if (block) return starts.has(block.address);

  const bodies = owners.bodies.get(culprit) ?? [];
  if (bodies.some((body) => starts.has(body))) return true;

  const marked = marks
    .flatMap(([address]) => blockAt(owners, address) ?? [])
    .filter(({ kind }) => kind.model === "lanes");
  const headers =
    marked.length > 0
      ? marked
      : bodies.flatMap((body) => owners.headers.get(body) ?? []);
  // Code that only a `jr` reaches is in no known body, so ask the body that its header names.
  const allows = (header: Block): boolean =>
    starts.has(header.address) ||
    starts.has(bodyAddressOf(image, header) ?? header.address);
  return headers.length > 0 && headers.every(allows);
}

/** Each `.allow` that stands where no block and no body starts. */
export function misplacedAllowances(image: Image): Finding<"directive">[] {
  const starts = [...image.allowances.values()].flatMap((each) => [...each]);
  return [...new Set(starts)]
    .filter((address) => !startsOwner(ownersIn(image), address))
    .sort((a, b) => a - b)
    .map((address) => ({
      code: "directive",
      message:
        "`.allow` stands before this instruction, which starts no block and no body",
      marks: [[address]],
      help: "move it up, to before the header or the first instruction of the body",
    }));
}

/** By address. A body is known by the address of its start. */
interface Owners {
  readonly table: BlockTable;
  /** The bodies that hold an instruction. */
  readonly bodies: Map<number, number[]>;
  /** The headers that name a body. */
  readonly headers: Map<number, Block[]>;
}

/** Built on demand, so only an image with an `.allow` pays for it. */
const ownersIn = memoize((image: Image): Owners => {
  const { table, bodies } = recover(image);
  const owners: Owners = { table, bodies: new Map(), headers: new Map() };
  for (const { address, steps } of bodies) {
    for (const step of steps.keys())
      getOrInsert(owners.bodies, step, () => []).push(address);
  }
  for (let row = 0; row < table.length; row++) {
    if (table.isPredecoded(row)) continue;

    const block = table.block(row);
    const body = bodyAddressOf(image, block);
    if (body !== undefined)
      getOrInsert(owners.headers, body, () => []).push(block);
  }
  return owners;
});

function blockAt({ table }: Owners, address: number): Block | undefined {
  const row = table.rowBefore(address);
  if (row === noRow) return undefined;

  // Undecodable bytes lie just past the end of the block that they cut short.
  const block = table.block(row);
  return address < block.end + Number(block.isCutShort) ? block : undefined;
}

function startsOwner(owners: Owners, address: number): boolean {
  const startsBody = owners.bodies.get(address)?.includes(address) ?? false;
  return startsBody || blockAt(owners, address)?.address === address;
}
