/** Where execution may go from each block, and where it may come from out of sight. */
import { lastAtOrBefore } from "@linx/diagnostics";
import { type Block, returnPointOf, skipPadding } from "./block.ts";
import type { Image } from "./image.ts";

/**
 * How a block is entered other than along an edge. A program begins at a `start`,
 * and any code may call a `function`. A `resumption` is a return point or a fixup.
 */
export type Entrance = "start" | "function" | "resumption";

export interface BlockNode {
  readonly block: Block;
  /** Its place in the graph, which is in order of address. */
  readonly index: number;
  /** The block that it falls through to, if it can. */
  readonly next?: BlockNode;
  /** The block that it branches to or calls, if its header says which. */
  readonly target?: BlockNode;
  /** How many edges lead to it. */
  readonly predecessors: number;
  readonly entrance?: Entrance;
  /** Whether its function has an IND block, which may lead to any block of it. */
  readonly mayBeJumpedTo: boolean;
}

type Draft = { -readonly [Key in keyof BlockNode]: BlockNode[Key] };

const addressOf = ({ address }: Block): number => address;

/** `blocks` are in order of address. */
export function graphOf(image: Image, blocks: readonly Block[]): BlockNode[] {
  const nodes = blocks.map(
    (block, index): Draft => ({
      block,
      index,
      next: undefined,
      target: undefined,
      predecessors: 0,
      entrance: undefined,
      mayBeJumpedTo: false,
    }),
  );
  const exactlyAt = (address: number): Draft | undefined => {
    const node = nodes[lastAtOrBefore(blocks, address, addressOf)];
    return node?.block.address === address ? node : undefined;
  };
  const nodeAt = (address: number | undefined): Draft | undefined =>
    address === undefined
      ? undefined
      : (exactlyAt(address) ?? exactlyAt(skipPadding(image, address)));

  for (const node of nodes) {
    const { branch, target, end } = node.block;
    const following = nodes[node.index + 1];

    if (branch === "FALL" || branch === "COND") {
      node.next = edgeTo(
        following?.block.address === end ? following : nodeAt(end),
      );
      // Data on the way may be instructions that are written as numbers.
      if (!node.next && image.sectionAt(end)) enter(following, "resumption");
    }
    if (branch === "FALL") enter(nodeAt(target), "resumption");
    else node.target = edgeTo(nodeAt(target));

    if (branch === "CALL") enter(node.target, "function");
    if (branch === "CALL" || branch === "ICALL")
      enter(nodeAt(returnPointOf(image, node.block)?.address), "resumption");
  }

  for (const { address, isGlobal } of image.symbols) {
    if (isGlobal) enter(nodeAt(address), "function");
  }
  for (const address of image.starts) enter(nodeAt(address), "start");

  markJumpTargets(nodes);
  return nodes;
}

function edgeTo(node: Draft | undefined): Draft | undefined {
  if (node) node.predecessors += 1;
  return node;
}

function enter(node: Draft | undefined, entrance: Entrance): void {
  if (node && (entrance !== "resumption" || !node.entrance))
    node.entrance = entrance;
}

/** A function is taken to reach up to the next one. */
function markJumpTargets(nodes: readonly Draft[]): void {
  const startsFunction = ({ entrance }: Draft): boolean =>
    entrance === "start" || entrance === "function";

  for (const jump of nodes) {
    if (jump.block.branch !== "IND" || jump.mayBeJumpedTo) continue;

    for (let at = nodes[jump.index]; at; at = nodes[at.index - 1]) {
      at.mayBeJumpedTo = true;
      if (startsFunction(at)) break;
    }
    for (let at = nodes[jump.index + 1]; at; at = nodes[at.index + 1]) {
      if (startsFunction(at)) break;
      at.mayBeJumpedTo = true;
    }
  }
}
