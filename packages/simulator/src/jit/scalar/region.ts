/**
 * A region is what is translated as one function: the blocks that can be reached
 * from one entry without leaving the guest's function.
 *
 * A call counts as an edge to its return point, unless the callee is small. Then
 * its blocks are copied in, and its returns are expected to go to that point. A
 * computed jump or call is expected to go where it has gone before. Translated code
 * tests each such guess, and leaves the region if it is wrong.
 */
import { type Image, returnPointOf } from "@linx/blocks";
import { isCall } from "@linx/isa";
import type { LoadedBlock } from "../../state/program.ts";
import { type Edge, Node, structure } from "./control-flow.ts";
import type { Profile } from "./profile.ts";
import { usageOf } from "./usage.ts";

/** Once a region has this many blocks, it only completes the callees that it has begun. */
const maxBlocks = 200;
/** Blocks in a row that have never run: enough for an arm of a branch, but not for the rest of a program. */
const maxUntried = 4;
/** In instructions. */
const maxCalleeLength = 48;
/** Of the calls in an inlined function, only those of leaves are inlined in turn. */
const maxNesting = 1;
const maxInlinedTargets = 4;

export interface Territory {
  readonly image: Image;
  readonly profile: Profile;
  /** A region ends where this gives no block. */
  readonly blockAt: (address: number) => LoadedBlock | undefined;
  /** Whether another region is to take over at an address. */
  readonly isCeded: (address: number) => boolean;
}

/** The region's own function, or one copy of a callee. */
interface Activation {
  /** By the address of the block. */
  readonly nodes: Map<number, Node>;
  readonly nesting: number;
  readonly caller?: { readonly in: Activation; readonly returnPoint: number };
}

/** The entry first. Empty if even that block is for the interpreter. */
export function formRegion(territory: Territory, entry: number): Node[] {
  const nodes = new Exploration(territory).from(entry);
  structure(nodes);
  return nodes;
}

class Exploration {
  readonly #territory: Territory;
  readonly #postorder: Node[] = [];
  #size = 0;
  /** At the end of the path that is being followed. */
  #untried = 0;

  constructor(territory: Territory) {
    this.#territory = territory;
  }

  from(entry: number): Node[] {
    this.#edge(entry, { nodes: new Map(), nesting: 0 });
    return this.#postorder.reverse();
  }

  #edge(address: number, activation: Activation): Edge {
    const block = this.#translatableAt(address);
    const known = block && activation.nodes.get(block.address);
    if (!block || known) return { address, to: known };

    const { profile, isCeded } = this.#territory;
    const before = this.#untried;
    const untried = profile.hasRun(block) ? 0 : before + 1;
    const isBeyond =
      this.#size >= maxBlocks || untried > maxUntried || isCeded(address);
    if (isBeyond && !activation.caller) return { address, to: undefined };

    const node = new Node(block);
    activation.nodes.set(block.address, node);
    this.#size += 1;
    this.#untried = untried;
    this.#follow(node, activation);
    this.#untried = before;
    this.#postorder.push(node);
    return { address, to: node };
  }

  #follow(node: Node, activation: Activation): void {
    const { block, ways } = node;
    const { caller } = activation;

    if (isCall(block.branch)) {
      this.#followCall(node, activation);
    } else if (block.branch === "RET") {
      if (caller) ways.push(this.#edge(caller.returnPoint, caller.in));
    } else {
      for (const address of this.#targetsOf(block))
        ways.push(this.#edge(address, activation));
    }
  }

  #followCall(node: Node, activation: Activation): void {
    const { block, ways } = node;
    const returnPoint = this.#returnPointOf(block);
    if (returnPoint === undefined) return;

    const callees = this.#targetsOf(block);
    const isWorthwhile =
      this.#territory.profile.hasRun(block) &&
      callees.length <= maxInlinedTargets;
    const caller = { in: activation, returnPoint };
    const nesting = activation.nesting + 1;
    for (const callee of isWorthwhile ? callees : []) {
      if (this.#size < maxBlocks && this.#isSmall(callee, nesting))
        ways.push(this.#edge(callee, { nodes: new Map(), nesting, caller }));
    }

    if (block.branch === "ICALL" || ways.length === 0)
      node.afterCall = this.#edge(returnPoint, activation);
  }

  /** Whether all of a function can be copied. One that left its copy would return to the wrong caller, which is slow. */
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
      case "ICALL":  return this.#territory.profile.likelyTargets(block);
      case "RET":    return [];
    }
  }

  #returnPointOf(block: LoadedBlock): number | undefined {
    return returnPointOf(this.#territory.image, block)?.address;
  }

  #translatableAt(address: number): LoadedBlock | undefined {
    const block = this.#territory.blockAt(address);
    return block && usageOf(block).isTranslatable ? block : undefined;
  }
}
