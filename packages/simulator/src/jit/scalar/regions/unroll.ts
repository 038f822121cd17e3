/**
 * Unrolls the tight loops of a region, by copying their blocks with all their exits. The copies
 * share a test of the fuel and, where a pointer steps by a constant, a range check. The entries of
 * T and U are then renamed from turn to turn, and not moved.
 */
import { isCall } from "@linx/isa";
import type { Profile } from "./profile.ts";
import { lengthOf, type Node } from "./region.ts";

/** In instructions, of all the copies together. */
const maxUnrolledLength = 48;
const maxCopies = 4;
const maxNodesInLoop = 3;

/** Returns the nodes with their copies. */
export function unrollLoops(nodes: readonly Node[], profile: Profile): Node[] {
  const all = [...nodes];
  const done = new Set<Node>();
  for (const node of nodes) {
    const cycle = shortCycle([node], done);
    if (!cycle?.every(({ block }) => profile.isWarm(block))) continue;
    for (const member of cycle) done.add(member);

    const copies = Math.min(maxCopies, maxUnrolledLength / lengthOf(cycle));
    let last = cycle;
    for (let count = 2; count <= copies; count++) {
      last = repeat(last, node);
      all.push(...last);
    }
  }
  return all;
}

/** Extends a path until it comes back to its start, without a call. */
function shortCycle(path: Node[], done: Set<Node>): Node[] | undefined {
  const last = path.at(-1) as Node;
  if (done.has(last) || isCall(last.block.branch)) return undefined;
  const next = last.successors.flatMap(({ to }) => to ?? []);
  if (next.includes(path[0] as Node)) return path;
  if (path.length === maxNodesInLoop) return undefined;

  return next
    .filter((node) => !path.includes(node))
    .map((node) => shortCycle([...path, node], done))
    .find(Boolean);
}

/** Copies a path that leads back to `start`, and leads it to the copy instead. */
function repeat(path: readonly Node[], start: Node): Node[] {
  const copy = path.map((node) => ({
    ...node,
    successors: [...node.successors],
  }));
  const redirect = ({ successors }: Node, from: Node, to: Node): void => {
    const at = successors.findIndex((successor) => successor.to === from);
    successors[at] = { address: successors[at]?.address as number, to };
  };

  for (let at = 1; at < path.length; at++)
    redirect(copy[at - 1] as Node, path[at] as Node, copy[at] as Node);
  redirect(path.at(-1) as Node, start, copy[0] as Node);
  return copy;
}
