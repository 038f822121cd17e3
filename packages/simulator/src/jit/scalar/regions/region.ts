/**
 * Region formation. A region is what is translated as one function: the blocks that a breadth-first
 * search reaches from one entry, within the guest's function.
 *
 * A call counts as an edge to its return point, unless the callee is small. Then it is inlined,
 * and its returns are predicted to go to that point. A computed jump or call is predicted to go
 * where it has gone before. A guard tests each prediction, and leaves the region if it fails.
 *
 * Compiling a function takes more than linear time, so a region's size is bounded. A very long
 * block is cut into pieces, each of which jumps to the next.
 */
import { type Image, returnPointOf } from "@linx/blocks";
import { isCall } from "@linx/isa";
import type { LoadedBlock } from "../../../state/program.ts";
import type { Profile } from "./profile.ts";

/** In instructions. Once a region is this large, it only completes the callees that it has begun. */
const maxSize = 1200;
/** A shorter block counts as this long, for its edges. */
const leastBlockSize = 6;
const maxStepsInPiece = 400;
/**
 * The longest path of blocks that have never run: enough for an arm of a branch, but not for the
 * rest of a program.
 */
const maxColdRun = 4;
/** In instructions. */
const maxCalleeLength = 48;
/** Of the calls in an inlined function, only those of leaves are inlined in turn. */
const maxNesting = 1;
const maxInlinedTargets = 4;

export interface Successor {
  readonly address: number;
  /** Absent if it is outside the region. */
  readonly to?: Node;
}

/** A block in a region. A block of an inlined function has a node for each call site. */
export interface Node {
  readonly block: LoadedBlock;
  /** The first step of this piece. */
  readonly from: number;
  /** For COND the taken edge comes first. A computed jump has its predicted targets. */
  readonly successors: Successor[];
  /** Where a call that is not inlined comes back to. */
  afterCall?: Successor;
}

export interface RegionSource {
  readonly image: Image;
  readonly profile: Profile;
  /** Gives the block if it can be translated. A region ends at any other. */
  readonly blockAt: (address: number) => LoadedBlock | undefined;
  /** Whether another region is to take over at an address. */
  readonly hasOwnRegion: (address: number) => boolean;
}

/** The region's own function, or one inlined copy of a callee. */
interface InlineFrame {
  /** By the address of the block. */
  readonly nodes: Map<number, Node>;
  readonly nesting: number;
  readonly caller?: { readonly in: InlineFrame; readonly returnPoint: number };
}

/** Returns the entry first. */
export function formRegion(source: RegionSource, entry: number): Node[] {
  return new RegionFormer(source).from(entry);
}

/** A later piece of a long block, which is a region by itself. */
export function pieceOf(block: LoadedBlock, from: number): Node {
  const { branch, end, target = end } = block;
  const addresses = branch === "COND" ? [target, end] : [];
  return { block, from, successors: addresses.map((address) => ({ address })) };
}

export function endOfPiece({ block, from }: Node): number {
  return Math.min(block.steps.length, from + maxStepsInPiece);
}

export function isCut(node: Node): boolean {
  return endOfPiece(node) < node.block.steps.length;
}

/** In instructions. A block that is cut counts as one piece. */
export function lengthOf(nodes: readonly Node[]): number {
  return nodes.reduce(
    (sum, { block }) => sum + Math.min(block.length, maxStepsInPiece),
    0,
  );
}

class RegionFormer {
  readonly #source: RegionSource;
  #size = 0;
  /** With each node, how many blocks at the end of the path to it have never run. */
  readonly #waiting: { node: Node; frame: InlineFrame; coldRun: number }[] = [];
  #coldRun = 0;

  constructor(source: RegionSource) {
    this.#source = source;
  }

  from(entry: number): Node[] {
    this.#edge(entry, { nodes: new Map(), nesting: 0 });
    for (const { node, frame, coldRun } of this.#waiting) {
      this.#coldRun = coldRun;
      if (!isCut(node)) this.#follow(node, frame);
    }
    return this.#waiting.map(({ node }) => node);
  }

  #edge(address: number, frame: InlineFrame): Successor {
    const block = this.#source.blockAt(address);
    const known = block && frame.nodes.get(block.address);
    if (!block || known) return { address, to: known };

    const { profile, hasOwnRegion } = this.#source;
    const coldRun = profile.hasRun(block) ? 0 : this.#coldRun + 1;
    const isBeyond =
      this.#size >= maxSize ||
      coldRun > maxColdRun ||
      this.#closesColdLoop(block) ||
      hasOwnRegion(address);
    if (isBeyond && !frame.caller && this.#size > 0) return { address };

    const node: Node = { block, from: 0, successors: [] };
    frame.nodes.set(block.address, node);
    this.#size += Math.max(lengthOf([node]), leastBlockSize);
    this.#waiting.push({ node, frame, coldRun });
    return { address, to: node };
  }

  /** A loop that has never run is left to the interpreter, so that it gets a profile. */
  #closesColdLoop({
    address,
    branch,
    target = Infinity,
  }: LoadedBlock): boolean {
    const { blockAt, profile } = this.#source;
    const top = branch === "COND" && target <= address && blockAt(target);
    return top ? !profile.hasRun(top) : false;
  }

  #follow(node: Node, frame: InlineFrame): void {
    const { block, successors } = node;
    const { caller } = frame;

    if (isCall(block.branch)) {
      this.#followCall(node, frame);
    } else if (block.branch === "RET") {
      if (caller) successors.push(this.#edge(caller.returnPoint, caller.in));
    } else {
      for (const address of this.#targetsOf(block))
        successors.push(this.#edge(address, frame));
    }
  }

  #followCall(node: Node, frame: InlineFrame): void {
    const { block, successors } = node;
    const returnPoint = this.#returnPointOf(block);
    if (returnPoint === undefined) return;

    const callees = this.#targetsOf(block);
    const isWorthwhile =
      this.#source.profile.hasRun(block) && callees.length <= maxInlinedTargets;
    const caller = { in: frame, returnPoint };
    const nesting = frame.nesting + 1;
    for (const callee of isWorthwhile ? callees : []) {
      if (this.#size < maxSize && this.#isSmall(callee, nesting))
        successors.push(
          this.#edge(callee, { nodes: new Map(), nesting, caller }),
        );
    }

    if (block.branch === "ICALL" || successors.length === 0)
      node.afterCall = this.#edge(returnPoint, frame);
  }

  /**
   * Whether all of a function can be inlined. Leaving an inlined copy halfway would make its
   * return mispredict.
   */
  #isSmall(entry: number, nesting: number): boolean {
    const addresses = new Set<number | undefined>([entry]);
    let length = 0;

    for (const address of addresses) {
      const block =
        address === undefined ? undefined : this.#source.blockAt(address);
      if (!block || block.branch === "IND") return false;
      if (isCall(block.branch) && nesting > maxNesting) return false;
      length += block.length;
      if (length > maxCalleeLength) return false;

      if (isCall(block.branch)) addresses.add(this.#returnPointOf(block));
      else for (const next of this.#targetsOf(block)) addresses.add(next);
    }
    return true;
  }

  #targetsOf(block: LoadedBlock): readonly number[] {
    const { branch, end, target = end } = block;
    // biome-ignore format: a table
    switch (branch) {
      case "FALL":   return [end];
      case "COND":   return [target, end];
      case "DIRECT":
      case "CALL":   return [target];
      case "IND":
      case "ICALL":  return this.#source.profile.likelyTargets(block);
      case "RET":    return [];
    }
  }

  #returnPointOf(block: LoadedBlock): number | undefined {
    return returnPointOf(this.#source.image, block)?.address;
  }
}
