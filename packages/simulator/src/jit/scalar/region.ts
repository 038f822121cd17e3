/**
 * Region formation. A region is what is translated as one function: the blocks that a depth-first
 * search reaches from one entry, within the guest's function.
 *
 * A call counts as an edge to its return point, unless the callee is small. Then it is inlined,
 * and its returns are predicted to go to that point. A computed jump or call is predicted to go
 * where it has gone before. A guard tests each prediction, and leaves the region if it fails.
 */
import { type Image, returnPointOf } from "@linx/blocks";
import { isCall } from "@linx/isa";
import type { LoadedBlock } from "../../state/program.ts";
import { type Edge, findLoopNest, Node } from "./control-flow.ts";
import type { Profile } from "./profile.ts";
import { usageOf } from "./usage.ts";

/** Once a region has this many blocks, it only completes the callees that it has begun. */
const maxBlocks = 200;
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

export interface RegionSource {
  readonly image: Image;
  readonly profile: Profile;
  /** A region ends where this gives no block. */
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

/** Returns the nodes in reverse postorder, and none if the entry itself cannot be translated. */
export function formRegion(source: RegionSource, entry: number): Node[] {
  const nodes = new RegionBuilder(source).from(entry);
  findLoopNest(nodes);
  return nodes;
}

class RegionBuilder {
  readonly #source: RegionSource;
  readonly #postorder: Node[] = [];
  #size = 0;
  /** How many blocks at the end of the present path have never run. */
  #coldRun = 0;

  constructor(source: RegionSource) {
    this.#source = source;
  }

  from(entry: number): Node[] {
    this.#edge(entry, { nodes: new Map(), nesting: 0 });
    return this.#postorder.reverse();
  }

  #edge(address: number, frame: InlineFrame): Edge {
    const block = this.#translatableAt(address);
    const known = block && frame.nodes.get(block.address);
    if (!block || known) return { address, to: known };

    const { profile, hasOwnRegion } = this.#source;
    const before = this.#coldRun;
    const coldRun = profile.hasRun(block) ? 0 : before + 1;
    const isBeyond =
      this.#size >= maxBlocks || coldRun > maxColdRun || hasOwnRegion(address);
    if (isBeyond && !frame.caller) return { address, to: undefined };

    const node = new Node(block);
    frame.nodes.set(block.address, node);
    this.#size += 1;
    this.#coldRun = coldRun;
    this.#follow(node, frame);
    this.#coldRun = before;
    this.#postorder.push(node);
    return { address, to: node };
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
      if (this.#size < maxBlocks && this.#isSmall(callee, nesting))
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
        address === undefined ? undefined : this.#translatableAt(address);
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

  #translatableAt(address: number): LoadedBlock | undefined {
    const block = this.#source.blockAt(address);
    return block && usageOf(block).isTranslatable ? block : undefined;
  }
}
